"""The condition of Section 2.2. Given (B), it says that min(1, y_v²) is integrable for every v."""

from collections.abc import Iterator, Sequence

from lambdaci.algebra.expr import ONE, call
from lambdaci.algebra.mass import Mass
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import Rejected
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact
from lambdaci.measures.kinds.log_gaussian import LogGaussian
from lambdaci.measures.part import T
from lambdaci.measures.variables import members


def _integrals(setting: Setting) -> Iterator[tuple[str, list[Mass]]]:
    """Each in two forms, finite or infinite together. Atoms are harmless: a ladder's shrink geometrically."""
    measure = setting.measure
    for v in members(measure.variables.all):
        for piece in measure.marginal(1 << v):
            _, t, power = piece.coordinates[v]
            if t is None and not piece.latents:
                continue
            # The log-Gaussian margin has the tail (log t)²/2 at 0, which every power of t tames.
            if (
                len(piece.latents) == 1
                and t
                and not (substitute(piece.density, {t: T}) / LogGaussian.margin).varies
            ):
                continue
            square = t ** (2 * power) if t else ONE
            weights = (square / (1 + square), call("min", ONE, square))
            name = measure.variables.coordinate(v)
            yield name, [Mass(piece.density * weight, piece.latents, measure.region) for weight in weights]


def integrable(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    for name, forms in _integrals(setting):
        if not any(mass.finite or mass.zero for mass in forms):
            raise forms[0].doubt(f"min(1, {name}²) is not shown to be integrable")
    return [["min(1, y_v²) is integrable for every v"]]


def not_integrable(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    for name, forms in _integrals(setting):
        if any(mass.infinite for mass in forms):
            return [[f"the integral of {name}² near the origin is infinite"]]
    raise Rejected("no integral is shown to be infinite")
