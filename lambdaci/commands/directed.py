"""Prove the directed Markov properties of a max-linear or linear model, and list what else holds.

The list has each statement i _||_ j | K that holds although the DAG does not show it (Remark 7.6).
"""

from argparse import ArgumentParser, Namespace

from lambdaci import files
from lambdaci.api.results import Result, Verdict
from lambdaci.commands._recursive import add_model, read_model
from lambdaci.commands._shared import CONTRADICTED, UNKNOWN, add_answer_options, certifying, print_json

USUAL_STATEMENTS = 2000


def arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "--given", type=int, metavar="N", help="list only those with at most N variables in K"
    )
    add_answer_options(parser)


def run(options: Namespace) -> int:
    if options.certificate:
        files.refuse_overwriting(options.certificate, options.file)
    model = read_model(options)
    problem, timeout = model.problem, options.timeout
    given = model.most_given(USUAL_STATEMENTS) if options.given is None else options.given
    others = list(problem.prove_each(model.connected_statements(given), timeout))
    whole, *local = problem.prove_each([model.global_markov(), *model.local_markov()], timeout)
    groups = {
        "local": local,
        "global": [whole],
        "unfaithful": [result for result in others if result.verdict != Verdict.REFUTED],
    }
    # Where a statement fails for some weights, a refutation of `never` gives weights for which it holds.
    doubtful = [f"never {result.claim}" for result in others if result.parameters]
    groups["sometimes"] = [r for r in problem.prove_each(doubtful, timeout) if r.verdict != Verdict.PROVED]
    results = [result for group in groups.values() for result in group]
    with certifying(problem, results, options):
        if options.json:
            lists = {key: [result.as_json() for result in group] for key, group in groups.items()}
            print_json({**lists, "given": given})
        else:
            _show("Local Markov property (DL)", local)
            _show("Global Markov property (DG)", [whole])
            bound = f", with at most {given} given; see --given" if given < len(model.nodes) - 2 else ""
            if given < 0:
                print("Other statements were not tried; see --given.")
            else:
                _show(f"Not shown by the graph (of {len(others)} tried{bound})", groups["unfaithful"])
            if doubtful:
                _show("Not shown by the graph, for some values of the parameters", groups["sometimes"])
    if any(result.verdict == Verdict.REFUTED for result in (whole, *local)):
        return CONTRADICTED
    return UNKNOWN if any(result.verdict == Verdict.UNKNOWN for result in results) else 0


def _show(heading: str, results: list[Result]) -> None:
    print(f"{heading}:" + ("" if results else " none"))
    for result in results:
        if result.parameters:
            values = ", ".join(f"{name} = {value}" for name, value in result.parameters.items())
            print(f"  {result.claim.removeprefix('never ')}   holds at {values}")
        else:
            print(f"  {result.verdict}: {result.claim}")
