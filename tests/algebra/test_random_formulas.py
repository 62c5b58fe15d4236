"""Normal forms, signs, regions and cells of random formulas, against their values at random points."""

from fractions import Fraction
from math import prod

import pytest
from algebra.oracle import (
    NAMES,
    close,
    defined,
    exact,
    formula,
    generic,
    parameters,
    point,
    read,
    real,
    run,
    sign,
    some_names,
    value,
    values,
)
from flint import arb, ctx
from mpmath import mp

from lambdaci.algebra.cells import cells, nonzero, shown, switches
from lambdaci.algebra.derivative import derivative
from lambdaci.algebra.enclosure import enclose
from lambdaci.algebra.expr import num
from lambdaci.algebra.lattice import maxima
from lambdaci.algebra.local import somewhere
from lambdaci.algebra.normal import expand, normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, NONNEG, NONPOS, NONZERO, POS, ZERO_SIGN
from lambdaci.algebra.signs import signs
from lambdaci.algebra.traversal import substitute

MASKS = (NEG, ZERO_SIGN, POS, NONNEG, NONPOS, NONZERO)
WITH_GAMMA = ("exp", "log", "sqrt", "abs", "max", "min", "ind", "sign", "Phi", "gamma", "exp", "log", "abs")


def anywhere(random):
    return parameters(random) | generic(random)


def normal_form_has_the_same_value(random):
    text = formula(random, some_names(random), random.randint(2, 4), WITH_GAMMA)
    e, found = read(text), values(text, random, 6)
    for form in (e, normal(e), expand(e)):
        for at, v in found:
            assert close(value(str(form), at, bound=None), v), (text, form, at)
    return found


def printing_is_read_back(random):
    text = formula(random, some_names(random), 3, WITH_GAMMA)
    form, found = normal(read(text)), values(text, random, 3)
    for at, v in found:
        assert close(value(str(read(str(form))), at, bound=None), v), (text, form, at)
    return found


def substitution_commutes_with_values(random):
    text = formula(random, some_names(random), 3)
    form, found = normal(read(text)), values(text, random, 3)
    for at, v in found:
        chosen = {NAMES[name]: num(exact(at[name])) for name in random.sample(sorted(at), 6)}
        assert close(value(str(normal(substitute(form, chosen))), at, bound=None), v), (text, at)
    return found


def signs_hold_all_values(random):
    text = formula(random, some_names(random), random.randint(2, 4), WITH_GAMMA)
    e, found = read(text), values(text, random, 12)
    for at, v in found:
        assert sign(v) & signs(e) & signs(normal(e)), (text, at)
    return found


def enclosures_hold_all_values(random):
    text = formula(random, some_names(random), 3, WITH_GAMMA)
    e, found = read(text), values(text, random, 4)
    for at, v in found:
        radius = random.choice([0, 1e-9, 0.1, 2])
        with ctx.workprec(64):
            box = {NAMES[name]: arb(exact(w)) + arb(radius / 2, radius) for name, w in at.items()}
            ball = enclose(e, box)
        with ctx.workprec(300):
            near = arb(mp.nstr(v, 80)) + arb(0, 1e-50)
            assert not ball.is_finite() or ball.overlaps(near), (text, at, radius)
    return found


def derivatives_match_differences(random):
    text = formula(random, some_names(random), 3, ("exp", "log", "sqrt", "abs", "Phi"))
    slope, found = derivative(defined(text), NAMES["x"]), values(text, random, 2, anywhere)
    for at, v in found:
        moved = value(text, at | {"x": at["x"] + Fraction(1, 10**30)})
        if (claimed := value(str(slope), at, bound=None)) is not None and moved is not None:
            assert close(claimed, (moved - v) * 10**30, 1e-9), (text, at)
    return found


def regions_keep_their_points(random):
    """The facts are chosen to hold at a point, so each formula's sign there must stay possible."""
    names = some_names(random)
    functions = random.choice([("sqrt",), ("log", "exp"), ("abs", "max", "min", "ind", "sqrt", "log")])
    atoms = [*names, *(formula(random, names, 1, functions) for _ in range(2))]
    texts = [
        f"{formula(random, atoms, 1 + i % 2, functions)} - {formula(random, atoms, 1)}" for i in range(6)
    ]
    texts += [f"({random.choice(texts)}) {operator} ({random.choice(texts)})" for operator in "+-*"]
    found = values(" + ".join(texts[:3]), random, 2)
    for at, _ in found:
        seen = [(text, sign(v)) for text in texts if (v := value(text, at)) is not None]
        facts = [(text, random.choice([m for m in MASKS if m & s] + [s] * 2)) for text, s in seen[:3]]
        region = Region((read(text), mask) for text, mask in facts)
        assert not region.empty(), (facts, at)
        for text, s in seen:
            assert region.signs(read(text)) & s, (facts, text, at)
    return found


def what_is_shown_holds_almost_everywhere(random):
    text = formula(random, some_names(random), random.randint(2, 4))
    e, found = defined(text), values(text, random, 12, anywhere)
    seen = {sign(v) for _, v in found}
    assert ZERO_SIGN not in seen or not nonzero(e, Region()), text
    for mask in MASKS:
        assert all(s & mask for s in seen) or not shown(e, mask, Region()), (text, mask)
    return found


def cells_cover_almost_everything(random):
    text = formula(random, some_names(random), 3, ("abs", "max", "min", "ind", "sign", "sqrt"))
    pieces = list(cells(defined(text), Region(), lambda form, _: switches(form)))
    found = values(text, random, 6, anywhere)
    for at, v in found:
        there = [
            value(str(form), at, bound=None)
            for cell, form in pieces
            if all((w := value(str(e), at, bound=None)) is not None and sign(w) & s for e, s in cell.facts)
        ]
        assert all(close(w, v) for w in there) and (there or not v), (text, at)
    return found


def a_sign_found_somewhere_is_there(random):
    text = formula(random, some_names(random), 3)
    e, wanted = defined(text), random.choice([POS, NEG, NONZERO])
    if (place := somewhere(e, wanted, Region(), tries=4)) is None:
        return False
    for _ in range(6):
        at = anywhere(random)
        with mp.workdps(90):
            nudge = {name: 1 + real(at[name]) / 10**25 for name in "xyz"}
            at |= {x.name: value(str(v), at, bound=None) * nudge[x.name] for x, v in place.items()}
        v = value(text, at, bound=1e40)
        assert v is None or sign(v) & wanted, (text, wanted, place, at)
    return True


def polynomials_keep_their_zeros(random):
    """Sums of squares that vanish at a point, perhaps at a closed end, and slight changes of them."""
    names, at = some_names(random), point(random)
    squares = [
        f"{random.choice([*names, '1'])}^2*({text} - ({v}))^2"
        for some in (random.choices(names, k=random.randint(1, 2)) for _ in range(2))
        for text, v in [("*".join(some), prod(at[name] for name in some))]
    ]
    squares += [f"({name} - ({at[name]}))^2" for name in random.sample(names, random.randint(1, len(names)))]
    text = " + ".join(random.sample(squares, 2)) + random.choice(["", "", " - 1/10^7", " + 1/10^7"])
    found = [(at, value(text, at, bound=None)), *values(text, random, 4)]
    assert all(sign(v) & signs(read(text)) for _, v in found), (text, at)
    return True


def lattices_have_the_same_value(random):
    def tree(depth):
        if not depth:
            return f"{random.choice(['1', '2', 'a'])}/{random.choice('xyz')}^{random.choice('12b')}"
        return f"{random.choice(['max', 'min'])}({tree(depth - 1)}, {tree(0)})^{random.choice('112a')}"

    text = f"{tree(2)} + p*abs({tree(1)} - {tree(0)})"
    terms = [
        f"({c})*max(0, 0, {', '.join(f'({s})/{y}^({k})' for s, y, k in powers)})"
        for powers, c in maxima(read(text), Region()).items()
    ]
    found = values(text, random, 3)
    assert all(close(value(" + ".join(terms), at, bound=None), v) for at, v in found), text
    return found


@pytest.mark.parametrize(
    ("check", "count"),
    [
        (normal_form_has_the_same_value, 400),
        (printing_is_read_back, 200),
        (substitution_commutes_with_values, 200),
        (signs_hold_all_values, 400),
        (enclosures_hold_all_values, 300),
        (derivatives_match_differences, 200),
        (regions_keep_their_points, 100),
        (what_is_shown_holds_almost_everywhere, 300),
        (polynomials_keep_their_zeros, 100),
        (lattices_have_the_same_value, 60),
        (cells_cover_almost_everything, 200),
        (a_sign_found_somewhere_is_there, 200),
    ],
)
def test_random_formulas(check, count):
    run(check, count)
