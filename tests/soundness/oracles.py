"""What is true of a measure, worked out with no code from lambdaci. Variables are 0, 1, 2, …."""

from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, product
from math import prod

import mpmath
import networkx as nx

mp = mpmath.mp.clone()
mp.dps = 45
TINY = mp.mpf(10) ** -22


def real(x):
    return mp.mpf(x.numerator) / x.denominator


def samples(v):
    """Two sizes in general position."""
    return Fraction(613 + 97 * v * v, 1009), Fraction(1811 + 331 * v, 1013)


def subsets(whole):
    return [frozenset(s) for k in range(len(whole) + 1) for s in combinations(sorted(whole), k)]


def disjoint_sets(whole, count):
    for labels in product(range(count + 1), repeat=len(whole)):
        yield tuple(
            frozenset(v for v, label in zip(sorted(whole), labels, strict=True) if label == k)
            for k in range(count)
        )


def rank_one(table):
    if not table:
        return True
    (r, c), pivot = next(iter(table.items()))
    for row, column in product({row for row, _ in table}, {column for _, column in table}):
        left, right = table.get((row, column), 0) * pivot, table.get((row, c), 0) * table.get((r, column), 0)
        if left != right and abs(left - right) > (left + right) * TINY:
            return False
    return True


def tabulate(sites, a, b, c):
    """For each value of y_C, the masses by the values of y_A and y_B."""
    tables = {}
    for point, mass in sites:
        row, column, given = (frozenset(item for item in point.items() if item[0] in s) for s in (a, b, c))
        table = tables.setdefault(given, {})
        table[row, column] = table.get((row, column), 0) + mass
    return tables


class Atom:
    infinite = False

    def __init__(self, point, mass):
        self.point, self.mass = {v: x for v, x in point.items() if x}, mass
        self.face = frozenset(self.point)

    def sites(self, keep, given):
        yield {v: self.point[v] for v in self.face & keep}, real(self.mass)


class Rung(Atom):
    """A point of a ladder. Four scales show all that infinitely many do."""

    infinite = True

    def sites(self, keep, given):
        for n in range(4):
            yield {v: (2 - Fraction(1, self.point[v])) / 2**n for v in self.face & keep}, real(self.mass)


class Density:
    """`marginal` gives the density of any marginal of some sizes z_k, and y_v = axes[k][v]·z_k.

    If `axes` is a list of variables, each is an axis of its own.
    """

    def __init__(self, axes, mass, marginal, infinite=True):
        self.axes = axes if isinstance(axes, dict) else {v: {v: 1} for v in axes}
        self.face = frozenset(v for axis in self.axes.values() for v in axis)
        self.mass, self.infinite = mass, infinite
        self.at = cache(lambda sizes: marginal({k: real(z) for k, z in sizes}))

    def sites(self, keep, given):
        """The density is taken in the first coordinate on each axis, which is one of `given` if it can be."""
        leads = {k: min(given & set(x) or keep & set(x)) for k, x in self.axes.items() if keep & set(x)}
        units = {k: Fraction(abs(self.axes[k][v])) for k, v in leads.items()}
        for sizes in product(*map(samples, leads.values())):
            z = {k: size / units[k] for k, size in zip(leads, sizes, strict=True)}
            point = {v: (leads[k], x * z[k]) for k in z for v, x in self.axes[k].items() if v in keep}
            yield point, real(self.mass / prod(units.values())) * self.at(tuple(z.items()))


class Ray(Density):
    def __init__(self, direction, mass, radial=lambda t: t**-2, infinite=True):
        super().__init__(
            {0: {v: x for v, x in direction.items() if x}}, mass, lambda z: radial(z[0]), infinite
        )


def logistic(theta):
    """By differentiating the exponent function numerically."""

    def exponent(*y):
        return sum(x ** (-1 / real(theta)) for x in y) ** real(theta)

    return lambda y: -mp.diff(exponent, list(y.values()), [1] * len(y))


def husler_reiss(gamma):
    def marginal(y):
        k, *rest = y
        if not rest:
            return y[k] ** -2
        sigma = mp.matrix([[real(gamma[i, k] + gamma[j, k] - gamma[i, j]) / 2 for j in rest] for i in rest])
        z = mp.matrix([mp.log(y[i] / y[k]) + real(gamma[i, k]) / 2 for i in rest])
        scale = mp.sqrt((2 * mp.pi) ** len(rest) * mp.det(sigma)) * y[k] * prod(y.values())
        return mp.exp(-(z.T * mp.lu_solve(sigma, z))[0] / 2) / scale

    return marginal


class Oracle:
    """Facts are tuples: ("independent", A, B, C), ("markov", graph), ("charged", face), ("E1",) and so on."""

    def __init__(self, variables, components):
        self.variables = frozenset(variables)
        self.components = [each for each in components if each.mass and each.face & self.variables]
        self.faces = [(each.face & self.variables, each.infinite) for each in self.components]
        self.holds = cache(lambda fact: getattr(self, fact[0])(*fact[1:]))
        self._tables = cache(self._tables)

    def _tables(self, a, b, c):
        keep = a | b | c
        sites = (site for each in self.components if each.face & keep for site in each.sites(keep, c))
        return tabulate(sites, a, b, c)

    def kernel(self, a, b, c):
        return all(rank_one(table) for given, table in self._tables(a, b, c).items() if given)

    def restricted(self, a, b, c):
        table = self._tables(a, b, c).get(frozenset(), {})
        views = ({cell: x for cell, x in table.items() if v in dict(cell[0] | cell[1])} for v in a | b)
        return all(map(rank_one, views))

    def independent(self, a, b, c):
        return self.restricted(a, b, c) and self.kernel(a, b, c)

    def factorises(self, a, b, c):
        """(17), which needs a density."""
        if any(not isinstance(x, tuple) or x[0] != v for point in self._density(a | b | c) for v, x in point):
            return False
        whole, *_ = sides = [(self._density(s), s) for s in (a | b | c, c, a | c, b | c)]
        values = [{None} | {dict(point).get(v) for point in whole[0]} for v in whole[1]]
        for choice in product(*values):
            point = {v: x for v, x in zip(whole[1], choice, strict=True) if x}
            if c & set(point) or not a & set(point) or not b & set(point):
                w, g, x, y = (
                    table.get(frozenset(i for i in point.items() if i[0] in s), 0) for table, s in sides
                )
                if abs(w * g - x * y) > w * g * TINY:
                    return False
        return True

    def _density(self, keep):
        table = self._tables(keep, frozenset(), frozenset()).get(frozenset(), {})
        return {frozenset(): 1} | {point: x for (point, _), x in table.items()}

    def null(self, a, b, c):
        return not any(face & a and face & b and not face & c for face, _ in self.faces)

    def charged(self, wanted):
        return any(face == wanted for face, _ in self.faces)

    def _explodes(self, within):
        masses = ([infinite for face, infinite in self.faces if d in face and face <= within] for d in within)
        return all(not found or any(found) for found in masses)

    def E0(self):
        return self._explodes(self.variables)

    def E1(self):
        return all(map(self._explodes, subsets(self.variables)))

    def _ci(self, a, b, c):
        return not a or not b or self.holds(("independent", a, b, c))

    def L4(self):
        return all(
            self._ci(a, b | d, c)
            for a, b, c, d in disjoint_sets(self.variables, 4)
            if self._ci(a, b, c) and self._ci(a, d, b | c)
        )

    def L5(self):
        return all(
            self._ci(a, b | c, d)
            for a, b, c, d in disjoint_sets(self.variables, 4)
            if self._ci(a, b, c | d) and self._ci(a, c, b | d)
        )

    def markov(self, edges, directed):
        graph = (nx.DiGraph if directed else nx.Graph)(list(edges))
        graph.add_nodes_from(self.variables)

        def separated(a, b, c):
            if directed:
                return nx.is_d_separator(graph, set(a), set(b), set(c))
            return not any(k & a and k & b for k in nx.connected_components(graph.subgraph(set(graph) - c)))

        return all(self._ci(*sets) or not separated(*sets) for sets in disjoint_sets(self.variables, 3))

    def minimal(self, edges, directed):
        return self.markov(edges, False) and not any(self.markov(edges - {edge}, False) for edge in edges)

    def pairwise(self, edges, directed):
        pairs = (frozenset(pair) for pair in combinations(sorted(self.variables), 2) if pair not in edges)
        return all(self._ci(pair - {max(pair)}, pair - {min(pair)}, self.variables - pair) for pair in pairs)

    def local(self, edges, directed):
        near = {v: frozenset(u for edge in edges if v in edge for u in edge) - {v} for v in self.variables}
        return all(self._ci(frozenset({v}), self.variables - near[v] - {v}, near[v]) for v in near)


class Definition(Oracle):
    """Definition 3.1 to the letter, for atoms: ordinary independence on every product set that avoids 0."""

    def independent(self, a, b, c):
        keep = a | b | c
        atoms = [each for each in self.components if each.face & keep]
        # A product set matters only through the atoms in it, and whether some side leaves out 0.
        tests = {(frozenset(atoms), False)}
        for v in keep:
            sides = subsets({each.point.get(v, 0) for each in atoms})
            tests = {
                (frozenset(each for each in inside if each.point.get(v, 0) in side), away or 0 not in side)
                for inside, away in tests
                for side in sides
            }
        return all(
            _ordinary(table)
            for inside, away in tests
            if away and len(inside) > 1
            for table in tabulate(((each.point, each.mass) for each in inside), a, b, c).values()
        )


def _ordinary(table):
    rows, columns = {}, {}
    for (row, column), mass in table.items():
        rows[row], columns[column] = rows.get(row, 0) + mass, columns.get(column, 0) + mass
    total = sum(table.values())
    return all(table.get((r, c), 0) * total == rows[r] * columns[c] for r in rows for c in columns)


def path_totals(nodes, weights, total):
    """For each node, the total over all paths from it to each node."""
    graph = nx.DiGraph(list(weights))
    graph.add_nodes_from(nodes)

    def between(u, v):
        paths = nx.all_simple_paths(graph, u, v)
        return total([prod(weights[edge] for edge in pairwise(path)) for path in paths] or [0])

    return {u: {v: 1 if u == v else between(u, v) for v in nodes} for u in nodes}
