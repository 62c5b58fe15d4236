"""The extremal Dirichlet model: r·G_i/α_i, for r with density r⁻² and independent G_i ~ Gamma(α_i)."""

from collections.abc import Sequence

from lambdaci.algebra.expr import Expr, add, call, mul
from lambdaci.algebra.sign_sets import POS
from lambdaci.measures.kinds._family import PowerOfSum
from lambdaci.measures.part import Part, Source


class Dirichlet(PowerOfSum):
    convention = "the density is a multiple of Π y^(α − 1)·(Σ α·y)^(−1 − Σα)"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        alphas = source.numbers(source.keys("alpha")["alpha"], POS, "alpha is not positive")
        self.alpha = dict(zip(source.on, alphas, strict=True))

    def density(self, nodes: Sequence[int], sizes: Sequence[Expr]) -> Expr:
        pairs = [(self.alpha[i], y) for i, y in zip(nodes, sizes, strict=True)]
        order = add(*(a for a, _ in pairs)) + 1
        own = mul(*(a**a * y ** (a - 1) / call("gamma", a) for a, y in pairs))
        return call("gamma", order) * own * add(*(a * y for a, y in pairs)) ** -order


def read(source: Source) -> list[Part]:
    return [Dirichlet(source)]
