"""Derive a claim from premises, or refute it with a counter-measure.

The last argument is the claim, as in: lambdaci implies '1 _||_ 2' '1 _||_ 3' '1 _||_ 2,3'
"""

from argparse import ArgumentParser, Namespace

from lambdaci.commands._premises import add_premise_options, problem_of
from lambdaci.commands._shared import add_answer_options, answer


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("given", nargs="*", metavar="PREMISE", help="such as '1 _||_ 3 | 2' or 'markov(1-2)'")
    parser.add_argument("claim", metavar="CLAIM")
    add_premise_options(parser)
    add_answer_options(parser)


def run(options: Namespace) -> int:
    return answer(problem_of(options.given, options, [options.claim]), [options.claim], options)
