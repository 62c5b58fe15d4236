"""Formulas to and from SymPy. Nothing here is evaluated as Python, and every number stays exact."""

from __future__ import annotations

import math
import numbers
from collections.abc import Collection
from decimal import Decimal
from typing import Any

from flint import fmpq, fmpz

from lambdaci import typeset
from lambdaci.algebra.expr import PI, Add, Apply, Call, E, Expr, Integral, Num, Symbol, split
from lambdaci.algebra.printing import sides
from lambdaci.algebra.sign_sets import NONNEG, POS
from lambdaci.errors import BadInput, quoted

_FUNCTIONS = {"exp": "exp", "log": "log", "Abs": "abs", "sign": "sign", "gamma": "gamma"}
_FUNCTIONS |= {"Max": "max", "Min": "min"}
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def latex(e: Expr | str) -> str:
    """LaTeX, for math mode with amsmath, of a formula or of its text."""
    return typeset.formula(str(e), typeset.LATEX)


def mathml(e: Expr | str) -> str:
    return f"<math>{typeset.formula(str(e), typeset.MATHML)}</math>"


def to_sympy(e: Expr) -> Any:
    """Symbols are `positive`, `nonnegative` or `real`, as their range allows; coordinates are positive."""
    import sympy

    done: dict[Expr, Any] = {PI: sympy.pi, E: sympy.E}
    # A parameter may have the name of a variable of integration.
    taken = {x.name for x in e.free}

    def visit(node: Expr) -> Any:
        if node not in done:
            done[node] = convert(node)
        return done[node]

    def convert(node: Expr) -> Any:
        if isinstance(node, Num):
            return sympy.Rational(int(node.value.p), int(node.value.q))
        if isinstance(node, Symbol):
            known = {POS: "positive", NONNEG: "nonnegative"}.get(node.signs, "real")
            name = node.name
            while node.binders and name in taken:
                name += "_"
            return sympy.Symbol(name, **{known: True})
        if isinstance(node, Add):
            return sympy.Add(*map(visit, node.terms))
        if isinstance(node, Apply):
            return sympy.Function(node.function.name, positive=True)(*map(visit, node.args))
        if isinstance(node, Integral):
            return sympy.Integral(visit(node.body), (visit(node.variable), 0, sympy.oo))
        if not isinstance(node, Call):
            coefficient, factors = split(node)
            powers = (visit(base) ** visit(exponent) for base, exponent in factors)
            return sympy.Mul(sympy.Rational(int(coefficient.p), int(coefficient.q)), *powers)
        if node.name in ("above", "atleast"):
            test = (sympy.Gt if node.name == "above" else sympy.Ge)(*map(visit, sides(node.args[0])))
            return sympy.Piecewise((1, test), (0, True))
        args = [visit(arg) for arg in node.args]
        if node.name == "Phi":
            return (1 + sympy.erf(args[0] / sympy.sqrt(2))) / 2
        return getattr(sympy, next(key for key, ours in _FUNCTIONS.items() if ours == node.name))(*args)

    return visit(e)


def formula_text(value: Any, declared: Collection[str] = ()) -> str:
    """A SymPy expression or a number, in the syntax of problem files. `declared` names hide built-in ones.

    A float stands for its shortest decimal, so 0.1 is 1/10.

    >>> formula_text(0.1)
    '0.1'
    """
    if isinstance(value, str | Expr | fmpq | fmpz):
        return str(value)
    if hasattr(value, "free_symbols") and hasattr(value, "args"):
        try:
            return _Writer(declared).text(value)
        except RecursionError:
            raise BadInput("the formula is nested too deeply") from None
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return str(fmpq(int(value.numerator), int(value.denominator)))
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        if not (value.is_finite() if isinstance(value, Decimal) else math.isfinite(value)):
            raise BadInput(f"{value} is not a finite number")
        return str(value)
    raise BadInput(f"expected a number, a formula or a SymPy expression, found {quoted(value)}")


class _Writer:
    def __init__(self, declared: Collection[str]) -> None:
        self.declared = declared

    def text(self, e: Any, at_least: int = _SUM) -> str:
        shown, binding = self._written(e)
        return shown if binding >= at_least else f"({shown})"

    def _written(self, e: Any) -> tuple[str, int]:
        import sympy

        if e.is_Rational or e.is_Float:
            double = e.is_Float and e._prec <= 53 and sympy.Float(float(e)) == e
            shown = str(fmpq(e.p, e.q)) if e.is_Rational else repr(float(e)) if double else str(e)
            return shown, _SUM if e < 0 else _PRODUCT if "/" in shown else _ATOM
        if e.is_Symbol:
            if not e.name.isidentifier():
                raise BadInput(f"the symbol {quoted(e.name)} is not a name: use letters, digits and _")
            return e.name, _ATOM
        if e is sympy.pi or e is sympy.E:
            return "exp(1)" if e is sympy.E else "π" if "pi" in self.declared else "pi", _ATOM
        if e.is_Add:
            first, *rest = (self.text(term) for term in e.as_ordered_terms())
            return first + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in rest), _SUM
        if e.is_Mul or (e.is_Pow and e.exp.is_Rational and e.exp < 0):
            return self._product(e)
        if e.is_Pow and e.exp is sympy.S.Half:
            return f"sqrt({self.text(e.base)})", _ATOM
        if e.is_Pow:
            return f"{self.text(e.base, _ATOM)}^{self.text(e.exp, _ATOM)}", _POWER
        if e.is_Relational:
            return f"{self.text(e.lhs)} {e.rel_op} {self.text(e.rhs)}", _SUM
        if isinstance(e, sympy.Piecewise):
            return self._cases(e), _SUM
        if isinstance(e, sympy.Heaviside):
            return self._written(e.rewrite(sympy.Piecewise))
        if isinstance(e, sympy.erf | sympy.erfc):
            tail = f"2*Phi({self.text(-sympy.sqrt(2) * e.args[0])})"
            return (tail, _PRODUCT) if isinstance(e, sympy.erfc) else (f"1 - {tail}", _SUM)
        if isinstance(e, sympy.Integral) and all(limit[1:] == (0, sympy.oo) for limit in e.limits):
            shown = self.text(e.function)
            for limit in e.limits:
                shown = f"integral({shown}, {self.text(limit[0])})"
            return shown, _ATOM
        called = type(e).__name__
        if called.isidentifier() and (
            called in _FUNCTIONS or isinstance(e, sympy.core.function.AppliedUndef)
        ):
            return f"{_FUNCTIONS.get(called, called)}({', '.join(map(self.text, e.args))})", _ATOM
        raise BadInput(f"a formula cannot contain {quoted(e)}")

    def _product(self, e: Any) -> tuple[str, int]:
        coefficient, rest = e.as_coeff_Mul(rational=True)
        above = [str(fmpz(abs(coefficient.p)))] * (abs(coefficient.p) != 1)
        below = [str(fmpz(coefficient.q))] * (coefficient.q != 1)
        for factor in rest.as_ordered_factors():
            if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                below.append(self.text(factor.base**-factor.exp, _POWER))
            else:
                above.append(self.text(factor, _POWER))
        shown = "*".join(above) or "1"
        if below:
            shown += f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
        return (f"-{shown}", _SUM) if coefficient < 0 else (shown, _PRODUCT)

    def _cases(self, e: Any) -> str:
        terms: list[str] = []
        earlier: list[str] = []
        for value, test in e.args:
            own = [] if test.is_Atom else [self._indicator(test)]
            if value != 0:
                terms.append("*".join([*earlier, *own, *[self.text(value, _POWER)] * (value != 1)]) or "1")
            earlier += [f"(1 - {indicator})" for indicator in own]
        return " + ".join(terms) or "0"

    def _indicator(self, test: Any) -> str:
        import sympy

        if isinstance(test, sympy.And):
            return "*".join(map(self._indicator, test.args))
        if isinstance(test, sympy.Or):
            return f"(1 - {'*'.join(f'(1 - {self._indicator(arg)})' for arg in test.args)})"
        if isinstance(test, sympy.Eq | sympy.Ne):
            equal = f"ind(abs({self.text(test.lhs - test.rhs)}) <= 0)"
            return equal if isinstance(test, sympy.Eq) else f"(1 - {equal})"
        return f"ind({self.text(test)})"
