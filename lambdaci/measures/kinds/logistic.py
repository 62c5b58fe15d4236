"""The logistic model, V = (Σ y^(−1/θ))^θ. At θ = 1 its mass lies on the axes."""

from collections.abc import Sequence

from lambdaci.algebra.expr import Expr, add, mul
from lambdaci.algebra.sign_sets import NONNEG, POS
from lambdaci.measures.kinds._family import PowerOfSum
from lambdaci.measures.part import Part, Source


class Logistic(PowerOfSum):
    convention = "V = (Σ y^(−1/θ))^θ, so that θ = 1 is independence"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        entry, cause = source.keys("theta")["theta"], f"theta is not in (0, 1]; here {self.convention}"
        self.theta = source.number(entry, POS, cause)
        source.require(1 - self.theta, NONNEG, entry, cause)

    def regular(self) -> bool:
        return self.source.region.sign(1 - self.theta) != 0

    def density(self, nodes: Sequence[int], sizes: Sequence[Expr]) -> Expr:
        theta, terms = self.theta, [y ** (-1 / self.theta) for y in sizes]
        constant = mul(*((j - theta) / theta for j in range(1, len(sizes))))
        return constant * mul(*terms) / mul(*sizes) * add(*terms) ** (theta - len(sizes))


def read(source: Source) -> list[Part]:
    return [Logistic(source)]
