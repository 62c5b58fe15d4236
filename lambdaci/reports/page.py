"""One web page for a problem. It has no script and asks for nothing from the network."""

from collections.abc import Iterable, Iterator
from html import escape

from lambdaci import __version__
from lambdaci.api import display
from lambdaci.api.problems import Problem
from lambdaci.api.results import Result, Verdict
from lambdaci.errors import Undecided
from lambdaci.reports.pictures import faces_picture, graph_picture
from lambdaci.reports.space import measure_picture
from lambdaci.typeset import MATHML

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
STYLE = """
body { font: 17px/1.5 Georgia, serif; color: #1f2328; background: #fff; max-width: 54rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem; line-height: 1.25 }
h2 { font-size: 1.15rem; margin-top: 2rem; border-bottom: 1px solid #d0d7de }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; font-size: 1.08em }
.wide, .note, pre { overflow-x: auto; overflow-y: hidden }
.note { padding: .15em 0 }
.notes { white-space: pre-line }
pre { background: #f6f8fa; padding: .8em; font-size: .82rem }
details { border: 1px solid #d0d7de; border-radius: 6px; padding: .45em .8em; margin: .5em 0 }
summary { cursor: pointer }
summary b { display: inline-block; min-width: 5.2em }
.figures { display: flex; flex-wrap: wrap; gap: 1rem 2.5rem; align-items: flex-end }
figure { margin: 0; max-width: 100%; display: grid; grid-template-columns: minmax(14rem, auto) }
figcaption { width: 0; min-width: 100% }
svg { max-width: 100%; height: auto }
figcaption, footer { font-size: .85rem; color: #57606a }
footer { margin: 2rem 0 }
"""


def answers(problem: Problem, results: Iterable[Result] | None, timeout: float | None) -> list[Result]:
    """By default, those for the file's own claims."""
    if results is None:
        results = problem.prove_each([claim for claim, _ in problem.claims], timeout)
    return list(results)


def surprise(problem: Problem, result: Result) -> str:
    """A remark if the file expects another verdict."""
    expected = dict(problem.claims).get(result.claim, result.verdict)
    if result.verdict in (expected, Verdict.UNKNOWN):
        return ""
    return f"but the file says that it {'holds' if expected == Verdict.PROVED else 'fails'}"


def _figures(problem: Problem, timeout: float | None) -> Iterator[str]:
    measure = "measure" in problem.tables
    wanted = {
        "measure": measure and len(problem.variables) == 3,
        "graph": measure or "markov" in str(problem),
        "faces": measure,
    }
    for draw, (what, applies) in zip(
        (measure_picture, graph_picture, faces_picture), wanted.items(), strict=True
    ):
        try:
            if applies:
                picture = draw(problem, timeout)
                yield f"<figure>{picture.svg()}<figcaption>{escape(picture.caption)}</figcaption></figure>"
        except Undecided as doubt:
            yield f"<figure><figcaption>No picture of the {what}: {escape(str(doubt))}.</figcaption></figure>"


def html_page(problem: Problem, results: Iterable[Result] | None = None, timeout: float | None = 60) -> str:
    """The problem, its pictures, and each result with its proof folded under it."""
    found, title = answers(problem, results, timeout), escape(problem.title or "A problem")
    notes = problem.setting.problem.notes
    proofs = [
        display.result_html(r, remark := surprise(problem, r), bool(remark) or len(found) == 1) for r in found
    ]
    body = [
        f"<h1>{title}</h1>",
        *[f'<p class="notes">{escape(notes.strip())}</p>'] * bool(notes),
        f"<h2>The {'measure' if 'measure' in problem.tables else 'premises'}</h2>",
        f'<div class="wide">{display.math_html(display.problem(problem, MATHML), block=True)}</div>',
        '<div class="figures">',
        *_figures(problem, timeout),
        "</div>",
        *["<h2>Verdicts</h2>"] * bool(found),
        *proofs,
        "<h2>Source</h2>",
        f"<details><summary>The problem file</summary><pre>{escape(str(problem))}</pre></details>",
        f"<footer>Each proof was checked by the kernel of lambdaci {__version__}. Theorem numbers refer to "
        "Engelke, Ivanovs and Strokorb, arXiv:2211.15769.</footer>",
    ]
    head = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<title>{title}</title>",
        f"<style>{STYLE}</style>",
    ]
    return "\n".join(
        [
            "<!DOCTYPE html>",
            '<html lang="en">',
            "<head>",
            *head,
            "</head>",
            "<body>",
            *body,
            "</body>",
            "</html>\n",
        ]
    )
