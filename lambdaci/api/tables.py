"""Tables of marginal and modified densities, face by face, in the manner of the paper's Tables 2 and 3."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from lambdaci import typeset
from lambdaci.algebra.expr import Expr
from lambdaci.algebra.normal import normal
from lambdaci.api.problems import Problem
from lambdaci.api.results import Verdict
from lambdaci.errors import BadInput, Undecided, located, quoted
from lambdaci.measures.densities import excluded, modified_density, orthants, within
from lambdaci.measures.facts import parse_claim
from lambdaci.measures.variables import members, subset_of, subsets

Names = Iterable[int | str]


@dataclass(frozen=True)
class DensityTable:
    """Column D of a row holds λ̄_D of (16) there. A coordinate in a formula stands for its absolute value."""

    coordinates: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...]
    """The variables of each marginal."""
    signs: tuple[tuple[int, ...], ...]
    """For each row, the sign of each coordinate."""
    formulas: tuple[tuple[str, ...], ...]
    """For each row, one formula a column."""
    exempt: tuple[bool, ...]
    """The rows on which the factorisation (17) of the statement is not asked for."""

    def _cells(self, style: str) -> list[list[str]]:
        def math(formula: str) -> str:
            return f"${typeset.formula(formula, typeset.LATEX)}$" if style == "latex" else formula

        def heading(names: Sequence[str]) -> str:
            if style == "latex":
                return rf"$\overline{{\lambda}}_{{\text{{{typeset.latex_text(','.join(names))}}}}}$"
            return f"λ̄[{','.join(names)}]"

        def sign(value: int) -> str:
            text = ("< 0", "0", "> 0")[value + 1]
            return f"${text}$" if style == "latex" else text

        marks = [["exempt" if exempt else ""] if any(self.exempt) else [] for exempt in self.exempt]
        head = [*map(math, self.coordinates), *map(heading, self.columns), *["(17)"] * any(self.exempt)]
        rows = zip(self.signs, self.formulas, marks, strict=True)
        return [head, *([*map(sign, signs), *map(math, formulas), *mark] for signs, formulas, mark in rows)]

    def text(self) -> str:
        cells = self._cells("text")
        # The bar over λ takes no column of its own.
        widths = [
            max(len(cell) - cell.count("\u0304") for cell in column) for column in zip(*cells, strict=True)
        ]
        cells.insert(1, ["-" * width for width in widths])
        padded = (zip(row, widths, strict=True) for row in cells)
        return "\n".join("  ".join(c.ljust(w + c.count("\u0304")) for c, w in row).rstrip() for row in padded)

    def markdown(self) -> str:
        head, *rows = ([f"`{cell}`" if cell else "" for cell in row] for row in self._cells("text"))
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))

    def latex(self) -> str:
        """A tabular; it needs the package amsmath."""
        head, *rows = (" & ".join(row) + r" \\" for row in self._cells("latex"))
        layout = "c" * len(self.coordinates) + "|" + "l" * (len(self.columns) + any(self.exempt))
        return "\n".join([rf"\begin{{tabular}}{{{layout}}}", head, r"\hline", *rows, r"\end{tabular}"])

    __str__ = text
    _repr_markdown_ = markdown


def _shortest(e: Expr) -> str:
    return min(str(normal(e)), str(e), key=len) if e.size < 400 else str(e)


def density_table(
    problem: Problem, columns: Iterable[Names] = (), statement: str = "", given: Names = ()
) -> DensityTable:
    """The modified densities of the marginals in `columns`, or of the four in (17) for a `statement`.

    By default the columns are all marginals of up to three variables, or else the whole and its margins.
    Only faces on which the variables `given` are nonzero are listed. Raises `Undecided` if the measure is
    not shown to be valid, or has no density.
    """
    setting = problem.setting
    variables = setting.variables
    with located(problem.name):
        if setting.problem.premises:
            raise BadInput("a table needs a measure, not premises")
        wanted = [subset_of(map(variables.index, names)) for names in columns]
        nonzero, sets = subset_of(map(variables.index, given)), (0, 0, 0)
        if statement:
            fact = parse_claim(statement, variables)
            if fact.kind != "independent":
                raise BadInput(f"{quoted(statement)} is not of the form A _||_ B | C")
            a, b, c = sets = (fact.sets[0], fact.sets[1], fact.sets[2])
            wanted += [a | c, b | c, c, a | b | c]
    if not wanted:
        few = variables.all.bit_count() <= 3
        wanted = (
            list(subsets(variables.all))
            if few
            else [*(1 << i for i in members(variables.all)), variables.all]
        )
        wanted.sort(key=int.bit_count)
    wanted = [subset for subset in dict.fromkeys(wanted) if subset]
    if (valid := problem.prove("B")).verdict != Verdict.PROVED:
        raise Undecided(valid.reason)
    whole = subset_of(i for subset in (*wanted, nonzero) for i in members(subset))
    rows = [
        orthant
        for orthant in orthants(setting.measure, whole)
        if any(orthant.values()) and all(within(orthant, nonzero).values())
    ]

    @cache
    def cell(*signs: tuple[int, int]) -> str:
        return _shortest(modified_density(setting.measure, dict(signs)))

    return DensityTable(
        tuple(variables.coordinate(i) for i in members(whole)),
        tuple(tuple(variables.names[i] for i in members(subset)) for subset in wanted),
        tuple(tuple(orthant.values()) for orthant in rows),
        tuple(tuple(cell(*within(orthant, subset).items()) for subset in wanted) for orthant in rows),
        tuple(excluded(orthant, *sets) for orthant in rows),
    )
