"""Statements that search has reached, and how to turn them into kernel steps on whole sets."""

from __future__ import annotations

from collections.abc import Callable

from lambdaci.kernel.checks.premises import premises_of
from lambdaci.kernel.checks.views import View
from lambdaci.kernel.premises import DEFINING, Triple
from lambdaci.kernel.steps import Setting, Step
from lambdaci.measures.entries import Tables
from lambdaci.measures.facts import Fact, independent


def triple(statement: Fact) -> Triple:
    a, b, c = statement.sets
    return a, b, c


class Known:
    """A ⊥ B | C, about Λ or in some view. `build` makes its step from those of its parents, on demand."""

    __slots__ = ("a", "b", "build", "c", "cost", "parents")

    def __init__(self, a: int, b: int, c: int, build: Callable[..., Step], *parents: Known, cost: int = 1):
        self.a, self.b, self.c = a, b, c
        self.build = build
        self.parents = parents
        self.cost: int = cost + sum([parent.cost for parent in parents])

    @property
    def sets(self) -> Triple:
        return self.a, self.b, self.c


class Writer:
    """Makes the steps of one proof, each fact once."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.premises = premises_of(setting)
        self._steps: dict[Fact, Step] = {}
        self._built: dict[Known, Step] = {}

    def start(self) -> None:
        """Forget the last proof, so that the next takes no detour through it."""
        self._steps.clear()
        self._built.clear()

    def infer(self, rule: str, fact: Fact, *premises: Step, witness: Tables | None = None) -> Step:
        if fact not in self._steps:
            self._steps[fact] = self.setting.infer(rule, fact, *premises, witness=witness)
        return self._steps[fact]

    def has(self, name: str) -> bool:
        """Whether the class or the premises give a named property at once."""
        return (
            name in ("L1", "L2", "L3", *DEFINING[self.premises.class_])
            or Fact(name) in self.premises.given
            or (name in ("L4", "E0") and self.has("E1"))
        )

    def named(self, name: str) -> Step:
        fact = Fact(name)
        if name in ("L1", "L2", "L3"):
            return self.infer(f"{name}-holds", fact)
        if name in DEFINING[self.premises.class_]:
            return self.infer("class", fact)
        if fact in self.premises.given:
            return self.infer("given", fact)
        return self.infer("L4-holds" if name == "L4" else "E1-gives-E0", fact, self.named("E1"))

    def step(self, known: Known, sets: Triple | None = None) -> Step:
        """The step for `known`, or for a weaker statement. Derivations can be deep, so this has a stack."""
        pending = [known]
        while pending:
            last = pending[-1]
            if missing := [parent for parent in last.parents if parent not in self._built]:
                pending += missing
            elif pending.pop() not in self._built:
                self._built[last] = last.build(*(self._built[parent] for parent in last.parents))
        return self.weaken(self._built[known], *sets) if sets else self._built[known]

    def weaken(self, step: Step, a: int, b: int, c: int) -> Step:
        """(L1)–(L3), in one step that names those it uses."""
        strong = View(*step.fact.sets)
        if strong[:3] == (a, b, c):
            return step
        if strong.on:
            return self.infer("view-L1-L3", View(a, b, c, strong.on, strong.off).fact(), step)
        mirrored, dropped, moved = not a & strong.a, strong.mentioned & ~(a | b | c), c & ~strong.c
        if not dropped and not moved:
            rule = "L1"
        elif dropped and moved:
            rule = "L2-L3" + "-mirrored" * mirrored
        else:
            rule = ("L2" if dropped else "L3") + ("" if a == strong.a else "-both") + "-mirrored" * mirrored
        return self.infer(rule, independent(a, b, c), step)

    def contraction(self, first: Known, second: Known, a: int, b: int, d: int, c: int) -> Known:
        """A ⊥ B,D | C from statements that give A ⊥ B | C and A ⊥ D | B,C."""

        def build(one: Step, other: Step) -> Step:
            steps = self.weaken(one, a, b, c), self.weaken(other, a, d, b | c)
            view = View(a, b | d, c, *one.fact.sets[3:])
            if view.on:
                return self.infer("view-L4", view.fact(), *steps)
            return self.infer("L4", view.fact(), *steps, self.named("L4"))

        return Known(a, b | d, c, build, first, second)

    def intersection(self, first: Known, second: Known, a: int, b: int, d: int, c: int) -> Known:
        """A ⊥ B,D | C from statements that give A ⊥ B | C,D and A ⊥ D | B,C."""

        def build(one: Step, other: Step) -> Step:
            steps = self.weaken(one, a, b, c | d), self.weaken(other, a, d, b | c)
            return self.infer("L5", independent(a, b | d, c), *steps, self.named("L5"))

        return Known(a, b | d, c, build, first, second, cost=3)

    def trivial(self, sets: Triple) -> Known:
        return Known(*sets, lambda: self.infer("trivial", independent(*sets)))

    def cited(self, fact: Fact, sets: Triple) -> Known:
        """A premise, or a separation in the graph of a premise."""

        def build() -> Step:
            given = self.infer("given", fact)
            return self.infer("separation", independent(*sets), given) if fact.kind == "markov" else given

        return Known(*sets, build)
