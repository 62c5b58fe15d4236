import json
import random
from decimal import Decimal
from fractions import Fraction
from itertools import permutations

import networkx as nx
import numpy as np
import pytest

import lambdaci
from lambdaci import BadInput
from lambdaci.api.estimation import estimate
from lambdaci.api.maxlinear import RecursiveModel
from lambdaci.api.tropical import kleene_star
from lambdaci.cli import main
from lambdaci.maxlinear import decimals, estimation

DIAMOND = {(1, 2): 0.8, (1, 3): 0.6, (2, 4): 0.9, (3, 4): 0.5, (1, 4): 0.3, (4, 5): 1, (3, 5): 0.7}


def saved(tmp_path, text):
    (tmp_path / "data.csv").write_text(text)
    return tmp_path / "data.csv"


def exact_ratios(rows):
    columns = range(len(rows[0]))
    return [[min(Fraction(row[j]) / Fraction(row[i]) for row in rows) for j in columns] for i in columns]


def test_the_quick_reader_agrees_with_decimal():
    rng = random.Random(0)
    cells = ["".join(rng.choices("0123456789" * 2 + ".e-+E x", k=rng.randint(0, 8))) for _ in range(20_000)]
    cells += [f"{'0' * rng.randint(0, 5)}{rng.getrandbits(rng.randint(55, 80))}e-3" for _ in range(2000)]
    cells += ["18446744073709551616", "9999999999999999999", "10000000000000000000", "é", "1\n2"]
    found = decimals.parse(cells)
    column = decimals.column_of(found)
    assert 5000 < np.count_nonzero(found.odd) < 15_000
    for i in np.flatnonzero(~found.odd).tolist():
        assert column.exact(i) == Decimal(cells[i])
        assert found.approximate[i] == pytest.approx(float(cells[i]), rel=4e-16, abs=0)


@pytest.mark.parametrize("form", ["%r", "%.18e", "%.6g", "%.16g", "%.21f"])
def test_ratios_are_exact_where_floats_tie(form, tmp_path):
    data = RecursiveModel(DIAMOND | {(2, 5): 10, (1, 6): "1/3"}).simulate(300, seed=1)
    rows = [[form % x for x in row] for row in data.tolist()]
    path = saved(tmp_path, "".join(",".join(row) + "\n" for row in rows))
    assert estimate(path).ratios.tolist() == exact_ratios(rows)
    if form == "%r":
        assert estimate(data).ratios.tolist() == exact_ratios(rows)


def test_digits_beyond_floats_count(tmp_path):
    rows = [["0.7", "0.07"]] * 9 + [["7", "0.699999999999999999999999"], ["1/3", "1/30"]]
    path = saved(tmp_path, "a,b\n" + "".join(",".join(row) + "\n" for row in rows))
    assert estimate(path).ratios.tolist() == exact_ratios(rows)


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("known", ["dag", "order", "nothing"])
def test_the_minimum_dag_is_recovered(known, noise):
    star = kleene_star(DIAMOND)
    data = RecursiveModel(DIAMOND).simulate(20_000, seed=2, noise=noise)
    given = {"dag": {"dag": DIAMOND}, "order": {"order": [1, 2, 3, 4, 5]}, "nothing": {}}[known]
    found = estimate(data, delta1=0.05, delta2=0.02, **given)
    assert set(found.edges) == {(str(u), str(v)) for (u, v), _ in star.minimum_dag().items()}
    assert ("1", "4") not in found.edges
    assert np.allclose(np.array(found.coefficients), np.array(star), atol=0.01)
    assert found.coefficients.is_idempotent()
    assert found.problem().prove("2 _||_ 3 | 1").verdict == "proved"


@pytest.mark.parametrize("seed", range(10))
def test_the_estimators_against_their_definitions(seed):
    rng = np.random.default_rng(seed)
    data = rng.integers(1, 9, size=(3, 5))
    free = estimate(data)
    m, names = free.ratios, free.ratios.rows
    greedy = nx.DiGraph()
    greedy.add_nodes_from(names)
    for u, v in sorted(permutations(names, 2), key=lambda pair: -m[pair]):
        if not nx.has_path(greedy, v, u):
            greedy.add_edge(u, v)
    assert list(free.order) == list(nx.topological_sort(greedy))
    assert free.r_max == pytest.approx(
        sum(m[e] for e in greedy.edges) / sum(m[e] for e in permutations(names, 2))
    )
    assert free.coefficients == kleene_star({e: m[e] for e in greedy.edges})
    assert free.edges == dict(kleene_star(free.coefficients).minimum_dag().items())
    dag = [e for e in greedy.edges if rng.random() < 0.6]
    assert estimate(data, dag=dag).coefficients == kleene_star({e: m[e] for e in dag}, names)
    cut = estimate(data, dag=dag, delta1=0.7, delta2=0.1)
    assert cut.coefficients.is_idempotent() and set(cut.edges) <= set(dag)


def test_thresholds():
    m = [[Fraction(x) for x in row.split()] for row in ("1 .1 .01 .02", "0 1 .1 .5", "0 0 1 .01", "0 0 0 1")]
    m[0][3] = Fraction("0.07")
    star, edges = estimation.coefficients(m, range(4), None, Fraction("0.1"), Fraction("0.02"))
    assert (star[0][2], star[2][3]) == (Fraction("0.01"), 0)
    assert edges == [(0, 1), (1, 2), (1, 3)]
    assert (0, 3) in estimation.coefficients(m, range(4), None, Fraction("0.1"), Fraction("0.019"))[1]


def test_ranks(tmp_path):
    path = saved(tmp_path, "a,b\n-1,0.1\n0,0.10000000000000000001\n0,0.100000000000000001\n7,0.10\n")
    u = (-np.log(np.array([[1, 1.5], [2.5, 3], [2.5, 4], [4, 1.5]]) / 5)) ** -0.5
    found = estimate(path, ranks=True, alpha=2)
    assert np.allclose(np.array(found.ratios), [(u / u[:, [i]]).min(axis=0) for i in (0, 1)], rtol=1e-9)
    assert found.tables["measure"][0]["alpha"] == "2"


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("0", "zero"),
        ("-2", "negative"),
        ("", "missing"),
        ("NA", "missing"),
        ("<5", "not a number"),
        ("1e200", "range"),
    ],
)
@pytest.mark.parametrize("row", [1, 12_000])
def test_bad_cells_are_named(cell, cause, row, tmp_path):
    path = saved(tmp_path, "Title\na,b\n" + "1.5,2\n" * (row - 1) + f"3,{cell}\n" + "1.5,2\n" * 3)
    with pytest.raises(BadInput, match=rf"data.csv: line {row + 2} \(row {row}\), column 'b': .*{cause}"):
        estimate(path)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([[1, 2], [3, None]], {}, "row 2, column '2': the value is missing"),
        (np.array([[1, 2], [np.nan, 1]]), {}, "row 2, column '1': the value is missing"),
        (np.ma.masked_equal([[1, 2], [9, 1]], 9), {}, "row 2, column '1': the value is missing"),
        ({"a": [1], "b": [1, 2]}, {}, "one length"),
        ({"rain": [1], "b": [2]}, {"columns": ["rian", "b"]}, "did you mean 'rain'"),
        ([[1, 2]], {"dag": [(1, 2), (2, 1)]}, "cycle"),
        ([[1, 2]], {"order": [1]}, "'2' is named 0 times"),
        ([[1, 2]], {"delta1": -1}, "delta1"),
        ([[1, 2, 3]], {"dag": "1->2, 2-3"}, "dag: expected an edge such as a->b, found '2-3'"),
        ([[1, 2, 3]], {"dag": "1->2->"}, "expected an edge"),
        ([[1, 2]], {"dag": ["12"]}, "expected a pair"),
        ([[1, 2]], {"dag": 5}, "expected a pair"),
        ([[1, 2]], {"order": {1, 2}}, "no order"),
        ([[1, 2]], {"ranks": "no"}, "True or False"),
        ({"a": 1, "b": 2}, {}, "column 'a': expected a list"),
        ({"a": "12", "b": "34"}, {}, "column 'a': expected a list"),
        ([[1]], {}, "from 2 to"),
    ],
)
def test_bad_arguments(data, options, message):
    with pytest.raises(BadInput, match=message):
        estimate(data, **options)


@pytest.mark.parametrize(
    "text",
    [
        '"","a","b"\r\n"1",1.5,3\r\n"2",4,0.25\r\n',
        "\ufeffa;b\n1,5;3\n;\n4;0,25\n",
        "Gauges\n\n\ta\tb\n0\t1.5\t3\n1\t4\t2.5E-01\n",
        'day,a,note,b\n2020-01-01,1.5,"wet, cold",3\n2020-01-02,4,,0.25\n',
    ],
)
def test_saved_forms(text, tmp_path):
    found = estimate(saved(tmp_path, text), columns="a,b" if "day" in text else None)
    assert found.ratios.tolist() == [[1, Fraction(1, 16)], [Fraction(1, 2), 1]]


def test_keywords_may_be_typed_as_options():
    data = {"a": [1, 2], "b": [3, 4], "c": [5, 7], "aa": [1, 1]}
    assert estimate(data, exclude="aa", order="c, a,b").order == ("c", "a", "b")
    for dag in ("a->b, c<-b", "a -> b -> c, aa,", "c ← b ← a"):
        assert set(estimate(data, dag=dag).edges) == {("a", "b"), ("b", "c")}


def test_one_column_with_decimal_commas_is_not_two(tmp_path):
    path = saved(tmp_path, "flow\n1,5\n2,25\n")
    with pytest.raises(BadInput, match="line 2 has 2 cells"):
        estimate(path)
    assert estimate(path, header=False).size == 2


def test_numbers_as_names_are_not_guessed(tmp_path):
    path = saved(tmp_path, "6342,6343\n1.5,3\n4,0.25\n")
    with pytest.raises(BadInput, match="--header or --no-header"):
        estimate(path)
    assert (estimate(path, header=True).size, estimate(path, header=False).size) == (2, 3)


def test_the_output_is_a_problem_file(tmp_path, capsys):
    path = saved(tmp_path, 'year,Flow (m³/s),"a ""b""",1st\n1,1.5,3,2\n2,4,0.25,1\n')
    assert main(["estimate", str(path), "--exclude", "year"]) == 0
    problem = lambdaci.loads(capsys.readouterr().out)
    assert problem.variables == ["Flow_m_s", "a_b", "x1st"]
    assert problem.prove("E1").verdict == "proved"
    output = tmp_path / "model.toml"
    assert main(["estimate", str(path), "--dag", "year->1st", "-o", str(output), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["edges"] == [["year", "1st", "0.5"]]
    assert main(["prove", str(output), "year _||_ a_b"]) == 0
    assert main(["estimate", str(path), "-o", str(path)]) == 2
    assert path.read_text().startswith("year")
