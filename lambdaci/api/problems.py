"""Loading a problem and asking about it."""

from __future__ import annotations

import json
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lambdaci import files
from lambdaci.api.matrixfiles import inline_matrices
from lambdaci.api.reading import Layout, in_words
from lambdaci.api.results import Result, Verdict, certificate
from lambdaci.api.rulefiles import inline_rules
from lambdaci.api.spelling import respelled
from lambdaci.api.writing import problem_text
from lambdaci.errors import BadInput, Rejected, located, unknown_name
from lambdaci.kernel import problem as kernel
from lambdaci.kernel.steps import Setting
from lambdaci.kernel.verdicts import Established, establish
from lambdaci.measures.entries import Entry, Tables
from lambdaci.measures.facts import parse_claim
from lambdaci.search.attempts import optional
from lambdaci.search.solver import Solver, solver_for

if TYPE_CHECKING:
    from lambdaci.api.survey import Faces


class Problem:
    """A measure, or premises about one. `tables` has the form of a problem file."""

    def __init__(self, tables: Tables, name: str = "", lazy: bool = False) -> None:
        """If `lazy`, the parts are read with the first claim, and so under its time limit."""
        self.tables = tables
        self.name = name
        """Where the problem came from, for error messages."""
        with located(name):
            self.setting = Setting(kernel.Problem(tables))
            try:
                json.dumps(tables.get("claims"))
            except TypeError:
                raise BadInput("claims: expected text in quotes") from None
            self._solver: Solver = solver_for(self.setting)
            if not lazy:
                self._read_parts()

    def _read_parts(self) -> None:
        """Mistakes of form show here, before search could take them for those of one case."""
        if not self.setting.problem.premises:
            optional(lambda: self.setting.measure)

    def __reduce__(self) -> tuple[type[Problem], tuple[Tables, str, bool]]:
        return Problem, (self.tables, self.name, True)

    def __str__(self) -> str:
        return problem_text(self.tables)

    def __repr__(self) -> str:
        what = "premises" if self.setting.problem.premises else "measure"
        return f"<{what} on {len(self.variables)} variables: {self.title}>".replace(": >", ">")

    def _repr_latex_(self) -> str:
        from lambdaci import typeset
        from lambdaci.api import display

        return f"$${display.problem(self, typeset.LATEX)}$$"

    @property
    def title(self) -> str:
        return self.setting.problem.title or self.name

    @property
    def variables(self) -> list[str]:
        variables = self.setting.variables
        return [name for i, name in enumerate(variables.names) if variables.all >> i & 1]

    @cached_property
    def claims(self) -> list[tuple[str, Verdict]]:
        """The file's `[claims]`, each with the verdict that it should get."""
        with located(self.name):
            return [(claim, verdict) for _, _, claim, verdict in listed_claims(self.tables)]

    def prove(self, claim: str, timeout: float | None = None) -> Result:
        """Prove or refute one claim. After `timeout` seconds the verdict is unknown."""
        return list(self.prove_each([claim], timeout))[0]  # noqa: RUF015 (finishing stops the worker)

    def prove_each(
        self, claims: Sequence[str], timeout: float | None = None
    ) -> Generator[Result, None, None]:
        """The results in order, each as soon as it is found. `timeout` is for each claim."""
        claims = [claims] if isinstance(claims, str) else list(claims)
        with located(self.name):
            for claim in claims:
                parse_claim(claim, self.setting.variables)
            if timeout is None:
                yield from self._results(claims)
                return
            from lambdaci.api.deadline import Stopped, within

            done = 0
            while done < len(claims):
                try:
                    # Left to the garbage collector, the closing would swallow a Ctrl-C.
                    with closing(within(timeout, self._results, claims[done:])) as results:
                        for result in results:
                            done += 1
                            yield result
                except Stopped as stop:
                    yield Result(claims[done], Verdict.UNKNOWN, f"{stop}; try a longer timeout")
                    done += 1

    def _results(self, claims: Sequence[str]) -> Iterator[Result]:
        self._read_parts()
        for claim in claims:
            fact = parse_claim(claim, self.setting.variables)
            try:
                verdict, proof = self._solver.solve(fact)
                established = establish(self.setting, fact, verdict, proof)
            except Rejected as error:
                yield Result(claim, Verdict.UNKNOWN, str(error))
            except (RecursionError, MemoryError) as error:
                cause = "went too deep" if isinstance(error, RecursionError) else "ran out of memory"
                yield Result(
                    claim, Verdict.UNKNOWN, f"the search {cause}; try simpler formulas or fewer variables"
                )
            else:
                yield result_of(claim, verdict, proof, established)

    def certificate(self, results: Iterable[Result]) -> dict[str, Any]:
        """The JSON object that `lambdaci verify` replays. Unknown results are left out."""
        return certificate(self.tables, list(results))

    def marginal(self, *keep: int | str) -> Problem:
        """Λ_D of (9), for D = `keep`."""
        return Problem(self._without_claims() | {"marginal": self._named(keep)}, self.name)

    def restrict(self, *keep: int | str) -> Problem:
        """Λ⁰_D of (9): the mass where every variable outside D = `keep` is zero."""
        kept, inner = self._named(keep), self.setting.problem
        # By Lemma A.1 a restriction may be taken before a marginal that came first.
        hidden = inner.declared.all & ~inner.variables.all & ~inner.zero
        also = [name for i, name in enumerate(inner.declared.names) if hidden >> i & 1]
        return Problem(self._without_claims() | {"restrict": kept + also, "marginal": kept}, self.name)

    def at(self, values: Mapping[Any, Any]) -> Problem:
        """The problem with some parameters fixed, each at a value in its range."""
        from lambdaci.api.symbolic import formula_text

        fixed = {
            str(name): self.fixed_range(str(name), formula_text(value)) for name, value in values.items()
        }
        if not fixed:
            return self
        return Problem(self._without_claims() | {"parameters": self.tables["parameters"] | fixed}, self.name)

    def fixed_range(self, name: str, value: str) -> str:
        """The range of one point, once that is shown to lie in the parameter's own."""
        from lambdaci.measures.scope import read_scope

        ranges = self.tables.get("parameters", {})
        with located(self.name):
            if name not in ranges:
                raise BadInput(unknown_name("parameter", name, ranges))
            alone = Entry({"define": self.tables.get("define", {}), "parameters": {name: ranges[name]}})
            try:
                read_scope(alone, self.setting.problem.declared).at(Entry({name: value}))
            except Rejected:
                raise BadInput(f"{name} = {value} is not in the range {ranges[name]}") from None
        return f"[{value}, {value}]"

    def faces(self, timeout: float | None = None) -> Faces:
        """Which faces have mass."""
        from lambdaci.api.survey import faces

        return faces(self, timeout)

    def graph(self, timeout: float | None = None) -> Any:
        """A minimal graph for which the measure is Markov, as a networkx.Graph. May raise `Undecided`."""
        from lambdaci.api.survey import minimal_graph

        return minimal_graph(self, timeout)

    def face_density(self, *face: int | str, signs: str = "") -> Any:
        """The Lebesgue density on one orthant of a face, as a SymPy expression in the sizes |y|."""
        from lambdaci.api.survey import face_density

        return face_density(self, self._named(face), signs)

    def require_measure(self) -> None:
        if self.setting.problem.premises:
            with located(self.name):
                raise BadInput("these are premises; a measure is needed")

    def _named(self, keep: Sequence[int | str]) -> list[str]:
        variables = self.setting.variables
        self.require_measure()
        with located(self.name):
            return [variables.names[variables.index(name)] for name in keep]

    def _without_claims(self) -> dict[str, Any]:
        return {key: value for key, value in self.tables.items() if key != "claims"}


def listed_claims(tables: Tables) -> list[tuple[str, str, str, Verdict]]:
    """For each entry of `[claims]`: its list, its text, the claim that it makes and the verdict expected."""
    expected = {"holds": Verdict.PROVED, "fails": Verdict.REFUTED, "never": Verdict.PROVED}
    table = Entry(tables).get("claims", {}).only(*expected)
    return [
        (key, item.text(), f"never {item.text()}" if key == "never" else item.text(), verdict)
        for key, verdict in expected.items()
        for item in table.get(key, []).items()
    ]


def result_of(claim: str, verdict: str, proof: Tables, established: Established) -> Result:
    """The result for a verdict that the kernel has established."""
    last = established.steps[-1]
    reason = f"{in_words(last.fact, last.setting)} [{last.rule.source}]"
    if established.at:
        reason = f"at {', '.join(f'{name} = {value}' for name, value in established.at.items())}: {reason}"
    elif established.counter:
        reason = f"there is a counter-measure, for which {reason}"
    return Result(
        claim,
        Verdict(verdict),
        reason,
        tuple(established.assumptions),
        Layout(established),
        proof,
        established.at or None,
        established.counter,
    )


def load(path: str | PathLike[str], lazy: bool = False) -> Problem:
    """Read a problem file. Raises `BadInput`, naming the place and the cause."""
    with located(path):
        text = files.read_text(Path(path))
    return loads(text, str(path), Path(path).parent, lazy)


def loads(text: str, name: str = "", folder: str | PathLike[str] = ".", lazy: bool = False) -> Problem:
    """Read a problem from the text of a file. Files that it names are read from `folder` and copied in."""
    with located(name):
        tables = inlined(files.parse_toml(text), Path(folder))
    return Problem(tables, name, lazy)


def inlined(tables: Tables, folder: Path) -> Tables:
    """The tables with every file that they name copied in, so that they stand alone."""
    return inline_matrices(inline_rules(respelled(tables), folder), folder)
