"""`V(y1, y2)`: the exponent function of a marginal, Λ(some coordinate exceeds its y)."""

from collections.abc import Mapping

from lambdaci.algebra.expr import Expr, add, call, mul
from lambdaci.errors import BadInput
from lambdaci.measures.closed_forms import exponent_function
from lambdaci.measures.measure import Measure
from lambdaci.measures.quantities import Quantity, read_orthant
from lambdaci.measures.quantities.mass import by_tails, mass_of
from lambdaci.measures.variables import subset_of


def evaluate(arguments: str, measure: Measure) -> Quantity:
    orthant = read_orthant(arguments, measure)
    if set(orthant.values()) != {1}:
        raise BadInput("the arguments of V are positive coordinates, as in V(y1, y2)")
    sizes = measure.sizes(keep := subset_of(orthant))

    def exceeds(point: Mapping[int, Expr]) -> Expr:
        """By the first coordinate that does."""
        below = [call("atleast", y - point[i]) for i, y in sizes.items()]
        return add(*(mul(call("above", point[i] - y), *below[:n]) for n, (i, y) in enumerate(sizes.items())))

    total = mass_of(measure, keep, exceeds, lambda part: exponent_function(part, sizes))
    if total and total.binders:
        total = by_tails(measure, {}, sizes) or total
    return Quantity(total, {y.name: y for y in sizes.values()})
