"""Deciding a claim from premises: each kind of claim comes down to statements."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations, islice, product, takewhile

from lambdaci.errors import Undecided
from lambdaci.kernel.checks.logic import graph_of, has_fewer_separations, instances, local_basis, markov_basis
from lambdaci.kernel.checks.premises import supposing
from lambdaci.kernel.checks.tables import evaluate
from lambdaci.kernel.premises import AXIOMS, Triple, check_kind
from lambdaci.kernel.steps import Setting, Step
from lambdaci.measures.entries import Tables
from lambdaci.measures.facts import Fact
from lambdaci.measures.tables import Model, Table
from lambdaci.measures.variables import members
from lambdaci.search.export import dump
from lambdaci.search.implication.paths import ray
from lambdaci.search.implication.prover import LEVELS, SMALL, Prover
from lambdaci.search.implication.refuter import AT_ONCE, ZERO, Refuter, parts_of
from lambdaci.search.implication.writer import Known, triple

MOST_SEPARATIONS = 20_000
MOST_INSTANCES = 2000


class ImplicationSolver:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.prover = Prover(setting)
        self.refuter = Refuter(self.prover)
        self._writer = self.prover.writer

    def solve(self, claim: Fact) -> tuple[str, Tables]:
        check_kind(claim, self.setting.class_)
        self._writer.start()
        self.refuter.obstacle = ""
        found = self._settle(claim) or self._under_e0(claim) or self._from_contradiction(claim)
        if isinstance(found, Step):
            return "proved", {"steps": dump(found)}
        if found:
            return "refuted", {"measure": parts_of(found, self.setting.variables)}
        reason = "no rule derives it and no counter-measure was found"
        if self.refuter.obstacle:
            reason += f" ({self.refuter.obstacle})"
        advice = "leave out variables" if self.prover.size > SMALL else "supply a rule of your own"
        raise Undecided(f"{reason}; try a measure that you suspect as a problem file, or {advice}")

    def decide(self, goal: Triple) -> Known | Model | None:
        """A derivation or a counter-measure for one statement; the cheapest means first."""
        prover, refuter = self.prover, self.refuter
        # A measure that breaks one of the user's rules is of no use, and they apply at the last level.
        if self._writer.premises.rules and (known := self._derive(goal)):
            return known
        found = prover.directly(goal) or refuter.refute(goal, AT_ONCE)
        found = found or prover.by_axioms(goal, thorough=False) or refuter.refute(goal, 0)
        found = found or prover.by_axioms(goal) or prover.by_quick_views(goal)
        if prover.size > SMALL:
            return (
                found or refuter.refute(goal, 1) or prover.beyond_axioms(goal, 0) or refuter.refute(goal, 2)
            )
        found = found or prover.beyond_axioms(goal, 0)
        for level in range(1, LEVELS):
            found = found or prover.beyond_axioms(goal, level) or refuter.refute(goal, level)
        return found

    def _derive(self, goal: Triple) -> Known | None:
        found = self.prover.by_axioms(goal) or self.prover.by_quick_views(goal)
        for level in range(LEVELS):
            found = found or self.prover.beyond_axioms(goal, level)
        return found

    def _settle(self, claim: Fact) -> Step | Model | None:
        writer = self._writer
        if claim in writer.premises.given:
            return writer.infer("given", claim)
        if claim.holds and writer.has(claim.kind):
            return writer.named(claim.kind)
        if claim.holds and claim.kind == "independent":
            found = self.decide(triple(claim))
            return writer.step(found, triple(claim)) if isinstance(found, Known) else found
        if claim.holds and claim.kind == "markov":
            return self._markov(claim)
        if claim.holds and claim.kind in AXIOMS:
            return self._axiom(claim)
        if (
            not claim.holds
            and claim.kind == "charged"
            and self.prover.explosive
            and self.prover.support.denies(claim)
        ):
            return self.prover.support.step(claim)
        return self._first_against(claim, self._simple_measures(claim))

    def _under_e0(self, claim: Fact) -> Step | None:
        """Without (E1), only statements with no condition are known to forbid faces."""
        writer = self._writer
        if not writer.has("E0") or self.prover.explosive:
            return None
        if claim.kind == "charged" and not claim.holds:
            pairs = combinations(members(claim.sets[0]), 2)
            cited = next(filter(None, map(self._unconditional, pairs)), None)
            return cited and writer.infer("faces-E0", claim, writer.named("E0"), cited)
        if claim.kind != "independent" or not claim.holds or claim.sets[2]:
            return None
        steps = list(takewhile(bool, map(self._unconditional, product(*map(members, claim.sets[:2])))))
        if len(steps) < claim.sets[0].bit_count() * claim.sets[1].bit_count():
            return None
        null = writer.infer("faces-E0", Fact("null", claim.sets), writer.named("E0"), *filter(None, steps))
        return writer.infer(
            "unconditional", claim, writer.infer("support", Fact("restricted", claim.sets), null)
        )

    def _unconditional(self, pair: tuple[int, ...]) -> Step | None:
        sets = 1 << pair[0], 1 << pair[1], 0
        return self._writer.step(known, sets) if (known := self.prover.by_axioms(sets)) else None

    def _simple_measures(self, claim: Fact) -> Iterator[Model]:
        """The zero measure and a single atom satisfy every statement."""
        yield ZERO
        charged = [fact.sets[0] for fact in (claim, *self._writer.premises.given) if fact.kind == "charged"]
        for face in charged or [1]:
            yield ray(face)
            yield Table(ray(face).points, [1], repeated=False)

    def _first_against(self, claim: Fact, models: Iterable[Model]) -> Model | None:
        for model in filter(None, map(self.refuter.completed, models)):
            if not evaluate(model, claim, self.setting.variables)[0]:
                return model
        return None

    def _markov(self, claim: Fact) -> Step | Model | None:
        prover, writer, graph, variables = self.prover, self._writer, graph_of(claim), self.setting.variables
        for given in prover.markov:
            if has_fewer_separations(graph, graph_of(given)):
                return writer.infer("supergraph", claim, writer.infer("given", given))
        if prover.dag and not graph.directed and has_fewer_separations(graph, prover.dag.graph):
            return writer.infer("supergraph", claim, prover.dag.markov(writer))
        # The local statements are few, and the likeliest to fail.
        local = list(local_basis(graph, graph.order(variables) if graph.directed else members(graph.nodes)))
        cited = [name for name in ("L4", "L5")[: 1 if graph.directed else 2] if writer.has(name)]
        short = cited == (["L4"] if graph.directed else ["L4", "L5"])
        listable = prover.contraction or prover.size <= SMALL
        basis = markov_basis(graph, variables, prover.contraction) if listable and not short else iter(())
        found: dict[Fact, Known | Model | None] = {}
        needed = dict.fromkeys(local if short else ())
        for count, fact in enumerate(chain(local, islice(basis, MOST_SEPARATIONS))):
            if fact not in found:
                found[fact] = self.decide(triple(fact))
            if isinstance(model := found[fact], Model):
                return model
            if count >= len(local):
                needed[fact] = None
        if next(basis, None) or not listable:
            raise Undecided(
                "the graph has too many separations to prove one by one; ask for single statements"
            )
        steps = [
            writer.step(known, triple(fact)) for fact in needed if isinstance(known := found[fact], Known)
        ]
        named = cited if short else cited[:1] if prover.contraction else []
        return (
            writer.infer("markov", claim, *steps, *map(writer.named, named))
            if len(steps) == len(needed)
            else None
        )

    def _axiom(self, claim: Fact) -> Step | Model | None:
        """Each instance is a question of its own, with two more premises."""
        prover, writer = self.prover, self._writer
        if claim.kind == "L5" and (model := self._first_against(claim, self._wide_rays())):
            return model
        elementary = claim.kind == "L5" and prover.contraction
        proofs, count = [], 0
        for count, (*premises, conclusion) in enumerate(instances(claim.kind, prover.whole, elementary), 1):
            if count > (MOST_INSTANCES if prover.size <= SMALL else 10):
                return None
            inner = ImplicationSolver(supposing(self.setting, *premises))
            found = inner.decide(triple(conclusion))
            if isinstance(found, Known):
                proofs.append(dump(inner._writer.step(found, triple(conclusion))))
            elif found and (model := self._first_against(claim, [found])):
                return model
        cited = [writer.named("L4")] if elementary else []
        witness = {"proofs": proofs}
        return writer.infer("each-instance", claim, *cited, witness=witness) if len(proofs) == count else None

    def _wide_rays(self) -> Iterator[Model]:
        """A ray on three variables or more breaks (L5), as in Example E.1."""
        support = self.prover.support
        for v in () if self.refuter.ordinary else members(self.prover.whole):
            others = islice(members(support.possible(1 << v, 0) & ~(1 << v)), 6)
            faces = (support.face([1 << v, 1 << u, 1 << w], 0) for u, w in combinations(others, 2))
            yield from map(ray, sorted(filter(None, faces), key=int.bit_count)[:1])

    def _from_contradiction(self, claim: Fact) -> Step | Model | None:
        """Suppose the claim false. Then a premise may be impossible, or there may be a measure."""
        writer = self._writer
        # Without such premises the zero measure meets them all, whatever statements are supposed.
        denied = [fact for fact in writer.premises.given if fact.holds == (fact.kind == "charged")]
        if not denied or self.setting.depth:
            return None
        inner = ImplicationSolver(supposing(self.setting, claim.negation()))
        for fact in denied:
            if isinstance(step := inner._settle(fact.negation()), Step):
                given = writer.infer("given", fact)
                return writer.infer("contradiction", claim, given, witness={"steps": dump(step)})
        return self._first_against(claim, filter(None, [inner.refuter.completed(ZERO)]))
