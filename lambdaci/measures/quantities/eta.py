"""`eta(1, 2)`: the residual tail dependence coefficient (34), where Proposition 8.11 gives it."""

from lambdaci.algebra.expr import mul
from lambdaci.errors import Undecided
from lambdaci.measures.measure import Measure
from lambdaci.measures.quantities import Quantity
from lambdaci.measures.quantities.chi import log_gaussian_path, read_pair


def evaluate(arguments: str, measure: Measure) -> Quantity:
    rhos = log_gaussian_path(measure, *read_pair(arguments, measure))
    if not 0 < len(rhos) <= 2:
        raise Undecided("η is known only across one or two log-Gaussian edges, by Proposition 8.11")
    return Quantity((1 + mul(*rhos)) / 2)
