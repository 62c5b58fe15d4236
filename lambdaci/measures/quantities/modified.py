"""`modified(y1, y2 = 0)`: the modified density λ̄_D of (16) on one orthant of a face."""

from lambdaci.measures.densities import modified_density
from lambdaci.measures.measure import Measure
from lambdaci.measures.quantities import Quantity, read_orthant
from lambdaci.measures.variables import subset_of


def evaluate(arguments: str, measure: Measure) -> Quantity:
    orthant = read_orthant(arguments, measure)
    names = {x.name: x * orthant[i] for i, x in measure.sizes(subset_of(orthant)).items()}
    return Quantity(modified_density(measure, orthant), names)
