"""LaTeX for a manuscript. The fragments need amsmath and graphicx, and define no commands."""

from collections.abc import Iterable, Sequence

from lambdaci.api import display
from lambdaci.api.problems import Problem
from lambdaci.api.reading import citation
from lambdaci.api.results import Result
from lambdaci.reports.page import answers, surprise
from lambdaci.typeset import LATEX, latex_text


def fitted(box: str, width: str = r"\linewidth") -> str:
    """Shrunk if it is too wide."""
    return f"\\resizebox{{\\ifdim\\width>{width} {width}\\else\\width\\fi}}{{!}}{{{box}}}"


def _math(body: str) -> str:
    # TeX cannot break a line inside a fraction.
    if len(body) > 150 and "\\frac" in body:
        return fitted(f"$\\displaystyle {body}$", r"0.9\linewidth")
    return f"${body}$"


def _prose(parts: Sequence[str]) -> str:
    return display.prose(parts, LATEX, latex_text, _math)


def latex_problem(problem: Problem) -> str:
    """The measure, or the premises, as one display."""
    return (
        "\\begin{center}\n"
        + fitted(f"$\\displaystyle {display.problem(problem, LATEX)}$")
        + "\n\\end{center}\n"
    )


def latex_proof(result: Result, remark: str = "") -> str:
    """The verdict and the numbered steps."""
    remarks = display.remarks(result, remark)
    claim = display.claim_line(result.claim, LATEX, latex_text, _math)
    head = f"\\textbf{{{result.verdict.capitalize()}:}} {claim}"
    lines = [r"\par\medskip\noindent" + head + "".join(f" ({latex_text(text)})" for text in remarks) + "."]
    if not result.lines:
        return f"{lines[0]} {latex_text(result.reason)}\\par\n"
    lines.append(r"\begin{enumerate}\raggedright\setlength{\itemsep}{0pt}")
    for line in result.lines:
        indent = f"\\hspace*{{{min(line.depth, 12)}em}}" * bool(line.depth)
        if not line.number:
            lines.append(f"\\item[] {indent}\\emph{{{_prose([line.text])}}}")
            continue
        lines.append(f"\\item[{line.number}.] {indent}{_prose([line.text])}")
        lines.append(f"  \\quad{{\\small {_prose([f'[{citation(line)}]'])}}}")
        lines += [f"  \\par\\nopagebreak[1]{indent}\\quad {_prose(note)}" for note in line.notes]
    lines.append(r"\end{enumerate}")
    if result.counter:
        lines += ["The counter-measure:", latex_problem(Problem(result.counter))]
    return "\n".join(lines).rstrip() + "\n"


def document(body: str, orientation: str = "portrait") -> str:
    packages = [r"\usepackage{amsmath,graphicx}", rf"\usepackage[margin=2.5cm,{orientation}]{{geometry}}"]
    return "\n".join(
        [r"\documentclass{article}", *packages, r"\begin{document}", body.strip(), "\\end{document}\n"]
    )


def table_document(title: str, tabular: str) -> str:
    return document(f"{_heading(title)}\n\\noindent{fitted(tabular)}", "landscape")


def _heading(title: str) -> str:
    return f"\\section*{{\\raggedright {latex_text(title)}}}"


def latex_document(
    problem: Problem,
    results: Iterable[Result] | None = None,
    timeout: float | None = 60,
    fragment: bool = False,
) -> str:
    """The problem and its proofs: a whole document for pdfLaTeX, or a `fragment` to input."""
    proofs = [latex_proof(result, surprise(problem, result)) for result in answers(problem, results, timeout)]
    body = "\n".join([latex_problem(problem), *proofs])
    if fragment:
        return f"% Needs \\usepackage{{amsmath,graphicx}}.\n{body}"
    notes = latex_text(problem.setting.problem.notes)
    return document(f"{_heading(problem.title)}\n{notes}\n\n{body}")
