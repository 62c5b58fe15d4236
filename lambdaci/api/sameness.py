"""Whether two problems describe the same measure, for every value of the parameters.

A measure is a sum of densities on mutually singular places. Two are the same if each difference is shown
to be zero, and are not if one is shown to be nonzero on a set of positive measure.
"""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import Expr, add
from lambdaci.algebra.local import somewhere
from lambdaci.algebra.sign_sets import NONZERO, ZERO_SIGN
from lambdaci.api.checking import substance
from lambdaci.api.problems import Problem
from lambdaci.api.results import Verdict
from lambdaci.api.survey import ALL_FACES_UP_TO, densities
from lambdaci.errors import BadInput, Rejected, Undecided, quoted
from lambdaci.kernel import problem as kernel
from lambdaci.kernel.steps import Setting
from lambdaci.measures.conditions import at_point
from lambdaci.measures.entries import Tables
from lambdaci.measures.fibres import Place, describe, representatives
from lambdaci.measures.variables import members, subset_of
from lambdaci.search.choices import choices

ADDITIVE = ("density", "ray", "atom", "ladder")
"""Kinds whose parts need be valid only in sum."""
MOST_MARGINALS = 40


class Sameness(NamedTuple):
    verdict: Verdict
    reason: str


def sameness(old: Problem, new: Problem) -> Iterator[Sameness]:
    """One answer, for measures on the same variables; an iterator, to run under a time limit."""
    try:
        yield _decide(old, new)
    except (Rejected, BadInput, RecursionError) as doubt:
        yield Sameness(Verdict.UNKNOWN, str(doubt))


def _decide(old: Problem, new: Problem) -> Sameness:
    first, second = (substance(problem.tables, ("assume", "format")) for problem in (old, new))
    second = _reordered(second, new, old)
    renamed = _renaming(first, second)
    if renamed:
        ranges = {renamed.get(name, name): given for name, given in second["parameters"].items()}
        second |= {"parameters": ranges, "define": {**second.get("define", {}), **renamed}}
    alike = first | {"measure": []} == second | {"measure": []}
    if alike:
        first, second = _cancelled(first, second), _cancelled(second, first)
    left = Setting(kernel.Problem(first))
    # One scope makes the abstract functions of the two the same functions.
    right = Setting(kernel.Problem(second), scope=left.scope if alike else None)
    reading = "".join(f", reading {after} as {before}" for after, before in renamed.items())
    marginals = [*_changed_pairs(left, right), left.variables.all]
    witnesses = (found for keep in marginals if len(renamed) < 2 for found in _witnesses(left, right, keep))
    if found := next(witnesses, None):
        return Sameness(Verdict.REFUTED, found + reading)
    common = left.scope.values.keys() & right.scope.values.keys()
    if set(left.scope.region.facts) != set(right.scope.region.facts) or any(
        left.scope.values[name] is not right.scope.values[name] for name in common
    ):
        raise Undecided(
            "no difference was found where both are defined, but their ranges are not written alike"
        )
    for where, before, after, _ in _pairs(left, right, left.variables.all):
        if not shown(before - after, ZERO_SIGN, left.scope.region):
            raise Undecided(
                f"the change in {where} was shown neither zero nor nonzero: {quoted(before - after, 200)}"
            )
    return Sameness(Verdict.PROVED, f"on every face, ray and atom the difference is zero{reading}")


def _reordered(tables: dict[str, Any], problem: Problem, like: Problem) -> dict[str, Any]:
    """The same measure, with the variables that it keeps declared as in the other problem."""
    names, wanted = problem.setting.variables.names, like.setting.variables.names
    if names == wanted:
        return tables | {"variables": like.tables["variables"]}
    parts = [{"on": list(names)} | part for part in tables["measure"]]
    own, known = set(names), set(wanted)
    added = [name for name in wanted if name not in own]
    # Variables that only the other declares are zero here, and neither keeps them.
    restricted = {"restrict": [*tables["restrict"], *added]} if "restrict" in tables else {}
    declared = [*wanted, *(name for name in names if name not in known)]
    kept = {"marginal": problem.variables} if len(declared) > len(problem.variables) else {}
    return tables | {"variables": declared, "measure": parts} | restricted | kept


def _renaming(first: Tables, second: Tables) -> dict[str, str]:
    """The new name and the old of each parameter that seems to be renamed."""
    before, after = first.get("parameters", {}), second.get("parameters", {})
    gone, come = (
        [name for name in before if name not in after],
        [name for name in after if name not in before],
    )
    if gone and come and len(gone) != len(come):
        raise Undecided("the two have different parameters")
    return dict(zip(come, gone, strict=False))


def _key(table: object) -> str:
    return json.dumps(table, sort_keys=True)


def _cancelled(tables: Tables, other: Tables) -> dict[str, Any]:
    """Without the parts that both have. By (B) these are σ-finite, so they cancel."""
    common = Counter(_key(part) for part in other["measure"] if part["kind"] not in ADDITIVE)
    kept = []
    for part in tables["measure"]:
        common[_key(part)] -= 1
        if common[_key(part)] < 0:
            kept.append(part)
    return {**tables, "measure": kept}


def _changed_pairs(left: Setting, right: Setting) -> list[int]:
    """With many variables, small marginals that are likely to differ: those of edges and entries that do."""
    variables = left.variables
    if variables.all.bit_count() <= ALL_FACES_UP_TO:
        return []

    def entries(setting: Setting) -> Iterator[tuple[str, int]]:
        for part in setting.measure.parts:
            table, on = part.source.entry.value, part.source.on
            rest = _key([table.get(key) for key in ("kind", "weight", "theta", "alpha", "margin")])
            yield rest, subset_of(on[:2])
            for edge in table.get("edges", ()):
                ends = edge["on"] if isinstance(edge, dict) else edge[:2]
                yield _key(edge), subset_of(map(setting.problem.declared.index, ends))
            for i, row in enumerate(table.get("variogram", ())):
                yield from ((_key(x), 1 << on[i] | 1 << on[j]) for j, x in enumerate(row[:i]))

    changed = {pair & variables.all for _, pair in set(entries(left)) ^ set(entries(right))}
    return sorted(changed - {0})[:MOST_MARGINALS] + [1 << i for i in islice(members(variables.all), 3)]


def _pairs(left: Setting, right: Setting, keep: int) -> Iterator[tuple[str, Expr, Expr, bool]]:
    """For each place: its description, the two densities, and whether it is singular to all the others."""
    sides = densities(left.measure, keep), densities(right.measure, keep)
    keys = [*sides[0], *sides[1]]
    chosen = representatives((place for _, place in keys), left.scope.region)
    # The atoms of a ladder may fall on other atoms.
    apart = len({ladder for ladder, place in keys if not any(c.latent for _, c in place)}) < 2
    terms: dict[tuple[object, Place], tuple[list[Expr], list[Expr]]] = {}
    for side, found in enumerate(sides):
        for (ladder, place), density in found.items():
            terms.setdefault((ladder, chosen[place]), ([], []))[side].append(density)
    for (_, place), (before, after) in terms.items():
        spread = any(c.latent for _, c in place)
        of = "" if keep == left.variables.all else f" of the marginal on {{{left.variables.show(keep)}}}"
        where = f"the {'density' if spread else 'mass'}{of} at {describe(place, keep, left.variables)}"
        yield where, add(*before), add(*after), apart or spread


def _points(left: Setting, right: Setting) -> Iterator[tuple[dict[str, str], Setting, Setting]]:
    """Choices that give the same value to what the two have in common."""
    theirs = next((choice for choice, _ in choices(right, right, 1)), {})
    ours = next((choice for choice, _ in choices(left, left, 1)), {})
    tried = chain(choices(left, left, 3), choices(right, right, 2), choices(left, left, 1, special=True))
    seen = set()
    for choice, _ in islice(tried, 12):
        if (key := _key(values := theirs | ours | choice)) not in seen:
            seen.add(key)
            with suppress(Rejected, BadInput):
                yield values, left.at({x: values[x] for x in ours}), right.at({x: values[x] for x in theirs})


def _witnesses(left: Setting, right: Setting, keep: int) -> Iterator[str]:
    for values, before, after in _points(left, right):
        if before.scope.symbols or after.scope.symbols:
            continue
        with suppress(Rejected):
            for where, was, now, singular in _pairs(before, after, keep):
                region = before.scope.region
                if singular and not shown(was - now, ZERO_SIGN, region):
                    if (point := somewhere(was - now, NONZERO, region)) is None:
                        continue
                    at = ", ".join(f"{name} = {value}" for name, value in values.items())
                    forms = f"\n  from {was}\n  to   {now}" if was.size + now.size < 150 else ""
                    near = f"\n  near {at_point(point)}" if point else ""
                    yield f"{f'for {at}, ' if at else ''}{where} changed{forms}{near}"
