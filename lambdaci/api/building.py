"""Measures built in Python. A number or formula may be text, a SymPy expression, a Fraction or a float.

Each function takes the keys of its `kind` in a problem file, and `on`, `weight`, `scale` and `power`.
"""

from __future__ import annotations

import numbers
from collections.abc import Collection, Iterable, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple

from lambdaci.api.problems import Problem, inlined
from lambdaci.api.symbolic import formula_text
from lambdaci.errors import BadInput, located, quoted


class Part(NamedTuple):
    """One `[[measure]]` table, for `measure`."""

    kind: str
    keys: Mapping[str, Any]


def part(kind: str, **keys: Any) -> Part:
    """A part of any kind."""
    return Part(kind, keys)


def density(density: Any, **keys: Any) -> Part:
    """A Lebesgue density on the face `on`, in the orthants `signs`."""
    return part("density", density=density, **keys)


def ray(direction: Any, radial: Any = None, **keys: Any) -> Part:
    """The image of radial(t) dt under t ↦ t·direction; by default radial(t) = t⁻²."""
    return part("ray", direction=direction, radial=radial, **keys)


def atom(at: Any, **keys: Any) -> Part:
    """A point of mass `weight`."""
    return part("atom", at=at, **keys)


def ladder(points: Any, masses: Any = None, **keys: Any) -> Part:
    """A table of points, repeated at every small scale."""
    return part("ladder", points=points, masses=masses, **keys)


def exponent(V: Any, **keys: Any) -> Part:
    """The measure with Λ(some coordinate exceeds its y) = V(y)."""
    return part("exponent", V=V, **keys)


def logistic(theta: Any, **keys: Any) -> Part:
    return part("logistic", theta=theta, **keys)


def negative_logistic(theta: Any, **keys: Any) -> Part:
    return part("negative-logistic", theta=theta, **keys)


def dirichlet(alpha: Any, **keys: Any) -> Part:
    return part("dirichlet", alpha=alpha, **keys)


def log_gaussian(rho: Any, **keys: Any) -> Part:
    return part("log-gaussian", rho=rho, **keys)


def glued(*cliques: Part, **keys: Any) -> Part:
    """One part for each clique of a decomposable graph, each with its `on`."""
    return part("glued", cliques=cliques, **keys)


def husler_reiss(variogram: Any = None, **keys: Any) -> Part:
    """`variogram` is a list of rows, a NumPy array, a SymPy matrix or the path of a CSV file."""
    return part("husler-reiss", variogram=variogram, **keys)


def forest(edges: Any, **keys: Any) -> Part:
    """`edges` is a list of tables, or a networkx graph whose edges carry `gamma` or `density`, and `p`."""
    if hasattr(edges, "adj"):
        keys = {"on": list(edges.nodes)} | keys
        edges = [{"on": [u, v], **data} for u, v, data in edges.edges(data=True)]
    return part("forest", edges=edges, **keys)


def max_linear(edges: Any, **keys: Any) -> Part:
    """`edges` is a list of (from, to, weight), or a networkx.DiGraph with `weight` on its edges."""
    return _recursive("max-linear", edges, keys)


def linear(edges: Any, **keys: Any) -> Part:
    """As `max_linear`, with sums for maxima; weights may be negative."""
    return _recursive("linear", edges, keys)


def _recursive(kind: str, edges: Any, keys: dict[str, Any]) -> Part:
    if hasattr(edges, "adj"):
        if not edges.is_directed():
            raise BadInput(f"a {kind} part needs a directed graph")
        if any(key in keys for key in ("diagonal", "scale", "power")) and "on" not in keys:
            raise BadInput("with a graph, give `on` too, to say in which order the lists name the nodes")
        keys = {"on": list(edges.nodes)} | keys
        edges = list(edges.edges(data="weight", default=1))
    return part(kind, edges=edges, **keys)


def measure(
    variables: int | Iterable[Any],
    *parts: Part,
    parameters: Mapping[Any, Any] | None = None,
    define: Mapping[Any, Any] | None = None,
    constraints: Sequence[Any] | None = None,
    **keys: Any,
) -> Problem:
    """The sum of the parts. Keywords are the keys of a problem file; a range may be a `sympy.Interval`.

    >>> chain = measure(3, ray([1, 1, 0]), ray([0, 0, 1], weight="p"), parameters={"p": "(0, 1]"})
    >>> chain.prove("1,2 _||_ 3")
    <proved: 1,2 _||_ 3>
    """
    for given in parts:
        if not isinstance(given, Part):
            raise BadInput(f"expected a part, such as density(…) or ray(…), found {quoted(given)}")
    names = variables if isinstance(variables, numbers.Integral | int | str) else list(variables)
    declared = {str(key) for key in (*(parameters or ()), *(define or ()))}
    declared |= set(map(str, names)) if isinstance(names, list) else set()
    tables = {
        "variables": names,
        "parameters": parameters and {key: _interval(value) for key, value in parameters.items()},
        "constraints": constraints,
        "define": define,
        **keys,
        "measure": parts,
    }
    return Problem(inlined(plain(tables, declared), Path()))


def _interval(value: Any) -> Any:
    if not hasattr(value, "left_open"):
        return value
    low, high = (formula_text(end) if end.is_finite else str(end) for end in (value.start, value.end))
    return f"{'(' if value.left_open else '['}{low}, {high}{')' if value.right_open else ']'}"


def plain(value: Any, declared: Collection[str] = ()) -> Any:
    """Python's values as those of a problem file: tables, lists, whole numbers and text."""
    if isinstance(value, Part):
        value = {"kind": value.kind, **value.keys}
    if isinstance(value, Mapping):
        table: dict[str, Any] = {}
        for key, item in value.items():
            with located(key):
                table |= {} if item is None else {formula_text(key): plain(item, declared)}
        return table
    if hasattr(value, "iloc"):
        raise BadInput(
            "a pandas object has an order of its own; give `.to_numpy()`, in the order of the variables"
        )
    if isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0:
        # Items are taken one by one: `tolist` would turn a float32 0.1 into 0.10000000149.
        return [plain(item, declared) for item in (value.A if hasattr(value, "A1") else value)]
    if getattr(value, "is_Matrix", False):
        return plain(list(value) if 1 in value.shape and max(value.shape) > 1 else value.tolist(), declared)
    if isinstance(value, bool | PathLike):
        return value if isinstance(value, bool) else fspath(value)
    if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
        return int(value)
    return formula_text(value, declared)
