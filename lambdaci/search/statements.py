"""Deciding A ⊥ B | C for a measure, by the two halves of Theorem 4.4 and by the axioms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from lambdaci.algebra.expr import split, summands
from lambdaci.algebra.normal import normal
from lambdaci.errors import Undecided
from lambdaci.kernel.checks.products import determined, separated
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact, independent
from lambdaci.measures.fibres import fibres
from lambdaci.measures.graphs import reach
from lambdaci.measures.part import Explicit
from lambdaci.measures.variables import members, subset_of, subsets
from lambdaci.search.attempts import Attempt, first_of, optional
from lambdaci.search.witnesses import Corners, mixed

if TYPE_CHECKING:
    from lambdaci.search.prover import Prover

MOST_EXTENSIONS = 32
MOST_ADDED = 8


class Statement:
    def __init__(self, prover: Prover, fact: Fact) -> None:
        self.prover, self.fact = prover, fact
        self.setting, self.infer = prover.setting, prover.setting.infer
        self.a, self.b, self.c = fact.sets
        self.null, self.restricted, self.kernel = (
            Fact(k, fact.sets) for k in ("null", "restricted", "kernel")
        )

    def decide(self) -> Step:
        if not self.a or not self.b:
            return self.infer("trivial", self.fact)
        try:
            return first_of(self._attempts())
        except Undecided as doubt:
            hint = "; try the marginal as a problem of its own" if self._rest() else ""
            raise Undecided(f"{doubt}, and no counterexample was found{hint}", doubt.on) from None

    def _attempts(self) -> Iterator[Attempt]:
        yield self._by_support
        rest = self._rest()
        # Written out on all its variables, a large compact part has too many faces.
        explicit = all(isinstance(part, Explicit) for part in self.setting.measure.parts)
        widen = rest and (explicit or rest.bit_count() <= MOST_ADDED)
        if widen:
            yield partial(self._by_extension, rest)
        yield from self._by_tables(hidden=False)
        if widen:
            yield partial(self._by_contraction, rest)
        if rest:
            yield from self._by_tables(hidden=True)
        yield self._by_halves
        for half in self._open_halves():
            yield partial(self._refuted, half, Corners.thorough)

    def _rest(self) -> int:
        """The other variables, if some density would have to be integrated over them."""
        measure, whole = self.setting.measure, self.a | self.b | self.c
        if whole == measure.variables.all or not any(piece.hidden for piece in measure.marginal(whole)):
            return 0
        return (
            subset_of(v for part in measure.parts for v in members(part.on)) & measure.variables.all & ~whole
        )

    def _by_support(self) -> Step | None:
        null = self.prover.decide(self.null)
        if null.fact.holds:
            return None if self.c else self._by_halves()
        denial = self.restricted.negation()
        if (e1 := self.prover.granted(Fact("E1"))) is not None:
            return self._denied(self.infer("support-needed", denial, null, e1, contrapose=0))
        names = self.setting.variables.names
        tries = (
            partial(self.infer, "explodes-jointly", denial, witness={"variable": names[v]})
            for v in members(self.a | self.b)
        )
        return self._denied(first_of(tries))

    def _denied(self, half: Step) -> Step:
        rule = "kernel-needed" if half.fact.kind == "kernel" else "restriction"
        return self.infer(rule, self.fact.negation(), half, contrapose=0)

    def _open_halves(self) -> list[Fact]:
        null = optional(partial(self.prover.decide, self.null))
        return [self.restricted] * (null is None or not null.fact.holds) + [self.kernel] * bool(self.c)

    def _by_halves(self) -> Step:
        if self.restricted in self._open_halves():
            restricted = self.infer("test-class", self.restricted)
        else:
            restricted = self.infer("support", self.restricted, self.prover.decide(self.null))
        if not self.c:
            return self.infer("unconditional", self.fact, restricted)
        return self.infer("kernel", self.fact, restricted, self.infer("factorisation", self.kernel))

    def _factors_at_sight(self, hidden: bool) -> bool:
        """Whether every table splits into factors, so that trying a proof is cheap."""
        for half in self._open_halves():
            for table in fibres(self.setting.measure, self.a, self.b, self.c, half is self.kernel):
                if determined(table) is None:
                    if not hidden and any(
                        piece.hidden for pieces in table.cells.values() for piece, _ in pieces
                    ):
                        return False
                    if table.tied() or mixed(table) or separated(table) is None:
                        return False
        return True

    def quick_proof(self, hidden: bool = False) -> Step | None:
        null = optional(partial(self.prover.decide, self.null))
        if null and not null.fact.holds and self.prover.granted(Fact("E1")):
            return None
        return self._by_halves() if self._factors_at_sight(hidden) else None

    def _refuted(self, half: Fact, attempts: Callable[[Corners], Iterator[Attempt]]) -> Step:
        return self._denied(first_of(attempts(Corners(self.setting, half))))

    def _by_tables(self, hidden: bool) -> Iterator[Attempt]:
        yield partial(self.quick_proof, hidden)
        for half in self._open_halves():
            yield partial(self._refuted, half, partial(Corners.plain, hidden=hidden))

    def _near_a(self) -> int:
        """The variables that, avoiding C, are linked to A by sharing a factor of a density."""
        measure = self.setting.measure
        near = [0] * len(measure.variables.names)
        for piece in measure.marginal(measure.variables.all):
            groups = [piece.face]
            if piece.face & self.c:
                terms = map(normal, summands(piece.density))
                factors = (x for term in terms for base, k in split(term)[1] for x in (base, *summands(k)))
                coordinates = piece.coordinates.items()
                groups = [subset_of(i for i, c in coordinates if c.latent in x.free) for x in factors]
            for group in groups:
                for v in members(group):
                    near[v] |= group
        return reach(self.a, near, ~self.c)

    def _by_extension(self, rest: int) -> Step | None:
        """Share the other variables out between A and B, and drop them again by (L2)."""
        for left in dict.fromkeys([self._near_a() & rest, *islice(subsets(rest), MOST_EXTENSIONS)]):
            larger = Statement(self.prover, independent(self.a | left, self.b | rest & ~left, self.c))
            if step := optional(larger.quick_proof):
                return self.prover.narrowed(step, self.fact)
        return None

    def _by_contraction(self, rest: int) -> Step | None:
        """If A ⊥ D | B, C holds, then by (L4) the statement would give A ⊥ B, D | C."""
        if (l4 := self.prover.granted(Fact("L4"), cheap=True)) is None:
            return None
        choices = sorted(islice(subsets(rest), 1, MOST_EXTENSIONS), key=lambda d: -d.bit_count())
        for d in dict.fromkeys([rest, *choices]):
            for a, b in ((self.a, self.b), (self.b, self.a)):
                helper = Statement(self.prover, independent(a, d, b | self.c))
                if step := optional(partial(helper._by_extension, rest & ~d)):
                    larger = self.prover.decide(independent(a, b | d, self.c))
                    if larger.fact.holds:
                        return self.prover.narrowed(larger, self.fact)
                    denial = independent(a, b, self.c).negation()
                    found = self.infer("L4", denial, larger, step, l4, contrapose=0)
                    return (
                        found if a == self.a else self.infer("L1", self.fact.negation(), found, contrapose=0)
                    )
        return None
