"""How far the last digits of a typed variogram could move its precision matrix. No verdict rests on this."""

from contextlib import suppress

from flint import arb, arb_mat, ctx

from lambdaci.measures.matrices import BALL_PRECISIONS, Matrix, with_zero_sums
from lambdaci.measures.variograms import Variogram


def _enclosed_precision(variogram: Variogram) -> Matrix:
    with ctx.workprec(BALL_PRECISIONS[0]):
        with suppress(ZeroDivisionError):
            found = with_zero_sums(arb_mat(variogram.covariance).inv().tolist(), arb(0))
            if all(row[i].rel_accuracy_bits() > 60 for i, row in enumerate(found)):
                return found
        return [list(map(arb, row)) for row in variogram.precision]


class Sensitivity:
    """Θ, and a bound on how far it moves while each entry of Γ moves by at most its radius.

    A change 2E of Γ turns Θ into (I − ΘE)⁻¹Θ. So with N = |Θ|·radii/2 the bound is (I − N)⁻¹N|Θ|, provided
    that the spectral radius of N is below 1, which (I − N)⁻¹·1 > 0 shows.
    """

    def __init__(self, variogram: Variogram, radii: Matrix | None) -> None:
        self.theta = _enclosed_precision(variogram)
        self.bound: Matrix | None = None
        if radii:
            size = arb_mat([[x.abs_upper() for x in row] for row in self.theta])
            step = size * arb_mat(radii) / 2
            with suppress(ZeroDivisionError):
                series = (1 - step).inv()
                if all(sum(row) > 0 for row in series.tolist()):
                    self.bound = (series * step * size).tolist()

    def certain(self, i: int, j: int) -> bool:
        """Whether Θ_ij ≠ 0 for every matrix that rounds to this one."""
        return self.bound is not None and bool(abs(self.theta[i][j]) > self.bound[i][j])

    def correlation(self, i: int, j: int) -> float:
        """The partial correlation of log y_i and log y_j given all the others, for display."""
        return float(-self.theta[i][j] / (self.theta[i][i] * self.theta[j][j]).sqrt())
