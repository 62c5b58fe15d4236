"""Formulas as mathematics. One layout, written out as LaTeX or as MathML."""

import re
import unicodedata
from collections.abc import Sequence
from html import escape
from typing import Protocol

from lambdaci.algebra.syntax import Tree, parse
from lambdaci.errors import BadInput

PRIME = "ʹ"
"""A letter, so that a primed coordinate is still one name to the parser."""
_LETTERS = (
    "α alpha β beta γ gamma δ delta ε epsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda μ mu ν nu ξ xi "
    "π pi ρ rho σ sigma τ tau υ upsilon φ phi χ chi ψ psi ω omega Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi "
    "Π Pi Σ Sigma Φ Phi Ψ Psi Ω Omega"
)
_SIGNS = (
    r"⊥ \perp ⫫ \perp ⟂ \perp ≠ \neq ≤ \leq ≥ \geq − - × \times · \cdot → \to ← \leftarrow ↦ \mapsto "
    r"⟹ \Longrightarrow ⇒ \Rightarrow ⟺ \Longleftrightarrow ∞ \infty ∈ \in ∉ \notin ∪ \cup ∩ \cap "
    r"∅ \emptyset ⊂ \subset ⊆ \subseteq ∖ \setminus ∫ \int ∏ \prod ∑ \sum ≈ \approx ± \pm ∂ \partial "
    r"𝟏 \mathbf{1} "
    r"⊙ \odot ∨ \vee ∧ \wedge √ \surd ∝ \propto ′ {}^{\prime} ʹ {}^{\prime} ⁻ {}^{-} φ \varphi ε \varepsilon"
)
_PAIRS = re.compile(r"(\S) (\S+)")
GREEK = {word: letter for letter, word in _PAIRS.findall(_LETTERS)}
_SYMBOLS: dict[str, str] = {letter: "\\" + word for word, letter in GREEK.items()} | dict(
    _PAIRS.findall(_SIGNS)
)
_SYMBOLS["λ̄"] = r"\overline{\lambda}"
_IN_TEXT = {c: "\\" + c for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\ensuremath{<}",
    ">": r"\ensuremath{>}",
    "|": r"\ensuremath{|}",
    "[": "{[}",
    "]": "{]}",
    "`": r"\textasciigrave{}",
    '"': "''",
    "…": r"\dots{}",
}
_TYPESET_AS_IS = "–—‘’“”ßæøœłÆØŒŁ"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327\u030b"
_RELATIONS = {"<=": "≤", ">=": "≥", "!=": "≠"}
_INDEXED = re.compile(r"([^\W\d_]+)_?(\d+)|([^\W\d_])_([^\W\d_])")


def latex_text(text: str) -> str:
    """Any text, so that pdfLaTeX prints it and runs none of it."""
    return "".join(map(_latex_character, re.findall("λ̄|.", unicodedata.normalize("NFC", text), re.DOTALL)))


def _latex_character(c: str) -> str:
    if c in _IN_TEXT:
        return _IN_TEXT[c]
    if c in _SYMBOLS:
        return f"\\ensuremath{{{_SYMBOLS[c]}}}"
    if c.isspace() or unicodedata.category(c) == "Cc":
        return " "
    base, *marks = list(unicodedata.normalize("NFKD", c))
    if c.isascii() or c in _TYPESET_AS_IS or (c < "ƀ" and base.isalpha() and marks and marks[0] in _ACCENTS):
        return c
    script = unicodedata.decomposition(c).partition(" ")[0]
    if script in ("<sub>", "<super>") and base.isascii() and base.isalnum():
        return f"\\ensuremath{{{{}}{'_' if script == '<sub>' else '^'}{{{base}}}}}"
    # pdfLaTeX has no glyph for it, and would stop.
    return f"{{[}}U+{ord(c):04X}{{]}}"


class Style(Protocol):
    def letters(self, text: str, upright: bool = False) -> str: ...
    def number(self, text: str) -> str: ...
    def sign(self, text: str) -> str: ...
    def words(self, text: str) -> str: ...
    def row(self, *items: str) -> str: ...
    def fraction(self, above: str, below: str) -> str: ...
    def script(self, base: str, script: str, raised: bool) -> str: ...
    def root(self, body: str) -> str: ...
    def fenced(self, body: str, fences: str = "()") -> str: ...
    def grid(self, rows: Sequence[Sequence[str]], centred: bool = False) -> str: ...

    space: str


class _Latex:
    space = r"\,"

    def letters(self, text: str, upright: bool = False) -> str:
        if text in _SYMBOLS:
            return _SYMBOLS[text]
        if not re.fullmatch(r"\w+", text, re.ASCII):
            return self.words(text)
        shown = text.replace("_", r"\_")
        return shown if len(text) == 1 and not upright else f"\\mathrm{{{shown}}}"

    def number(self, text: str) -> str:
        return text

    def sign(self, text: str) -> str:
        return r"\mid" if text == "|" else _SYMBOLS.get(text, text)

    def words(self, text: str) -> str:
        return f"\\text{{{latex_text(text)}}}"

    def row(self, *items: str) -> str:
        return " ".join(items)

    def fraction(self, above: str, below: str) -> str:
        return f"\\frac{{{above}}}{{{below}}}"

    def script(self, base: str, script: str, raised: bool) -> str:
        bare = re.fullmatch(r"(\w|\\[a-zA-Z]+)" + r"(_\{\w+\})?" * raised, base)
        return f"{base if bare else f'{{{base}}}'}{'_^'[raised]}{{{script}}}"

    def root(self, body: str) -> str:
        return f"\\sqrt{{{body}}}"

    def fenced(self, body: str, fences: str = "()") -> str:
        left, right = ("\\" + c if c in "{}" else c for c in fences)
        # Plain brackets leave TeX free to break the line inside them.
        tall = "\\frac" in body or "\\begin" in body
        return f"\\left{left}{body}\\right{right}" if tall else f"{left}{body}{right}"

    def grid(self, rows: Sequence[Sequence[str]], centred: bool = False) -> str:
        columns = "lc"[centred] * max(map(len, rows), default=1)
        cell, gap = ("{}", "") if centred else ("\\displaystyle ", "[2.2ex]")
        body = f" \\\\{gap}\n".join(" & ".join(cell + item for item in row) for row in rows)
        return f"\\begin{{array}}{{{columns}}}\n{body}\n\\end{{array}}"


class _MathML:
    space = '<mspace width="0.17em"></mspace>'

    def letters(self, text: str, upright: bool = False) -> str:
        if text == "λ̄":
            return '<mover accent="true"><mi>λ</mi><mo>¯</mo></mover>'
        upright = len(text) == 1 and (upright or "Α" <= text <= "Ω")
        return f'<mi mathvariant="normal">{escape(text)}</mi>' if upright else f"<mi>{escape(text)}</mi>"

    def number(self, text: str) -> str:
        return f"<mn>{escape(text)}</mn>"

    def sign(self, text: str) -> str:
        spaced = ' lspace="0.28em" rspace="0.28em" stretchy="false"' if text in "|⊥" else ""
        return f"<mo{spaced}>{escape(text)}</mo>"

    def words(self, text: str) -> str:
        return f"<mtext>{escape(text).replace(' ', '&#160;')}</mtext>"

    def row(self, *items: str) -> str:
        return items[0] if len(items) == 1 else f"<mrow>{''.join(items)}</mrow>"

    def fraction(self, above: str, below: str) -> str:
        return f"<mfrac>{above}{below}</mfrac>"

    def script(self, base: str, script: str, raised: bool) -> str:
        if raised and base.startswith("<msub>"):
            return f"<msubsup>{base.removeprefix('<msub>').removesuffix('</msub>')}{script}</msubsup>"
        return f"<msup>{base}{script}</msup>" if raised else f"<msub>{base}{script}</msub>"

    def root(self, body: str) -> str:
        return f"<msqrt>{body}</msqrt>"

    def fenced(self, body: str, fences: str = "()") -> str:
        tall = str("<mfrac" in body or "<mtable" in body).lower()
        left, right = (f'<mo stretchy="{tall}" lspace="0" rspace="0">{c}</mo>' for c in fences)
        return f"<mrow>{left}{body}{right}</mrow>"

    def grid(self, rows: Sequence[Sequence[str]], centred: bool = False) -> str:
        cell = "<mtd>" if centred else '<mtd style="text-align:left;text-align:-webkit-left">'
        body = "".join(f"<mtr>{''.join(f'{cell}{item}</mtd>' for item in row)}</mtr>" for row in rows)
        return f'<mtable displaystyle="{str(not centred).lower()}">{body}</mtable>'


LATEX: Style = _Latex()
MATHML: Style = _MathML()


def name(text: str, style: Style) -> str:
    """`y1` gets a subscript and `theta` its letter; any other name stays as it is."""
    bare = text.rstrip(PRIME)
    if bare.isascii() and bare.isdigit():
        shown = style.number(bare)
    elif found := _INDEXED.fullmatch(bare):
        stem, index = filter(None, found.groups())
        shown = style.script(name(stem, style), name(index, style), False)
    else:
        shown = style.letters(GREEK.get(bare, bare))
    primes = style.row(*["\\prime" if style is LATEX else style.sign("′")] * (len(text) - len(bare)))
    return shown if bare == text else style.script(shown, primes, True)


def listed(items: Sequence[str], style: Style, sign: str = ",") -> str:
    return style.row(*[piece for item in items for piece in (style.sign(sign), item)][1:])


def formula(text: str, style: Style) -> str:
    """A formula in the syntax of problem files; anything else is shown as the text that it is."""
    try:
        return _tree(parse(text.replace("'", PRIME)), style)
    except BadInput:
        return style.words(text)


def _tree(tree: Tree, style: Style, small: bool = False) -> str:
    if tree.op == "number":
        mantissa, _, exponent = tree.text.lower().replace("−", "-").partition("e")
        return (
            formula(f"{mantissa}*10^({exponent.lstrip('+')})", style) if exponent else style.number(mantissa)
        )
    if tree.op == "name":
        return name(tree.text, style)
    if tree.op == "call":
        return _call(tree, style, small)
    if tree.op == "product":
        return _product(tree, style, small)
    if tree.op == "power":
        base, exponent_tree = tree.args
        shown = _tree(base, style, small)
        plain = base.op == "name" or base.text.isdigit() or (base.op == "call" and base.text != "sqrt")
        return style.script(shown if plain else style.fenced(shown), _tree(exponent_tree, style, True), True)
    if tree.op == "compare":
        signs = ["", *(_RELATIONS.get(sign, sign) for sign in tree.signs)]
    else:
        signs = ["−" if sign == "-" else "+" * bool(i) for i, sign in enumerate(tree.signs)]
    items: list[str] = []
    for sign, arg in zip(signs, tree.args, strict=True):
        shown = _tree(arg, style, small)
        lead = arg.args[0] if arg.op == "product" else arg
        bracket = tree.op == "sum" and sign and (arg.op == "sum" or (lead.op == "sum" and not lead.args[1:]))
        items += [style.sign(sign)] * bool(sign) + [style.fenced(shown) if bracket else shown]
    return style.row(*items)


def _product(tree: Tree, style: Style, small: bool) -> str:
    first = tree.args[0]
    if first.op == "sum" and first.signs == ("-",):
        rest = tree._replace(args=(first.args[0], *tree.args[1:]))
        return style.row(style.sign("−"), _product(rest, style, small))
    above, below = ([x for x, s in zip(tree.args, tree.signs, strict=True) if s == side] for side in "*/")

    def side(factors: list[Tree], alone: bool) -> str:
        items: list[str] = []
        for factor in factors:
            shown = _tree(factor, style, small)
            lead = factor.args[0] if factor.op == "power" else factor
            items += [style.sign("·") if lead.op == "number" else style.space] * bool(items)
            bracket = factor.op in ("sum", "product") and not (alone and len(factors) == 1)
            items.append(style.fenced(shown) if bracket else shown)
        return style.row(*items)

    if not below:
        return side(above, False)
    if small and len(below) == 1:
        return style.row(side(above, False), style.words("/"), side(below, False))
    return style.fraction(side(above, True), side(below, True))


def _call(tree: Tree, style: Style, small: bool) -> str:
    args = [_tree(arg, style, small) for arg in tree.args]
    inside = listed(args, style)
    if tree.text == "sqrt":
        return style.root(inside)
    if tree.text == "abs":
        return style.fenced(inside, "||")
    if tree.text == "ind":
        return style.row(style.letters("𝟏"), style.fenced(inside, "{}"))
    if tree.text == "integral" and len(args) == 2:
        body = style.fenced(args[0]) if tree.args[0].op == "sum" else args[0]
        return style.row(style.sign("∫"), body, style.space, style.letters("d", True), args[1])
    return style.row(name("Gamma" if tree.text == "gamma" else tree.text, style), style.fenced(inside))


def labelled_matrix(cells: Sequence[Sequence[str]], most: int = 30) -> str | None:
    """LaTeX for a notebook, of formulas whose first row and column are labels; None if too large."""
    if max(len(cells), len(cells[0])) > most + 1:
        return None
    head, *rows = (
        " & ".join(
            formula(cell, LATEX) if i and j else name(cell, LATEX) if cell else ""
            for j, cell in enumerate(row)
        )
        for i, row in enumerate(cells)
    )
    body = " \\\\\n".join(rows)
    return (
        f"$$\\begin{{array}}{{c|{'c' * (len(cells[0]) - 1)}}}\n{head} \\\\ \\hline\n{body}\n\\end{{array}}$$"
    )
