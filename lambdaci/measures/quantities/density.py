"""`density(y1, y2 = 0)`: the marginal density λ_D on one orthant of a face."""

from lambdaci.errors import BadInput
from lambdaci.measures.measure import Measure
from lambdaci.measures.quantities import Quantity, modified, read_orthant


def evaluate(arguments: str, measure: Measure) -> Quantity:
    if not any(read_orthant(arguments, measure).values()):
        raise BadInput("a marginal density is not defined at the origin; the modified one is 1 there")
    return modified.evaluate(arguments, measure)
