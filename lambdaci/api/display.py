"""Problems and proofs as mathematics, for notebooks and reports."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from lambdaci.algebra.syntax import parse
from lambdaci.api.reading import Formula, Line, citation
from lambdaci.errors import BadInput
from lambdaci.measures.entries import Tables
from lambdaci.measures.variables import Variables
from lambdaci.typeset import GREEK, MATHML, Style, formula, listed, name

if TYPE_CHECKING:
    from lambdaci.api.problems import Problem
    from lambdaci.api.results import Result

MOST_ITEMS = 12
MOST_PARTS = 40
MOST_CHARACTERS = 1200
_STATEMENT = r"(?P<a>\w+(?:,\w+)*) ⊥ (?P<b>\w+(?:,\w+)*)(?: \| (?P<c>\w+(?:,\w+)*))?"
_MATH = re.compile(
    rf"\b{_STATEMENT}|\b(?P<stem>λ̄|[yΛλ])_(?:\{{(?P<set>[\w,]+)\}}|(?P<one>\w+))|\b(?P<y>y\d+)\b"
)


def _names(names: Iterable[object], style: Style) -> str:
    return listed([name(str(x), style) for x in names], style)


def _capped(items: list[str], style: Style) -> list[str]:
    more = style.words(f"… {len(items) - MOST_ITEMS:,} more")
    return items if len(items) <= MOST_ITEMS else [*items[:MOST_ITEMS], more]


def value(given: Any, style: Style, most: int = MOST_CHARACTERS) -> str:
    """A number, a formula, a vector, a matrix or a list of tables."""
    if isinstance(given, dict):
        pairs = [
            style.row(name(key, style), style.sign("="), value(item, style)) for key, item in given.items()
        ]
        return listed(pairs, style)
    if not isinstance(given, list | tuple):
        text = str(given)
        # TeX cannot set a box that is metres wide, and nobody could read it.
        if len(text) > most:
            return style.words(f"{text[:60]}… ({len(text):,} characters)")
        return formula(text, style)
    most = MOST_CHARACTERS // MOST_ITEMS
    if given and all(isinstance(row, list | tuple | dict) for row in given):
        rows = [
            [value(row, style)] if isinstance(row, dict) else [value(x, style, most) for x in row]
            for row in given
        ]
        rows = [_capped(row, style) for row in rows[:MOST_ITEMS]] + [
            _capped([""] * len(rows), style)[MOST_ITEMS:]
        ]
        return style.fenced(style.grid([row for row in rows if row], centred=True))
    return style.fenced(listed(_capped([value(item, style, most) for item in given], style), style))


def _factor(given: Any, style: Style) -> str:
    try:
        bracket = parse(str(given)).op == "sum"
    except BadInput:
        bracket = False
    return style.fenced(value(given, style)) if bracket else value(given, style)


def _edge(edge: Any, kind: str, style: Style) -> str:
    ends, rest = (
        (edge["on"], {k: x for k, x in edge.items() if k != "on"})
        if isinstance(edge, dict)
        else (edge[:2], edge[2])
    )
    link = style.sign("→") if kind.endswith("linear") else style.words("–")
    return style.row(
        name(str(ends[0]), style), link, name(str(ends[1]), style), style.words(": "), value(rest, style)
    )


def _function(head: str, declared: Tables, style: Style) -> str:
    items = [formula(head, style), style.words(" is any positive function")]
    if "mass" in declared:
        items.append(style.words(f" with (B) and {declared['mass']} mass"))
    if "margins" in declared:
        items += [style.words(", with margins "), value(declared["margins"], style)]
    for over, result in declared.get("integrals", {}).items():
        items += [style.words(f", whose integral over {over} is "), value(result, style)]
    return style.row(*items)


def _part(part: Tables, variables: Variables, style: Style) -> tuple[str, str]:
    """The term, and where it lives."""
    kind, on = part["kind"], [str(x) for x in part.get("on", variables.names)]
    own = {key: item for key, item in part.items() if key not in ("kind", "on", "weight", "scale", "power")}
    face = [
        style.words("on "),
        style.fenced(listed(_capped([name(x, style) for x in on], style), style), "{}"),
    ]
    where = face if "on" in part or kind == "density" else []

    def d(coordinate: str) -> str:
        shown = name(coordinate, style)
        word = len(coordinate.rstrip("0123456789_")) > 1 and coordinate not in GREEK
        return style.row(style.space, style.letters("d", True), style.fenced(shown) if word else shown)

    if kind == "density":
        term = [_factor(own["density"], style), *(d(variables.coordinate(variables.index(x))) for x in on)]
        where += [style.words(f", signs {own['signs']}")] if "signs" in own else []
    elif kind == "ray":
        term = [_factor(own.get("radial", "t^-2"), style), d("t")]
        along = [style.words("along "), name("t", style), style.space, value(own["direction"], style)]
        where = along + [style.words(" ")] * bool(where) + where
    elif kind == "atom":
        term = [style.script(name("delta", style), value(own["at"], style), False)]
    else:
        edges = [[_edge(edge, kind, style)] for edge in own.pop("edges", ())[: MOST_ITEMS + 1]]
        edges[MOST_ITEMS:] = [
            [style.words(f"… {len(part['edges']) - MOST_ITEMS:,} more")] for _ in edges[MOST_ITEMS:]
        ]
        for clique in own.pop("cliques") if 0 < len(own.get("cliques", ())) < MOST_PARTS else ():
            for i, summand in enumerate(clique.get("parts", [clique])):
                inner, place = _part({"on": clique["on"], **summand}, variables, style)
                edges.append([style.row(*[style.sign("+")] * bool(i), inner), place])
        inside = [style.grid(edges)] * bool(edges) + [value(own, style)] * bool(own)
        term = [
            style.words(kind.replace("husler-reiss", "Hüsler–Reiss")),
            style.fenced(listed(inside, style)),
        ]
    weight = [_factor(part["weight"], style), style.sign("·")] if "weight" in part else []
    for key in ("scale", "power"):
        where += [style.words(f"{', ' * bool(where)}{key} "), value(part[key], style)] if key in part else []
    return style.row(*weight, *term), style.row(*where)


def _interval(text: str, style: Style) -> str:
    from lambdaci.measures.scope import INFINITE, INTERVAL

    found = INTERVAL.fullmatch(text)
    if not found:
        return style.words(text)
    ends = [
        style.row(*[style.sign("−")] * (i == 0), style.letters("∞"))
        if INFINITE.fullmatch(end)
        else formula(end, style)
        for i, end in enumerate(found.group(2, 3))
    ]
    return style.fenced(listed(ends, style), "(["[found[1] == "["] + ")]"[found[4] == "]"])


def claim(text: str, style: Style) -> str:
    """A statement as mathematics; any other claim as text."""
    tidy = re.sub(r"\s*,\s*", ",", " ".join(re.sub(r"_\|\|_|[⊥⫫⟂]", " ⊥ ", text).replace("|", " | ").split()))
    found = re.fullmatch(rf"(never )?{_STATEMENT}", tidy)
    if not found:
        return style.words(text.replace("_||_", "⊥").replace("->", "→"))
    return style.row(*[style.words("never ")] * bool(found[1]), _statement(found, style))


def claim_line(typed: str, style: Style, text: Callable[[str], str], math: Callable[[str], str]) -> str:
    """A claim in running text, where a long one may break across lines."""
    shown, words = claim(typed, style), typed.replace("_||_", "⊥").replace("->", "→")
    return text(words) if shown == style.words(words) else math(shown)


def _statement(found: re.Match[str], style: Style) -> str:
    a, b, c = (_names(found[side].split(","), style) if found[side] else "" for side in "abc")
    return style.row(a, style.sign("⊥"), b, *([style.sign("|"), c] if c else []))


def problem(shown: Problem, style: Style) -> str:
    """The measure with its definitions and parameters, or the premises."""
    tables, inner = shown.tables, shown.setting.problem
    if inner.premises:
        rows = [[style.words(f"Class {inner.premises.class_}, given:")]]
        return style.grid(
            rows + [[item] for item in _capped([claim(x, style) for x in tables["given"]], style)]
        )
    rows = []
    for part in tables["measure"][:MOST_PARTS]:
        term, where = _part(part, inner.declared, style)
        lead = style.sign("+") if rows else style.row(name("Lambda", style), style.sign("="))
        rows.append([lead, term, where])
    if (more := len(tables["measure"]) - len(rows)) or not rows:
        rows.append(
            [style.sign("+"), style.words(f"{more:,} more parts")] if rows else [formula("Lambda = 0", style)]
        )
    below = [
        style.row(formula(head, style), style.sign("="), value(body, style))
        for head, body in tables.get("define", {}).items()
    ]
    below += [_function(head, declared, style) for head, declared in tables.get("functions", {}).items()]
    ranges = [
        style.row(name(x, style), style.sign("∈"), _interval(r, style))
        for x, r in tables.get("parameters", {}).items()
    ]
    ranges += [formula(text, style) for text in tables.get("constraints", [])]
    spaced = [style.row(style.space, item) for item in ranges]
    below += [listed(spaced[i : i + 4], style) for i in range(0, len(spaced), 4)]
    for key, words in (("restrict", "restricted to "), ("marginal", "the marginal on ")):
        below += (
            [style.row(style.words(words), style.fenced(_names(tables[key], style), "{}"))]
            if key in tables
            else []
        )
    below += [style.words(f"assuming {', '.join(tables['assume'])}")] if tables.get("assume") else []
    return style.grid([[style.grid(rows)], *([item] for item in below)]) if below else style.grid(rows)


def prose(parts: Sequence[str], style: Style, text: Callable[[str], str], math: Callable[[str], str]) -> str:
    """A line of a proof. Formulas, statements and coordinates go through `math`, the rest through `text`."""
    shown = []
    for part in parts:
        if isinstance(part, Formula):
            shown.append(math(value(part, style)))
            continue
        position = 0
        for found in _MATH.finditer(part):
            if found["stem"]:
                index = _names((found["set"] or found["one"]).split(","), style)
                set_out = style.script(name(found["stem"], style), index, False)
            else:
                set_out = name(found["y"], style) if found["y"] else _statement(found, style)
            shown += [text(part[position : found.start()]), math(set_out)]
            position = found.end()
        shown.append(text(part[position:]))
    return "".join(shown)


def math_html(body: str, block: bool = False) -> str:
    return f'<math display="block">{body}</math>' if block else f'<math displaystyle="true">{body}</math>'


def _line_html(line: Line) -> str:
    def shown(parts: Sequence[str]) -> str:
        return prose(parts, MATHML, escape, math_html)

    indent = f"margin:.35em 0 0 {2 + 1.5 * line.depth:g}em"
    if not line.number:
        return f'<div class="case" style="{indent};text-indent:-1.6em"><em>{shown([line.text])}</em></div>'
    number = f'<span style="float:left;margin-left:-2em;width:1.7em;text-align:right">{line.number}.</span>'
    source = f'<small style="opacity:.7">[{shown([citation(line)])}]</small>'
    notes = "".join(
        f'<div class="note" style="margin:.25em 0 0 1em">{shown(note)}</div>' for note in line.notes
    )
    return f'<div class="step" style="{indent}">{number}{shown([line.text])} {source}{notes}</div>'


def remarks(result: Result, remark: str) -> list[str]:
    """What follows a verdict, in brackets."""
    assumed = f"assuming {', '.join(result.assumptions)}" if result.assumptions else ""
    return [text for text in (assumed, remark) if text]


def result_html(result: Result, remark: str = "", unfolded: bool = True) -> str:
    """A verdict that unfolds to its proof. It needs no style sheet and no script."""
    colour = {"proved": "#1a7f37", "refuted": "#c4432b", "unknown": "#9a6700"}[result.verdict]
    head = f'<b style="color:{colour}">{result.verdict}</b> '
    head += claim_line(result.claim, MATHML, escape, math_html)
    head += "".join(f" <small>({escape(text)})</small>" for text in remarks(result, remark))
    body = "".join(map(_line_html, result.lines)) or f"<p>{escape(result.reason)}</p>"
    if result.counter:
        from lambdaci.api.writing import problem_text

        body += f"<p>The counter-measure:</p><pre>{escape(problem_text(result.counter))}</pre>"
    # MathJax would take a user's dollar signs for mathematics.
    classes = "result tex2jax_ignore mathjax_ignore"
    return f'<details class="{classes}"{" open" * unfolded}><summary>{head}</summary>{body}</details>'
