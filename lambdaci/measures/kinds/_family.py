"""What the parametric families share: a positive density on one orthant, with marginals of the same kind."""

from collections.abc import Iterable, Iterator, Sequence

from lambdaci.algebra.expr import ONE, Expr
from lambdaci.measures.part import Part, T
from lambdaci.measures.pieces import Piece
from lambdaci.measures.variables import members


class Family(Part):
    margin = T**-2
    """The density of every single coordinate; it has (B) and infinite mass."""
    convention = ""

    def density(self, nodes: Sequence[int], sizes: Sequence[Expr]) -> Expr:
        """The density of the marginal on two or more variables, at these sizes. It is positive."""
        raise NotImplementedError

    def regular(self) -> bool:
        """Whether there is such a density; if not, `singular` has the pieces. May ask for cases."""
        return True

    def singular(self, nodes: Sequence[int]) -> Iterable[Piece]:
        return (self.source.ray({i: ONE}, self.margin) for i in nodes)

    def own_pieces(self, keep: int) -> Iterable[Piece]:
        nodes, source = list(members(keep & self.on)), self.source
        if len(nodes) < 2:
            return [source.ray({i: ONE}, self.margin) for i in nodes]
        if not self.regular():
            return self.singular(nodes)
        return [source.density(nodes, self.density(nodes, [source.size(i) for i in nodes]))]

    def reaching(self, meeting: Sequence[int], missing: int) -> Iterator[Piece]:
        if not self.regular():
            yield from super().reaching(meeting, missing)
        elif not self.on & missing and all(self.on & subset for subset in meeting):
            diagonal = self.source.ray(dict.fromkeys(self.source.on, ONE), self.margin)
            yield diagonal.weighted(self.source.weight)

    def confirm_bounded(self) -> None:
        """Every margin has (B)."""

    def explosive(self) -> bool:
        """The charged faces are disjoint, so each has the mass of a margin."""
        return True


class PowerOfSum(Family):
    """Each marginal density is Π f_i(y_i)·(Σ g_i(y_i))^−r, with r > 0 and every g_i strictly monotone."""
