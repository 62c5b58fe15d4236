"""Example 2.1: V = −log Φ_ρ(log y1, log y2). At ρ = 0 it lies on the axes, and at 1 on the diagonal."""

from collections.abc import Iterable, Sequence

from lambdaci.algebra.expr import HALF, ONE, Expr, call, coordinate, log, phi
from lambdaci.algebra.sign_sets import NONNEG
from lambdaci.algebra.traversal import integral
from lambdaci.measures.kinds._family import Family
from lambdaci.measures.part import Part, Source, T
from lambdaci.measures.pieces import Piece


class LogGaussian(Family):
    margin = phi(log(T)) / (T * call("Phi", log(T)))
    convention = "V = −log Φ_ρ(log y1, log y2)"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        entry = source.keys("rho")["rho"]
        if len(source.on) != 2:
            source.entry.fail("this family is bivariate; join pairs of variables in a forest")
        self.rho = source.number(entry, NONNEG, "rho is not in [0, 1]")
        source.require(1 - self.rho, NONNEG, entry, "rho is not in [0, 1]")

    def regular(self) -> bool:
        return all(map(self.source.region.sign, (self.rho, 1 - self.rho)))

    def singular(self, nodes: Sequence[int]) -> Iterable[Piece]:
        if self.source.region.sign(self.rho):
            return [self.source.ray(dict.fromkeys(nodes, ONE), self.margin)]
        return super().singular(nodes)

    def _slope(self, a: Expr, b: Expr) -> Expr:
        """∂Φ_ρ(a, b)/∂a."""
        return phi(a) * call("Phi", (b - self.rho * a) / (1 - self.rho**2) ** HALF)

    def _joint(self, a: Expr, b: Expr) -> Expr:
        spread = (1 - self.rho**2) ** HALF
        return phi(a) * phi((b - self.rho * a) / spread) / spread

    def distribution(self, x: Expr, y: Expr) -> Expr:
        """Φ_ρ(log x, log y), in a form that quadrature can enclose."""
        s, t = coordinate("first below"), coordinate("second below")
        below = call("above", x - s) * call("above", y - t)
        return integral(integral(below * self._joint(log(s), log(t)) / (s * t), t), s)

    def density(self, nodes: Sequence[int], sizes: Sequence[Expr]) -> Expr:
        x, y = sizes
        a, b, below = log(x), log(y), self.distribution(x, y)
        return (self._joint(a, b) / below - self._slope(a, b) * self._slope(b, a) / below**2) / (x * y)


def read(source: Source) -> list[Part]:
    return [LogGaussian(source)]
