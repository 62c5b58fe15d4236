"""A measure on three variables, drawn in space as in Figures 1 and 6 of Engelke, Ivanovs and Strokorb."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from lambdaci.api.deadline import Stopped, within
from lambdaci.api.problems import Problem
from lambdaci.api.results import Verdict
from lambdaci.api.survey import densities
from lambdaci.errors import Rejected, Undecided
from lambdaci.measures.variables import members
from lambdaci.reports.drawing import BLUE, GREY, INK, ORANGE, PALE, XY, Picture, Shape, label

AXES = ((-82.0, 62.0), (150.0, 16.0), (0.0, -140.0))
GREEN = "#2e8b57"
MOST_PLACES, STEPS = 400, 16
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Support(NamedTuple):
    """Coordinate i is scales[i]·t^powers[i], for the t that latents[i] names; a constant if it names none."""

    scales: tuple[float, ...]
    powers: tuple[float, ...]
    latents: tuple[str, ...]
    text: str = ""

    @property
    def free(self) -> list[str]:
        return sorted(set(self.latents) - {""})

    def at(self, shares: Sequence[float]) -> list[float]:
        """A point of the unit cube; each share runs from 0 at the origin to 1 where the support leaves it."""
        point = list(self.scales)
        for latent, share in zip(self.free, shares, strict=True):
            own = [i for i in range(3) if self.latents[i] == latent]
            end = min(abs(self.scales[i]) ** (-1 / self.powers[i]) for i in own)
            for i in own:
                point[i] *= (share * end) ** self.powers[i]
        return point


def _supports(problem: Problem) -> Iterator[tuple[str, list[Support]] | str]:
    """Where the measure is shown to have mass at one choice of the parameters; or why that is not known."""
    from lambdaci.algebra.cells import shown
    from lambdaci.algebra.enclosure import enclose
    from lambdaci.algebra.local import somewhere
    from lambdaci.algebra.sign_sets import POS, ZERO_SIGN
    from lambdaci.measures.pieces import ORIGIN
    from lambdaci.search.choices import choices

    root, found = problem.setting, []
    try:
        choice, setting = next(choices(root, root, 1), ({}, root))
        for (ladder, place), density in densities(setting.measure, root.variables.all).items():
            if shown(density, ZERO_SIGN, setting.scope.region):
                continue
            if ladder not in (None, True) or somewhere(density, POS, setting.scope.region) is None:
                raise Undecided("it is not known where one of its parts has mass")
            own = [dict(place).get(i, ORIGIN) for i in members(root.variables.all)]
            scales = tuple(float(enclose(c.scale, {})) for c in own)
            powers = tuple(float(enclose(c.power, {})) for c in own)
            if not all(1e-30 < abs(x) < 1e30 for x in (*scales, *powers) if x) or min(powers) < 0.1:
                raise Undecided("its scales or powers are too extreme to draw")
            latents = tuple(c.latent.name if c.latent else "" for c in own)
            if ladder:
                levels = (tuple(s and (2 - 1 / s) / 2**n for s in scales) for n in range(5))
                found += [Support(level, powers, latents) for level in levels]
            else:
                found.append(Support(scales, powers, latents, f"({', '.join(str(c.scale) for c in own)})"))
        yield ", ".join(f"{name} = {value}" for name, value in choice.items()), found
    except Rejected as doubt:
        yield str(doubt)


def _flat(point: Sequence[float]) -> XY:
    x, y = (sum(size * axis[k] for size, axis in zip(point, AXES, strict=True)) for k in (0, 1))
    return x, y


def _shapes(support: Support, unit: float, named: bool) -> Iterator[Shape]:
    steps = [i / STEPS for i in range(STEPS + 1)] if set(support.powers) != {1} else [0, 1]
    count, plain = len(support.free), len(support.free) == sum(map(bool, support.scales))
    if count == 3:
        for side in range(3):
            edge = [[x if k == side else 1 for k in range(3)] for x in (0, 1)]
            yield Shape("line", [_flat(support.at(shares)) for shares in edge], GREEN, 1, True)
        for k in range(1, 46):
            # Multiples of these steps spread evenly over the cube.
            shares = [0.08 + 0.84 * (k * step % 1) for step in (0.8191725, 0.6710436, 0.5497005)]
            yield Shape("dot", [_flat(support.at(shares))], GREEN, 1.3)
    elif count == 2:
        rim = [(s, 0.0) for s in steps] + [(1, s) for s in steps] + [(s, 1) for s in steps[::-1]]
        corners = [_flat(support.at(shares)) for shares in rim + [(0, s) for s in steps[::-1]]]
        yield Shape("area", corners, BLUE, 0.3)
        yield Shape("line", corners, BLUE, 0.8)
    else:
        end = support.at([1]) if count else [x / unit for x in support.scales]
        if not (count and plain):
            floor = [end[0], end[1], 0]
            yield Shape("line", [_flat(p) for p in (end, floor, [end[0], 0, 0])], GREY, 0.8, True)
            yield Shape("line", [_flat(floor), _flat([0, end[1], 0])], GREY, 0.8, True)
        if count:
            yield Shape("line", [_flat(support.at([s])) for s in steps], ORANGE, 4 if plain else 3)
        else:
            yield Shape("dot", [_flat(end)], ORANGE, 5)
        if named and not (count and plain) and len(steps) == 2 and 0 < len(support.text) < 30:
            x, y = _flat(end)
            yield label((x + 10, y - 6), "t·" * count + support.text, "start", size=12)


def measure_picture(problem: Problem, timeout: float | None = None) -> Picture:
    """The atoms, rays, faces and orthants that carry mass, at one choice of the parameters."""
    problem.require_measure()
    if len(problem.variables) != 3:
        raise Undecided("a measure is drawn on exactly three variables, such as those of a marginal")
    if (valid := problem.prove("B", timeout)).verdict != Verdict.PROVED:
        raise Undecided(valid.reason)
    try:
        (found,) = within(timeout, _supports, problem)
    except Stopped as stop:
        raise Undecided(str(stop)) from None
    if isinstance(found, str) or len(found[1]) > MOST_PLACES:
        raise Undecided(found if isinstance(found, str) else f"it has more than {MOST_PLACES} pieces")
    values, supports = found
    supports.sort(key=lambda support: -len(support.free))
    unit = max((abs(x) for s in supports if not s.free for x in s.scales), default=1)
    lows = [-1 if any(support.scales[i] < 0 for support in supports) else 0 for i in range(3)]
    shapes = []
    for i, index in enumerate(members(problem.setting.variables.all)):
        for corner in product(*([0] if k == i else [lows[k], 1] for k in range(3))):
            if 0 in (*corner[:i], *corner[i + 1 :]) or any(lows):
                shapes.append(
                    Shape("line", [_flat([*corner[:i], x, *corner[i + 1 :]]) for x in (lows[i], 1)], PALE)
                )
        start, end, beyond = (_flat([x * (k == i) for k in range(3)]) for x in (1.2 * lows[i], 1.2, 1.32))
        name = problem.setting.variables.names[index]
        shown = f"y{name.translate(_LOWERED)}" if name.isdigit() else name
        shapes += [Shape("line", [start, end], INK, 1.2), label(beyond, shown, ("end", "start", "middle")[i])]
    shapes += [shape for support in supports for shape in _shapes(support, unit, len(supports) <= 8)]
    shapes.append(Shape("dot", [(0, 0)], INK, 3, hollow=True))
    left, top = 232 - 82 * lows[0], -150
    for row, count in enumerate(sorted({len(support.free) for support in supports})):
        y = top + 22 * row
        square = [(left, y - 7), (left + 16, y - 7), (left + 16, y + 7), (left, y + 7)]
        marks = (
            Shape("dot", [(left + 8, y)], ORANGE, 5),
            Shape("line", [(left, y), (left + 16, y)], ORANGE, 3),
        )
        shapes.append(
            [*marks, Shape("area", square, BLUE, 0.3), Shape("dot", [(left + 8, y)], GREEN, 1.8)][count]
        )
        words = ("atom", "mass on a line", "density on a surface", "density in the interior")[count]
        shapes.append(label((left + 24, y), words, "start", size=12))
    caution = " A density may vanish on part of its piece." * any(support.free for support in supports)
    return Picture(f"Where Λ has mass{f', for {values}' if values else ''}.{caution}", shapes)
