"""A measure at a glance: its faces, its minimal graph, its statements and its axioms. Each is proved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations, islice
from os import PathLike
from pathlib import Path
from typing import Any

from lambdaci.api.deadline import Stopped, within
from lambdaci.api.graphical import MOST_LISTED, Decomposition, braces, decompose, listing
from lambdaci.api.problems import Problem
from lambdaci.api.results import Result, Verdict, assumptions_of
from lambdaci.errors import Undecided, located
from lambdaci.kernel.checks.graphical import given_the_rest
from lambdaci.kernel.checks.logic import unordered
from lambdaci.measures.chordal import undirected
from lambdaci.measures.faces import possible_faces
from lambdaci.measures.facts import Fact, independent, show_claim, show_fact
from lambdaci.measures.kinds._family import Family
from lambdaci.measures.kinds._graphical import Graphical
from lambdaci.measures.kinds.husler_reiss import HuslerReiss
from lambdaci.measures.variables import members, subsets

MOST_FOR_STATEMENTS = 7
MOST_FOR_AXIOMS = 8
MOST_FOR_PAIRS = 60
MOST_FOR_FACES = 300
AXIOMS = ("E0", "E1", "L1", "L2", "L3", "L4", "L5")
SECTIONS = ("faces", "graph", "statements", "axioms")

Pair = tuple[int, int]
Edge = tuple[str, str]


@dataclass
class Structure:
    """With parameters, a statement, graph or axiom holds for every value, and a face is charged for some."""

    faces: list[tuple[str, ...]] | None = None
    more_faces: bool = False
    graph: Decomposition | None = None
    """The measure is globally Markov with respect to it, and no edge can be dropped."""
    unique: bool = True
    """False if the pairwise graph is too small, so that other graphs may be minimal too."""
    certain: list[Edge] | None = None
    """For a rounded variogram: the edges of every variogram that rounds to it."""
    within_rounding: list[Edge] | None = None
    rounding: float | None = None
    """How far off an entry of that variogram may be."""
    statements: list[str] | None = None
    """The maximal ones; (L1)–(L3) give all the others."""
    axioms: dict[str, Verdict] = field(default_factory=dict)
    conventions: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """Each question left open, with the reason."""
    results: list[Result] = field(default_factory=list)
    """The verdicts behind all this."""

    @property
    def edges(self) -> list[Edge] | None:
        return list(self.graph.edges) if self.graph else None

    @property
    def assumptions(self) -> list[str]:
        return assumptions_of(self.results)

    def __str__(self) -> str:
        blocks = [self._face_lines(), self._graph_lines(), self._statement_lines(), self._axiom_lines()]
        blocks.append([f"Convention: {text}" for text in self.conventions])
        blocks.append([f"Assuming {', '.join(self.assumptions)}."] * bool(self.assumptions))
        blocks.append([f"Unknown: {text}" for text in self.unknown[:MOST_LISTED]])
        return "\n\n".join("\n".join(lines) for lines in blocks if lines)

    def _face_lines(self) -> list[str]:
        if self.faces is None:
            return []
        count = f"more than {len(self.faces)}" if self.more_faces else len(self.faces)
        return [
            f"Charged faces ({count}): {listing(list(map(braces, self.faces)))}" + ", …" * self.more_faces
        ]

    def _graph_lines(self) -> list[str]:
        def edges(title: str, found: Sequence[Edge], most: int = 200) -> str:
            return f"{title} ({len(found):,}): {listing([f'{u}-{v}' for u, v in found], most)}"

        if not self.graph:
            return []
        if self.certain is None or self.within_rounding is None:
            lines = [edges("Edges of the minimal graph", self.graph.edges)]
        else:
            lines = [
                f"The minimal graph has {len(self.graph.edges):,} edges if Γ is exact. "
                f"Its entries look rounded, by up to {self.rounding:.1g}.",
                edges("Certain edges", self.certain),
                edges("Edges within rounding", self.within_rounding, 12),
            ]
        lines += ["The pairwise graph is not Markov, so other graphs may be minimal too."] * (not self.unique)
        if self.graph.separators and len(self.graph.nodes) <= 12:
            lines += self.graph.decomposition()
        return lines

    def _statement_lines(self) -> list[str]:
        if self.statements is None:
            large = self.graph and len(self.graph.nodes) > MOST_FOR_STATEMENTS
            note = (
                f"Every separation holds. Other statements are sought up to {MOST_FOR_STATEMENTS} variables."
            )
            return [note] if large else []
        if not self.statements:
            return ["Statements that hold: none"]
        return ["Statements that hold, with all that (L1)–(L3) give:", *(f"  {s}" for s in self.statements)]

    def _axiom_lines(self) -> list[str]:
        words = {Verdict.PROVED: "Hold", Verdict.REFUTED: "Fail"}
        found = {
            word: [name for name, v in self.axioms.items() if v == verdict] for verdict, word in words.items()
        }
        return [f"{word}: {', '.join(names)}" for word, names in found.items() if names]

    def as_json(self) -> dict[str, Any]:
        own = {key: value for key, value in vars(self).items() if key != "results"}
        graph = self.graph and self.graph.as_json()
        return own | {"graph": graph, "edges": self.edges, "assumptions": self.assumptions}


class _Survey:
    """Each section gives some fields of the `Structure`."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.variables = problem, problem.setting.variables
        self.whole, self.size = self.variables.all, self.variables.all.bit_count()
        self.results: list[Result] = []
        self.unknown: list[str] = []

    def holds(self, fact: Fact, needed: bool = True) -> bool | None:
        result = self.problem.prove(show_claim(fact, self.variables))
        if result.verdict == Verdict.UNKNOWN:
            text = show_fact(fact.positive(), self.variables)
            self.unknown += [f"{text[:200]}: {result.reason}"] * needed
            return None
        self.results.append(result)
        return result.verdict == Verdict.PROVED

    def faces(self) -> dict[str, Any]:
        if self.size > MOST_FOR_FACES:
            return {}
        try:
            suspects = list(islice(possible_faces(self.problem.setting.measure), MOST_LISTED + 1))
        except Undecided:
            suspects = list(islice(subsets(self.whole), 1, MOST_LISTED + 2))
        found = [
            face for face in suspects[:MOST_LISTED] if self.holds(Fact("charged", (face,), False)) is False
        ]
        listed = sorted(([*members(face)] for face in found), key=lambda face: (len(face), face))
        names = [tuple(self.variables.names[v] for v in face) for face in listed]
        return {"faces": names, "more_faces": len(suspects) > MOST_LISTED}

    def _about(self, kind: str, edges: Iterable[Pair]) -> Fact:
        return Fact(kind, detail=undirected(self.whole, edges))

    def _proposed(self) -> set[Pair] | None:
        """The graph that the families have by construction."""
        edges: set[Pair] = set()
        with suppress(Undecided):
            for part in self.problem.setting.measure.parts:
                if isinstance(part, HuslerReiss):
                    edges.update(part.support(self.whole))
                elif isinstance(part, Graphical):
                    edges |= part.graph.induced(self.whole).edges
                elif isinstance(part, Family) or part.on.bit_count() <= 2:
                    edges.update(combinations(members(part.on & self.whole), 2))
                else:
                    return None
            return edges
        return None

    def graph(self) -> dict[str, Any]:
        edges, unique = self._proposed(), True
        if edges is None or not self.holds(self._about("minimal", edges), needed=False):
            if self.size > MOST_FOR_PAIRS:
                raise Undecided(f"pairs are tried one by one for at most {MOST_FOR_PAIRS} variables")
            pairs = list(combinations(members(self.whole), 2))
            edges = {pair for pair in pairs if not self.holds(given_the_rest(*pair, self.whole))}
            # Every Markov graph has these edges. Without (L5) it may need more.
            if not (unique := bool(self.holds(self._about("markov", edges)))):
                spare, edges = [pair for pair in pairs if pair not in edges], set(pairs)
                for pair in reversed(spare):
                    edges -= {pair} if self.holds(self._about("markov", edges - {pair})) else set()
        summary = decompose(undirected(self.whole, edges), self.variables)
        return {"graph": summary, "unique": unique, **self._rounding(edges)}

    def _rounding(self, edges: set[Pair]) -> dict[str, Any]:
        doubtful, slack = set(), 0.0
        with suppress(Undecided):
            for part in (measure := self.problem.setting.measure).parts:
                nodes = list(members(own := part.on & self.whole))
                # A tree has no edge to lose: the graph of a variogram is connected.
                if not isinstance(part, HuslerReiss) or not measure.alone(own):
                    continue
                if len(part.support(own)) >= len(nodes) and part.radii:
                    found, slack = part.sensitivity(own), max(slack, float(max(map(max, part.radii))))
                    pairs = combinations(enumerate(nodes), 2)
                    doubtful |= {(u, v) for (i, u), (j, v) in pairs if not found.certain(i, j)}
        if not slack:
            return {}
        names = self.variables.names
        certain, others = (
            [(names[u], names[v]) for u, v in sorted(s)] for s in (edges - doubtful, edges & doubtful)
        )
        return {"certain": certain, "within_rounding": others, "rounding": slack}

    def statements(self) -> dict[str, Any]:
        """From the elementary ones up: a statement is tried only if all that it gives at once hold."""
        if self.size > MOST_FOR_STATEMENTS:
            return {}
        every = [
            independent(a, b, c)
            for a in subsets(self.whole)
            for b in subsets(self.whole & ~a)
            if 0 < a < b
            for c in subsets(self.whole & ~a & ~b)
        ]
        true: dict[Fact, None] = {}
        implied: set[Fact] = set()
        for fact in sorted(every, key=lambda fact: (fact.sets[0] | fact.sets[1]).bit_count()):
            weaker = list(_weakenings(fact))
            if all(other in true for other in weaker) and self.holds(fact):
                true[fact] = None
                implied.update(weaker)
        return {"statements": sorted(_tidy(fact, self) for fact in true if fact not in implied)}

    def axioms(self) -> dict[str, Any]:
        from lambdaci.search.graphical import quick_axiom

        verdicts = {True: Verdict.PROVED, False: Verdict.REFUTED, None: Verdict.UNKNOWN}
        found = {}
        for name in AXIOMS:
            if (
                name in ("L4", "L5")
                and self.size > MOST_FOR_AXIOMS
                and not quick_axiom(self.problem.setting, name)
            ):
                self.unknown.append(
                    f"{name}: its instances are tried for at most {MOST_FOR_AXIOMS} variables"
                )
                found[name] = Verdict.UNKNOWN
            else:
                found[name] = verdicts[self.holds(Fact(name))]
        return {"axioms": found}


def _tidy(fact: Fact, survey: _Survey) -> str:
    a, b = sorted(fact.sets[:2], key=lambda side: side & -side)
    return show_fact(independent(a, b, fact.sets[2]), survey.variables)


def _weakenings(fact: Fact) -> Iterator[Fact]:
    a, b, c = fact.sets
    for side, other in ((a, b), (b, a)):
        for v in members(side) if side.bit_count() > 1 else ():
            yield from (unordered(independent(side ^ 1 << v, other, given)) for given in (c, c | 1 << v))


def _sections(
    problem: Problem, names: Sequence[str]
) -> Iterator[tuple[dict[str, Any], list[Result], list[str]]]:
    for name in names:
        survey = _Survey(problem)
        section: Callable[[], dict[str, Any]] = getattr(survey, name)
        try:
            if (valid := problem.prove("B")).verdict != Verdict.PROVED:
                raise Undecided(valid.reason)
            with located(problem.name):
                found = section()
        except Undecided as doubt:
            found = {}
            survey.unknown.append(f"the {name}: {doubt}")
        yield found, survey.results, survey.unknown


def structure(
    problem: Problem, timeout: float | None = None, sections: Sequence[str] = SECTIONS
) -> Structure:
    """`timeout` is for each of the `sections`: faces, graph, statements and axioms."""
    problem.require_measure()
    found, pending = Structure(), [name for name in SECTIONS if name in sections]
    while pending:
        try:
            for fields, results, unknown in within(timeout, _sections, problem, tuple(pending)):
                vars(found).update(fields)
                found.results += results
                found.unknown += unknown
                pending.pop(0)
        except Stopped as stop:
            found.unknown.append(f"the {pending.pop(0)}: {stop}; try a longer timeout")
    with suppress(Undecided):
        parts = problem.setting.measure.parts
        found.conventions = list(
            dict.fromkeys(text for part in parts if (text := getattr(part, "convention", "")))
        )
    return found


def load_variogram(path: str | PathLike[str]) -> Problem:
    """The Hüsler–Reiss measure of the variogram in a CSV file, whose labels name the variables."""
    from lambdaci.maxlinear.showing import variable_names
    from lambdaci.spreadsheets import read_square

    with located(path):
        labels, rows = read_square(Path(path))
    part = {"kind": "husler-reiss", "variogram": rows}
    return Problem(
        {"variables": variable_names(labels) if labels else len(rows), "measure": [part]}, str(path)
    )
