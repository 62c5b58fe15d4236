"""Facts: what a claim asserts and what a proof step concludes, with their written form."""

import re
from collections.abc import Hashable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from lambdaci.errors import BadInput, located, quoted, unknown_name
from lambdaci.measures.graphs import Graph
from lambdaci.measures.variables import Variables

NAMED_CLAIMS = ("B", "E0", "E1", "L1", "L2", "L3", "L4", "L5", "nonnegative", "levy")
GRAPH_CLAIMS = ("markov", "local", "pairwise", "minimal")

_KINDS = {kind.lower(): kind for kind in (*NAMED_CLAIMS, *GRAPH_CLAIMS, "charged", "factorises")}
_KINDS["factorizes"] = "factorises"
_SIGN = re.compile(r"_\|\|_|⊥⊥?|⫫|⟂")
_MEASURE = re.compile(r"\[(Λ|Lambda)\]$")
_DENIAL = re.compile(r"(never|not)\s+(?!\s|_\|\|_|[,⊥⫫⟂])", re.IGNORECASE)
_CALL = re.compile(r"([\w-]+)\s*(?:\(([^()]*)\))?")
_QUANTITY = re.compile(r"(\w+)\s*\(")
_EQUALS = re.compile(r"\)\s*=(?!=)(.+)", re.DOTALL)
_IF = re.compile(r"(?<=\s)(iff?)(?=\s)")
_COMPARISON = re.compile(r"(?<!-)>|<(?!-)|[=≤≥≠]|true|false")
_ARROW = re.compile(r"(->|→|<-|←|--|-|–|−)")


class Fact(NamedTuple):
    """`kind(sets)`, or its negation. `detail` is the Graph, Equation or Equivalence of those kinds."""

    kind: str
    sets: tuple[int, ...] = ()
    holds: bool = True
    detail: Hashable = None

    def negation(self) -> "Fact":
        return Fact(self.kind, self.sets, not self.holds, self.detail)

    def positive(self) -> "Fact":
        return Fact(self.kind, self.sets, True, self.detail)


class Equation(NamedTuple):
    """`quantity(arguments) = formula`, kept as text: a formula is read anew for each case."""

    quantity: str
    arguments: str
    formula: str


class Equivalence(NamedTuple):
    """`claim iff condition`, where the condition is on the parameters; or `claim if condition`."""

    claim: Fact
    condition: str
    necessary: bool = True


def independent(a: int, b: int, c: int = 0) -> Fact:
    return Fact("independent", (a, b, c))


def parse_fact(text: str, variables: Variables) -> Fact:
    text = _MEASURE.sub("", text.strip()).strip()
    denial = _DENIAL.match(text)
    # A denial covers the whole of an equivalence; brackets keep it to the left side.
    fact = _parse_positive(text[denial.end() :] if denial else text, variables)
    return fact.negation() if denial else fact


def parse_claim(text: str, variables: Variables) -> Fact:
    """A fact of the kinds that users may state."""
    with located(f"claim {quoted(text)}"):
        fact = parse_fact(text, variables)
        if text.split()[0].lower() == "not" and not fact.holds:
            raise BadInput("write `never CLAIM`, or ask for CLAIM itself and see it refuted")
        if isinstance(when := fact.detail, Equivalence) and not (fact.holds or when.necessary):
            # `never X if C` is about the values where C holds; it does not say that all values satisfy C.
            fact = Fact("iff", detail=when._replace(claim=when.claim.negation()))
        _check_claim(fact)
        return fact


def _check_claim(fact: Fact) -> None:
    if isinstance(fact.detail, Equivalence):
        _check_claim(fact.detail.claim)
    elif fact.kind == "charged":
        if len(fact.sets) != 1 or not fact.sets[0]:
            raise BadInput("name one face, as in charged(1,2)")
    elif fact.detail is None and fact.kind not in (
        ("independent", "factorises") if fact.sets else NAMED_CLAIMS
    ):
        calls = (f"{kind}(…)" for kind in (*GRAPH_CLAIMS, "charged", "factorises"))
        raise BadInput(unknown_name("claim", fact.kind, (*NAMED_CLAIMS, *calls)))


def closing(text: str, start: int) -> int:
    """The position of the bracket that closes the one at `start`, or −1."""
    depth = 0
    for position in range(start, len(text)):
        depth += (text[position] == "(") - (text[position] == ")")
        if not depth:
            return position
    return -1


def _parse_equation(text: str) -> Equation | None:
    if "=" not in text or not (head := _QUANTITY.match(text)):
        return None
    end = closing(text, head.end() - 1)
    tail = _EQUALS.fullmatch(text, end)
    return Equation(head[1], text[head.end() : end].strip(), tail[1].strip()) if tail else None


def _parse_positive(text: str, variables: Variables) -> Fact:
    *before, condition = (part.strip() for part in _IF.split(text))
    if before and _COMPARISON.search(condition):
        if len(before) > 2:
            raise BadInput("a claim has at most one `iff` or `if`")
        claim, word = before
        inner = parse_fact(claim[1:-1] if claim[:1] + claim[-1:] == "()" else claim, variables)
        return Fact("iff", detail=Equivalence(inner, condition, word == "iff"))
    if _SIGN.search(text):
        return _parse_statement(text, variables)
    if equation := _parse_equation(text):
        return Fact("equation", detail=equation)
    call = _CALL.fullmatch(text)
    if not call:
        raise BadInput("expected a statement such as `1 _||_ 3 | 2`, or a claim such as `E1`")
    kind, inside = _KINDS.get(call[1].lower(), call[1]), call[2]
    if kind in ("independent", "iff", "equation") or (
        kind in (*GRAPH_CLAIMS, "factorises") and inside is None
    ):
        raise BadInput(f"`{kind}` alone is not a claim")
    if inside is None:
        return Fact(kind)
    if kind in GRAPH_CLAIMS:
        graph = parse_graph(inside, variables)
        if graph.directed and kind != "markov":
            raise BadInput(f"`{kind}` takes an undirected graph, as in {kind}(1-2, 2-3)")
        return Fact(kind, detail=graph)
    sets = tuple(variables.parse(part) for part in inside.split(";"))
    if kind == "factorises":
        if len(sets) not in (2, 3):
            raise BadInput("expected factorises(A; B) or factorises(A; B; C)")
        sets = _disjoint(variables, *sets)
    return Fact(kind, sets)


def _disjoint(variables: Variables, a: int, b: int, c: int = 0) -> tuple[int, int, int]:
    if shared := a & b | a & c | b & c:
        raise BadInput(f"the sets must be disjoint, but {variables.show(shared)} is in two of them")
    return a, b, c


def _parse_statement(text: str, variables: Variables) -> Fact:
    left, *right = _SIGN.split(text)
    middle, *given = right[0].split("|")
    if len(right) > 1 or len(given) > 1 or not left.strip() or not middle.strip():
        raise BadInput("expected `A _||_ B` or `A _||_ B | C`")
    return independent(*_disjoint(variables, *map(variables.parse, (left, middle, "".join(given)))))


@lru_cache(maxsize=4)
def parse_graph(text: str, variables: Variables) -> Graph:
    """Read `1-2, 2-3` or `1->2->3`. Every variable is a node."""
    edges, directed = set(), set()
    for path in text.split(",") if text.strip() else ():
        tokens = _ARROW.split(path)
        nodes = [variables.index(name.strip()) for name in tokens[::2]]
        for (u, v), arrow in zip(pairwise(nodes), tokens[1::2], strict=True):
            if u == v:
                raise BadInput(f"an edge joins {variables.names[u]} to itself")
            forward, backward = arrow in ("->", "→"), arrow in ("<-", "←")
            directed.add(forward or backward)
            edges.add((u, v) if forward else (v, u) if backward else (min(u, v), max(u, v)))
    if len(directed) > 1:
        raise BadInput("the edges must be all directed or all undirected")
    graph = Graph(variables.all, frozenset(edges), True in directed)
    if graph.directed:
        graph.order(variables)
    return graph


def show_fact(fact: Fact, variables: Variables) -> str:
    """The text that `parse_fact` reads back."""
    sets, detail = [variables.show(subset) for subset in fact.sets], fact.detail
    if fact.kind == "independent":
        text = f"{sets[0]} _||_ {sets[1]}" + (f" | {sets[2]}" if fact.sets[2] else "")
    elif isinstance(detail, Graph):
        arrow, names = "->" if detail.directed else "-", variables.names
        text = f"{fact.kind}({', '.join(names[u] + arrow + names[v] for u, v in sorted(detail.edges))})"
    elif isinstance(detail, Equation):
        text = f"{detail.quantity}({detail.arguments}) = {detail.formula}"
    elif isinstance(detail, Equivalence):
        claim = show_fact(detail.claim, variables)
        word = "iff" if detail.necessary else "if"
        text = f"{claim if detail.claim.holds else f'({claim})'} {word} {detail.condition}"
    else:
        text = f"{fact.kind}({'; '.join(sets)})" if sets else fact.kind
    return text if fact.holds else f"not {text}"


def show_claim(fact: Fact, variables: Variables) -> str:
    """As a user would state it: a denial is `never`."""
    return ("" if fact.holds else "never ") + show_fact(fact.positive(), variables)
