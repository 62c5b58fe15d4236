"""The negative logistic model: Λ(every coordinate exceeds its y) = (Σ y^θ)^(−1/θ), for θ > 0."""

from collections.abc import Sequence

from lambdaci.algebra.expr import Expr, add, mul
from lambdaci.algebra.sign_sets import POS
from lambdaci.measures.kinds._family import PowerOfSum
from lambdaci.measures.part import Part, Source


class NegativeLogistic(PowerOfSum):
    convention = "Λ(every coordinate exceeds its y) = (Σ y^θ)^(−1/θ)"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.theta = source.number(source.keys("theta")["theta"], POS, "theta is not positive")

    def density(self, nodes: Sequence[int], sizes: Sequence[Expr]) -> Expr:
        theta, terms = self.theta, [y**self.theta for y in sizes]
        constant = mul(*(1 + j * theta for j in range(1, len(sizes))))
        return constant * mul(*terms) / mul(*sizes) * add(*terms) ** (-1 / theta - len(sizes))


def read(source: Source) -> list[Part]:
    return [NegativeLogistic(source)]
