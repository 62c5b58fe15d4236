"""Write a web page, LaTeX or a picture of a problem and its proofs.

The ending of OUT says which: .html, .tex, .svg or .png.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lambdaci import files
from lambdaci.api.problems import load
from lambdaci.api.results import Verdict
from lambdaci.commands._shared import CONTRADICTED, UNKNOWN, add_timeout, status_of
from lambdaci.errors import BadInput, Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("claims", nargs="*", metavar="CLAIM", help="default: those in the file")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT")
    parser.add_argument(
        "--picture", choices=("graph", "faces", "measure"), help="for .svg and .png (default graph)"
    )
    parser.add_argument(
        "--fragment", action="store_true", help="for .tex: no preamble, to \\input in a manuscript"
    )
    add_timeout(parser)


def run(options: Namespace) -> int:
    from lambdaci import reports

    out, timeout = options.output, options.timeout
    ending = out.suffix.lower()
    if ending not in (".html", ".htm", ".tex", ".svg", ".png"):
        raise BadInput(f"{out}: the name must end in .html, .tex, .svg or .png")
    drawn = ending in (".svg", ".png")
    if (
        (options.picture and not drawn)
        or (options.claims and drawn)
        or (options.fragment and ending != ".tex")
    ):
        raise BadInput(
            f"{out}: --picture is for .svg and .png, --fragment for .tex, and claims for .html and .tex"
        )
    files.refuse_overwriting(out, options.file)
    problem = load(options.file)
    if "measure" in problem.tables:
        problem.prove("B", timeout)  # refuses a measure that is invalid
    if drawn:
        draw = {"faces": reports.faces_picture, "measure": reports.measure_picture}
        try:
            picture = draw.get(options.picture, reports.graph_picture)(problem, timeout)
        except Undecided as doubt:
            print(f"lambdaci: {options.file}: no picture: {doubt}", file=sys.stderr)
            return UNKNOWN
        files.write(out, picture.svg() if ending == ".svg" else picture.png())
        print(f"Wrote {out}. {picture.caption}")
        return 0
    results = list(problem.prove_each(options.claims or [claim for claim, _ in problem.claims], timeout))
    if ending == ".tex":
        files.write(out, reports.latex_document(problem, results, fragment=options.fragment))
    else:
        files.write(out, reports.html_page(problem, results, timeout))
    verdicts = [result.verdict for result in results]
    tally = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in Verdict if verdict in verdicts)
    print(f"Wrote {out}: {tally or 'no claims'}.")
    if options.claims:
        return status_of(verdicts)
    broken = any(
        v not in (expected, Verdict.UNKNOWN)
        for v, (_, expected) in zip(verdicts, problem.claims, strict=True)
    )
    return CONTRADICTED if broken else UNKNOWN if Verdict.UNKNOWN in verdicts else 0
