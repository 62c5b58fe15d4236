"""The Hüsler–Reiss model, from Γ, from its precision matrix, or from Γ on a decomposable graph."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from flint import fmpq

from lambdaci.algebra.expr import Expr, Num, lift
from lambdaci.algebra.formula import Condition
from lambdaci.algebra.sign_sets import NONNEG, POS, ZERO_SIGN
from lambdaci.measures.chordal import junction_tree, undirected
from lambdaci.measures.entries import Entry
from lambdaci.measures.kinds._family import Family
from lambdaci.measures.kinds._squares import cell, is_noise, number, symmetric, uniform
from lambdaci.measures.matrices import Matrix, block, definite_order, pivots, rational, tidy
from lambdaci.measures.numerals import radii
from lambdaci.measures.part import Part, Source
from lambdaci.measures.rounding import Sensitivity
from lambdaci.measures.variables import members
from lambdaci.measures.variograms import Variogram, completed, from_precision

FORMS = ("variogram", "precision", "edges")
MOST_VARIABLES = 2000


class HuslerReiss(Family):
    convention = "Γ is the variogram, as in (32): χ = 2 − 2Φ(√Γ/2)"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        table = source.keys(*FORMS, "rounding")
        forms = [key for key in FORMS if key in table]
        if len(forms) != 1:
            table.fail("give one of `variogram`, `precision` and `edges`")
        if len(source.on) > MOST_VARIABLES:
            table.fail(f"a Hüsler–Reiss part may have at most {MOST_VARIABLES:,} variables")
        (self.form,), self.position = forms, {v: i for i, v in enumerate(source.on)}
        self.entry = table[self.form]
        self._definite: list[tuple[Matrix, Sequence[int]]] = []
        """Matrices that must be positive definite; each has a row for all of its positions but the first."""
        self._build: Callable[[], Variogram] = getattr(self, f"_read_{self.form}")()
        self._marginals: dict[int, Variogram] = {}
        self._supports: dict[int, dict[tuple[int, int], Expr]] = {}
        self._radius = None
        if "rounding" in table:
            self._radius = source.number(table["rounding"], NONNEG, "this is negative")
            if self.form != "variogram" or not isinstance(self._radius, Num):
                table["rounding"].fail("this is one number: how far off an entry of `variogram` may be")

    def _read_variogram(self) -> Callable[[], Variogram]:
        rows = symmetric(self.source, self.entry)
        for i, row in enumerate(rows):
            if not is_noise(self.entry, rows, row[i], i, i):
                cause = "a variogram has zeros on its diagonal"
                self.source.require(lift(row[i]), ZERO_SIGN, cell(self.entry, i, i), cause)
            row[i] *= 0
        found = Variogram(rows)
        self._definite.append((found.covariance, range(len(rows))))
        return lambda: found

    def _read_precision(self) -> Callable[[], Variogram]:
        rows = symmetric(self.source, self.entry)
        slack = radii(self.entry.value) if rational(rows) else None
        for i, row in enumerate(rows):
            total = tidy(sum(row))
            if not slack or abs(total) > sum(slack[i]):
                cause = f"the rows of a precision matrix add up to 0, but row {i + 1} does not"
                self.source.require(lift(total), ZERO_SIGN, self.entry, cause)
            row[i] = tidy(row[i] - total)
        self._definite.append(([row[1:] for row in rows[1:]], range(len(rows))))
        return lambda: from_precision(rows)

    def _read_edges(self) -> Callable[[], Variogram]:
        source, size = self.source, len(self.source.on)
        rows: Matrix = [[fmpq(0)] * size for _ in range(size)]
        pairs: set[tuple[int, int]] = set()
        for item in self.entry.items():
            if isinstance(item.value, dict):
                ends, value = item.only("on", "gamma")["on"], item["gamma"]
            else:
                value, ends = item.items(3)[2], Entry(item.value[:2], item.place)
            u, v = source.indices(ends, 2)
            if u not in self.position or v not in self.position:
                item.fail("an end of this edge is not in `on`")
            i, j = sorted((self.position[u], self.position[v]))
            if (i, j) in pairs:
                item.fail("this edge is given twice")
            pairs.add((i, j))
            rows[i][j] = rows[j][i] = number(source, value.value, value)
        cliques = junction_tree(undirected((1 << size) - 1, pairs))
        if cliques is None:
            self.entry.fail(
                "the graph is not decomposable: it has a cycle of four or more edges with no chord"
            )
        if not all(clique.separator for clique in cliques[1:]):
            self.entry.fail(
                "the graph is not connected; give each component a [[measure]] part with its `on`"
            )
        partial = Variogram(uniform(rows, self.entry))
        for clique in cliques:
            nodes = list(members(clique.nodes))
            self._definite.append((partial.marginal(nodes).covariance, nodes))
        return lambda: completed(partial.rows, cliques)

    def _fault(self, positions: Sequence[int]) -> str:
        names = [self.source.variables.names[self.source.on[i]] for i in positions]
        where = ", ".join(names if len(names) <= 12 else [*names[:3], "…", names[-1]])
        if self.form == "precision":
            return "this is not a precision matrix: it is not positive semidefinite with rank d − 1"
        hint = {2: "; an entry is not positive", 3: "; √Γ breaks the strict triangle inequality"}
        return (
            f"this is not a variogram: it is not strictly conditionally negative definite on {{{where}}}"
            + hint.get(len(names), "")
        )

    @cached_property
    def _definiteness(self) -> list[Condition]:
        found = []
        for matrix, positions in self._definite:
            if not rational(matrix):
                found += [
                    Condition(pivot, POS, self._fault(positions[:count]), self.entry.place)
                    for count, pivot in enumerate(pivots(matrix), 2)
                ]
            elif (order := definite_order(matrix)) < len(matrix):
                self.entry.fail(self._fault(positions[: order + 2]))
        return found

    def conditions(self) -> Iterator[Condition]:
        yield from super().conditions()
        yield from self._definiteness

    @cached_property
    def variogram(self) -> Variogram:
        _ = self._definiteness
        return self._build()

    def positions(self, subset: int) -> list[int]:
        return [self.position[v] for v in members(subset & self.on)]

    def marginal(self, subset: int) -> Variogram:
        """Its positions are those of `members(subset & self.on)`."""
        if (subset := subset & self.on) not in self._marginals:
            self._marginals[subset] = self.variogram.marginal(self.positions(subset))
        return self._marginals[subset]

    def support(self, subset: int) -> dict[tuple[int, int], Expr]:
        """`Variogram.support` for a marginal, by variable."""
        if (subset := subset & self.on) not in self._supports:
            nodes, support = list(members(subset)), self.marginal(subset).support
            self._supports[subset] = {(nodes[i], nodes[j]): x for (i, j), x in support.items()}
        return self._supports[subset]

    def density(self, nodes: Sequence[int], sizes: Sequence[Expr]) -> Expr:
        return self.variogram.marginal([self.position[v] for v in nodes]).density(sizes)

    @cached_property
    def radii(self) -> Matrix | None:
        """How far off each entry of a typed variogram may be, if it is rounded."""
        if self.form != "variogram" or not self.variogram.rational:
            return None
        if isinstance(radius := self._radius, Num):
            size = range(len(self.position))
            found: Matrix | None = [[radius.value * (i != j) for j in size] for i in size]
        else:
            found = radii(self.entry.value)
        # The largest is reported as a float.
        return found if found and fmpq(1, 10**300) < max(map(max, found)) < 10**300 else None

    def sensitivity(self, subset: int) -> Sensitivity:
        positions = self.positions(subset)
        return Sensitivity(self.marginal(subset), self.radii and block(self.radii, positions, positions))


def read(source: Source) -> list[Part]:
    return [HuslerReiss(source)]
