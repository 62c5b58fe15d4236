"""Random measures, each with several ways to write it and with the components that the oracles read."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import factorial, prod

import networkx as nx
from soundness import oracles
from soundness.oracles import Atom, Density, Ray, Rung, real

import lambdaci

AWKWARD = ["t", "s1", "pi", "exp", "y_i", "y_j", "s", "B", "E1", "z1", "y2", "y1", "gamma", "not", "u", "inf"]
RADIALS = {
    "T^-2": (lambda t: t**-2, True),
    "T^-3": (lambda t: t**-3, True),
    "1/(1 + T)^2": (lambda t: (1 + t) ** -2, False),
    "1/(T*(1 + T))": (lambda t: 1 / (t * (1 + t)), True),
}
FORMULAS = {
    "p": lambda p: p,
    "1 - p": lambda p: 1 - p,
    "2*p": lambda p: 2 * p,
    "1 + p": lambda p: 1 + p,
    "2 - p": lambda p: 2 - p,
    "1/2 + p": lambda p: Fraction(1, 2) + p,
    "1 - 2*p": lambda p: 1 - 2 * p,
    "(1 + p)/2": lambda p: (1 + p) / 2,
}
NONNEGATIVE, POSITIVE = ("p", "1 - p", "2*p", "1 + p"), ("1 + p", "2 - p", "1/2 + p")


class Drawing:
    """Each kind of part gives its spellings, and its components as a function of how numbers are read."""

    def __init__(self, rng, kinds, parametric=False, size=None, radials=tuple(RADIALS)):
        self.rng, self.parametric, self.radials = rng, parametric, radials
        self.size = size or rng.choice([2, 3, 3, 3, 4, 4])
        self.all = list(range(self.size))
        self.names = [str(v + 1) for v in self.all]
        self.parts = [part for kind in kinds for part in getattr(self, kind)()]
        self.nonzero = self.kept = self.all
        if self.size > 2 and rng.random() < 0.2:
            self.nonzero = self.kept = sorted(rng.sample(self.all, self.size - 1))
        if len(self.kept) > 2 and rng.random() < 0.2:
            self.kept = sorted(rng.sample(self.kept, len(self.kept) - 1))
        self.oracle, self.smeared = cache(self._oracle), "steps" in kinds
        self.reading = oracles.Definition if set(kinds) <= {"atoms", "steps"} else oracles.Oracle

    def _oracle(self, p=None):
        def value(x):
            return FORMULAS[x](p) if x in FORMULAS else Fraction(x)

        components = [each for _, build in self.parts for each in build(value)]
        return self.reading(self.kept, [each for each in components if each.face <= set(self.nonzero)])

    def problem(self, disguised=False):
        """If `disguised`, with other names in another order, moved, and with parts split in two."""
        rng, order, moves = self.rng, self.all.copy(), None
        self.names = rng.sample(AWKWARD, self.size) if disguised else [str(v + 1) for v in self.all]
        parts = [part for spellings, _ in self.parts for part in rng.choice(spellings)]
        if disguised:
            rng.shuffle(order)
            if not any("scale" in part or "power" in part for part in parts) and rng.random() < 0.6:
                moves = [(rng.choice([1, -1, 2, "-1/3"]), rng.choice([1, 1, 2, "1/2"])) for _ in order]
            for part in rng.sample(parts, min(len(parts), rng.randrange(2))):
                parts.remove(part)
                parts += [part | {"weight": f"({part.get('weight', 1)})*{k}/3"} for k in (1, 2)]
            rng.shuffle(parts)
        if moves:
            parts = [
                part | {key: [moves[v][k] for v in part["on"]] for k, key in enumerate(("scale", "power"))}
                for part in parts
            ]
        tables = {"variables": [self.names[v] for v in order], "measure": list(map(self._named, parts))}
        if self.parametric:
            tables["parameters"] = {"p": "[0, 1]"}
        for key, kept, before in (
            ("restrict", self.nonzero, self.all),
            ("marginal", self.kept, self.nonzero),
        ):
            if kept != before:
                tables[key] = [self.names[v] for v in kept]
        return lambdaci.Problem(tables)

    def _named(self, table):
        named = dict(table)
        for key, value in table.items():
            if key == "on":
                named[key] = [self.names[v] for v in value]
            elif key in ("density", "V"):
                named[key] = value.format(*(f"y{name}" if name.isdigit() else name for name in self.names))
            elif key in ("edges", "cliques"):
                named[key] = [
                    self._named(e) if isinstance(e, dict) else [self.names[e[0]], self.names[e[1]], e[2]]
                    for e in value
                ]
        return named

    def text(self, fact):
        kind, *rest = fact
        if kind in ("markov", "minimal", "local", "pairwise"):
            arrow = "->" if rest[1] else "-"
            return f"{kind}({', '.join(self.names[u] + arrow + self.names[v] for u, v in sorted(rest[0]))})"
        sets = ["{" + ",".join(self.names[v] for v in sorted(s)) + "}" for s in rest]
        if kind == "independent":
            return "{} _||_ {} | {}".format(*sets)
        return f"{kind}({'; '.join(sets)})" if sets else kind

    def statements(self):
        triples = oracles.disjoint_sets(self.kept, 3)
        return [("independent", a, b, c) for a, b, c in triples if a and b and min(a) < min(b)]

    def graph(self, kind="markov"):
        directed = kind == "markov" and self.rng.random() < 0.5
        order = self.rng.sample(self.kept, len(self.kept)) if directed else self.kept
        edges = frozenset(pair for pair in combinations(order, 2) if self.rng.random() < 0.6)
        return kind, edges, directed and bool(edges)

    def others(self):
        graphs = map(self.graph, ("markov", "markov", self.rng.choice(["minimal", "local", "pairwise"])))
        face = frozenset(self.face(among=self.kept))
        densities = [] if self.smeared else [("factorises", *self.rng.choice(self.statements())[1:])]
        return [("E0",), ("E1",), ("L4",), ("L5",), ("charged", face), *graphs, *densities]

    def number(self, plain, formulas):
        return self.rng.choice(formulas if self.parametric and self.rng.random() < 0.3 else plain)

    def weight(self):
        return self.number([1, 1, 1, 1, 1, 2, 2, 3, "1/2", 0], NONNEGATIVE)

    def face(self, least=1, most=9, among=None):
        among = among or self.all
        return self.rng.sample(among, self.rng.randint(least, min(most, len(among))))

    def _points(self, states):
        """Few points, or a product with a few changes: so that many statements hold, or nearly."""
        rng = self.rng
        if rng.random() < 0.5:
            points = [tuple(rng.choice(states) for _ in self.all) for _ in range(rng.randint(1, 6))]
        else:
            sides = [rng.sample(sorted(set(states)), rng.randint(1, 2)) for _ in self.all]
            points = [point for point in product(*sides) if rng.random() < 0.93][:8]
            points += [tuple(rng.choice(states) for _ in self.all) for _ in range(rng.randrange(2))]
        even = rng.random() < 0.5 and not self.parametric
        return [(point, 1 if even else self.weight()) for point in points if any(point)]

    def _coordinates(self, point):
        """With formulas that may vanish or coincide, though never all at once."""
        lead = next(v for v, x in enumerate(point) if x)
        formulas = [*NONNEGATIVE, "1 - 2*p"]
        return [
            x if v == lead or self.rng.random() < 0.6 else self.number([x], formulas)
            for v, x in enumerate(point)
        ]

    def vector(self):
        return self.atoms([1, 2])

    def atoms(self, states=None):
        for point, w in self._points(states or self.rng.choice([[0, 1], [0, 1, 2], [0, 0, 1, -1]])):
            at = self._coordinates(point)
            yield (
                [[{"kind": "atom", "on": self.all, "at": at, "weight": w}]],
                lambda value, at=at, w=w: [Atom(dict(enumerate(map(value, at))), value(w))],
            )

    def steps(self):
        """Atoms smeared over disjoint intervals, which changes no statement. They mix with no other kind."""
        shapes = {1: "ind(Y < 1)", 2: "ind(Y > 1)/Y^2", -1: "1/(1 - Y)^2"}
        for point, w in self._points([0, 1, 2, -1]):
            on = [v for v in self.all if point[v]]
            formula = "*".join(shapes[point[v]].replace("Y", f"{{{v}}}") for v in on)
            signs = "".join("+-"[point[v] < 0] for v in on)
            yield (
                [[{"kind": "density", "on": on, "density": formula, "signs": signs, "weight": w}]],
                lambda value, point=point, w=w: [Atom(dict(enumerate(point)), value(w))],
            )

    def ladder(self):
        found = self._points([0, 1, 2])
        table = {"points": [list(point) for point, _ in found], "masses": [w for _, w in found]}
        yield (
            [[{"kind": "ladder", "on": self.all, **table}]],
            lambda value: [Rung(dict(enumerate(point)), value(w)) for point, w in found],
        )

    def rays(self, most=8):
        radials = self.rng.choices(self.radials, k=2) if self.rng.random() < 0.4 else ["T^-2"]
        for point, w in self._points(self.rng.choice([[0, 1], [0, 1, 2], [0, 1, 2, -1]]))[:most]:
            direction, radial = self._coordinates(point), self.rng.choice(radials)
            table = {"kind": "ray", "on": self.all, "weight": w}
            spellings = [[table | {"direction": direction, "radial": radial.replace("T", "t")}]] * 8
            if direction == list(point):
                moved = {"scale": [x or 1 for x in point], "power": [2] * self.size}
                squared = {
                    "direction": [int(x != 0) for x in point],
                    "radial": "2*t*" + radial.replace("T", "(t^2)"),
                }
                spellings.append([table | moved | squared])
                if radial == "T^-2" and min(point) >= 0:
                    terms = ", ".join(f"{x}/{{{v}}}" for v, x in enumerate(point) if x)
                    spellings.append([table | {"kind": "exponent", "V": f"max({terms}, 0)"}])
            yield (
                spellings,
                lambda value, direction=direction, w=w, radial=radial: [
                    Ray(dict(enumerate(map(value, direction))), value(w), *RADIALS[radial])
                ],
            )

    def ray(self):
        return self.rays(most=1)

    def products(self):
        """Finite mixtures of products, on several faces."""
        for point, w in self._points([0, 1, 2])[:4]:
            rates = {v: self.number([x], POSITIVE) for v, x in enumerate(point) if x}
            formula = "*".join(f"({r})/(1 + ({r})*{{{v}}})^2" for v, r in rates.items())
            plain = {
                "density": "*".join(f"(1 + {{{v}}})^-2" for v in rates),
                "scale": [f"1/({r})" for r in rates.values()],
            }
            table = {"kind": "density", "on": list(rates), "weight": w}

            def build(value, rates=rates, w=w):
                r = {v: real(value(x)) for v, x in rates.items()}
                return [
                    Density([*r], value(w), lambda y: prod(r[v] / (1 + r[v] * y[v]) ** 2 for v in y), False)
                ]

            yield [[table | {"density": formula}]] * 3 + [[table | plain]], build

    def power_of_sum(self):
        """(Σ a·y)^(−1 − d), whose marginals are of the same form."""
        on, w = self.face(), self.weight()
        a = {v: self.number([1, 1, 2], POSITIVE) for v in on}
        total, size = " + ".join(f"({x})*{{{v}}}" for v, x in a.items()), len(on)
        constant = "*".join([str(factorial(size)), *(f"({x})" for x in a.values())])
        family = {"kind": "dirichlet", "alpha": [1] * size, "scale": [f"1/({x})" for x in a.values()]}
        forms = [{"kind": "density", "density": f"{constant}/({total})^{size + 1}"}, family]

        def build(value):
            r = {v: real(value(x)) for v, x in a.items()}

            def marginal(y):
                return factorial(len(y)) * prod(r[v] for v in y) / sum(r[v] * y[v] for v in y) ** (len(y) + 1)

            return [Density(on, value(w), marginal)]

        yield [[form | {"on": on, "weight": w}] for form in forms], build

    def logistic(self):
        on, w, theta = self.face(most=3), self.weight(), self.number(["1/2", "1/3", 1], ["(1 + p)/2"])
        v = "(" + " + ".join(f"{{{v}}}^(-1/({theta}))" for v in on) + f")^({theta})"
        forms = [{"kind": "logistic", "theta": theta}, {"kind": "exponent", "V": v}]

        def build(value):
            if value(theta) == 1:
                return [Ray({v: 1}, value(w)) for v in on]
            return [Density(on, value(w), oracles.logistic(value(theta)))]

        yield [[form | {"on": on, "weight": w}] for form in forms], build

    def exponent(self):
        """A sum of logistic terms, in which a maximum may stand for a coordinate."""
        terms, found = [], []
        for _ in range(self.rng.randint(1, 3)):
            axes, theta, w = {}, self.rng.choice(["1/2", "1/3"]), self.weight()
            for v in self.face():
                axes.setdefault(self.rng.randrange(3), {})[v] = self.number([1, 1, 2], POSITIVE)
            maxima = (", ".join(f"({x})/{{{v}}}" for v, x in axis.items()) for axis in axes.values())
            terms.append(f"({w})*({' + '.join(f'max({x})^(1/({theta}))' for x in maxima)})^({theta})")
            found.append((axes, theta, w))

        def build(value):
            for axes, theta, w in found:
                scales = {k: {v: value(x) for v, x in axis.items()} for k, axis in axes.items()}
                yield Density(scales, value(w), oracles.logistic(value(theta)))

        spellings = ([" + ".join(terms)], terms)
        yield [[{"kind": "exponent", "on": self.all, "V": v} for v in each] for each in spellings], build

    def triangle(self):
        """Hüsler–Reiss on three variables; a statement holds where one entry is the sum of the others."""
        on, w = self.rng.sample(self.all, min(3, self.size)), self.weight()
        entries = [1, self.number([1, 2], POSITIVE), self.number([1, 2, 3], ["1 + p", "1/2 + p"])]
        pairs = dict(zip(combinations(on, 2), entries, strict=False))
        gamma = {(u, v): pairs.get((u, v)) or pairs.get((v, u), 0) for u in on for v in on}
        rows = [[gamma[u, v] for v in on] for u in on]
        forms = [{"variogram": rows}, {"edges": [[u, v, x] for (u, v), x in pairs.items()]}]
        yield (
            [[{"kind": "husler-reiss", "on": on, "weight": w} | form] for form in forms],
            lambda value: [
                Density(on, value(w), oracles.husler_reiss({k: value(x) for k, x in gamma.items()}))
            ],
        )

    def husler_reiss(self):
        """Γ is the resistance of a network, whose Laplacian is the precision matrix."""
        on, w = self.face(least=2), self.weight()
        n = len(on)
        pairs = [(self.rng.randrange(j), j) for j in range(1, n)]
        pairs += [pair for pair in combinations(range(n), 2) if self.rng.random() < 0.25]
        theta = [[0] * n for _ in on]
        for (i, j), (k, sign) in product(pairs, ((0, -1), (1, -1), (0, 1), (1, 1))):
            theta[(i, j)[k]][(i, j)[k if sign > 0 else 1 - k]] += sign
        grounded = oracles.mp.matrix([row[1:] for row in theta[1:]])
        trees, inverse = round(oracles.mp.det(grounded)), grounded**-1

        def sigma(i, j):
            return Fraction(round(inverse[i - 1, j - 1] * trees), trees) if i and j else Fraction(0)

        gamma = {
            (on[i], on[j]): sigma(i, i) + sigma(j, j) - 2 * sigma(i, j) for i in range(n) for j in range(n)
        }
        forms = [{"variogram": [[str(gamma[u, v]) for v in on] for u in on]}, {"precision": theta}]
        yield (
            [[{"kind": "husler-reiss", "on": on, "weight": w} | form] for form in forms],
            lambda value: [Density(on, value(w), oracles.husler_reiss(gamma))],
        )

    def forest(self):
        """With Hüsler–Reiss edges, each connected set carries a Hüsler–Reiss density."""
        on, w, rng = self.face(least=max(2, self.size - 1)), self.weight(), self.rng
        edges = [
            {"on": [rng.choice(on[:j]), on[j]], "gamma": rng.choice([1, 2, 4])}
            | {"p": self.number([1, 1, "1/2", "1/3", 0], ["p", "1 - p"])}
            for j in range(1, len(on))
        ]
        tree = nx.Graph((*edge["on"], edge) for edge in edges)
        lengths = nx.all_pairs_dijkstra_path_length(tree, weight="gamma")
        gamma = {(u, v): Fraction(x) for u, row in lengths for v, x in row.items()}
        faces = [sorted(face) for face in oracles.subsets(on)[1:] if nx.is_connected(tree.subgraph(face))]
        factors = [
            [(e["p"], set(e["on"]) <= set(face)) for e in edges if set(e["on"]) & set(face)] for face in faces
        ]
        apart = [
            {
                "kind": "husler-reiss",
                "on": face,
                "variogram": [[str(gamma[u, v]) for v in face] for u in face],
            }
            | {"weight": "*".join([f"({w})", *(f"({p})" if inside else f"(1 - ({p}))" for p, inside in own)])}
            for face, own in zip(faces, factors, strict=True)
        ]

        def build(value):
            for face, own in zip(faces, factors, strict=True):
                mass = value(w) * prod(value(p) if inside else 1 - value(p) for p, inside in own)
                yield Density(face, mass, oracles.husler_reiss(gamma))

        def written(edge):
            (u, v), g = (f"{{{v}}}" for v in edge["on"]), edge["gamma"]
            gauss = f"phi((log({v}/{u}) + {g}/2)/sqrt({g}))"
            return {"on": edge["on"], "p": edge["p"], "density": f"{gauss}/(sqrt({g})*{u}^2*{v})"}

        def clique(edge):
            joint = {"kind": "husler-reiss", "variogram": [[0, edge["gamma"]], [edge["gamma"], 0]]}
            axes = {"kind": "logistic", "theta": 1, "weight": f"1 - ({edge['p']})"}
            return {"on": edge["on"], "parts": [joint | {"weight": edge["p"]}, axes]}

        forms = [{"kind": "forest", "edges": edges}, {"kind": "forest", "edges": list(map(written, edges))}]
        forms.append({"kind": "glued", "cliques": list(map(clique, edges))})
        yield [*([form | {"on": on, "weight": w}] for form in forms), apart], build

    def recursive(self):
        on, w, rng = self.face(least=max(2, self.size - 1)), self.weight(), self.rng
        kind, total, plain, formulas = rng.choice(
            [
                ("max-linear", max, [1, 1, 2, "1/2"], POSITIVE),
                ("linear", sum, [1, 1, -1, 2], ["1 - 2*p", "p"]),
            ]
        )
        weights = {pair: self.number(plain, formulas) for pair in combinations(on, 2) if rng.random() < 0.6}
        radials = [rng.choice(self.radials) for _ in on] if rng.random() < 0.4 else ["T^-2"] * len(on)
        diagonal = [rng.choice([1, 1, 2]) for _ in on]
        table = {"kind": kind, "on": on, "weight": w, "diagonal": diagonal}
        table["edges"] = [[u, v, x] for (u, v), x in weights.items()]
        if set(radials) != {"T^-2"}:
            table["radial"] = [radial.replace("T", "t") for radial in radials]

        def build(value):
            rays = oracles.path_totals(on, {pair: value(x) for pair, x in weights.items()}, total)
            for u, size, radial in zip(on, diagonal, radials, strict=True):
                yield Ray({v: size * x for v, x in rays[u].items()}, value(w), *RADIALS[radial])

        yield [[table]], build
