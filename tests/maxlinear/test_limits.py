import json
from fractions import Fraction

import numpy as np
import pytest

from lambdaci import BadInput, Problem
from lambdaci.api.maxlinear import RecursiveModel
from lambdaci.api.tropical import kleene_star, tropical_matrix
from lambdaci.cli import main
from lambdaci.commands import directed
from lambdaci.maxlinear import separation, sizes


def chain(size, weight):
    return {(u, u + 1): weight for u in range(1, size)}


def saved(tmp_path, edges):
    lines = "".join(f"{u},{v},{weight}\n" for (u, v), weight in edges.items())
    (tmp_path / "a.csv").write_text(f"from,to,weight\n{lines}")
    return str(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("edges", "words", "message"),
    [
        (chain(3000, 0.7), "kleene --csv --digits 3", "1,000,000,000 digits"),
        (chain(1000, 0.123456789), "kleene --digits 3", "1,000,000,000 digits"),
        (chain(1000, 0.7), "kleene", "100,000,000 digits; round it"),
        (chain(200, 0.5), "noise", "500,000 symbols"),
        (chain(4, "1e99999"), "kleene --path 1 4", "200,000 digits in an entry"),
        ({(1, 1): "1e99999"}, "kleene --power 10000", "200,000 digits in an entry"),
        ({(1, 1): "1e99999*a"}, "kleene --power 10000", "100,000 digits"),
    ],
)
def test_long_answers_are_refused(edges, words, message, tmp_path, capsys):
    command, *options = words.split()
    assert main([command, saved(tmp_path, edges), *options]) == 2
    assert message in capsys.readouterr().err


def test_short_answers_are_not_refused():
    kleene_star({(u, u + 1): "1/3" if u % 2 else 3 for u in range(1000)}).refuse_long("", 10**6)
    kleene_star(chain(16, 1) | {(16, v): f"a{v}*b" for v in range(17, 1000)}).refuse_long("")
    assert (tropical_matrix([[0.7]]) ** 10_000)[0, 0] == Fraction(7, 10) ** 10_000


def test_a_step_of_a_power_is_limited(monkeypatch):
    monkeypatch.setattr(sizes, "MOST_PRODUCTS", 26)
    with pytest.raises(BadInput, match="26 products"):
        tropical_matrix([[1] * 3] * 3) ** 2


def test_a_wide_matrix_is_listed(tmp_path, capsys):
    assert main(["kleene", saved(tmp_path, chain(21, 0.5))]) == 0
    assert capsys.readouterr().out.startswith("from  to  weight\n1     1   1\n1     2   0.5\n")


def test_a_few_rows_do_not_compute_a_long_star():
    star = kleene_star(chain(3000, 0.7))
    assert [star[u, u + 1] for u in range(2980, 3000)] == [Fraction(7, 10)] * 20
    assert len(star._known) < 60 and star._whole is None


def test_the_timeout_stops_the_check_of_the_weights(monkeypatch, tmp_path, capsys):
    path = tmp_path / "a.toml"
    path.write_text(
        'variables = 2\nparameters = {a = "(0, 1)"}\nconstraints = ["a < 1/2"]\n'
        '[[measure]]\nkind = "max-linear"\nedges = [[1, 2, "1 - 2*a"]]\n'
    )
    limits, prove_each = [], Problem.prove_each

    def spy(self, claims, timeout=None):
        limits.append(timeout)
        return prove_each(self, claims)

    monkeypatch.setattr(Problem, "prove_each", spy)
    assert main(["separation", str(path), "1 _||_ 2", "--timeout", "50"]) == 1
    assert limits == [50, 50]


def test_the_timeout_stops_critical_separation(monkeypatch):
    def endless(*_):
        while True:
            pass

    monkeypatch.setattr(separation, "critically_connecting", endless)
    found = RecursiveModel(chain(2, 1)).separation("1 _||_ 2", timeout=0.05).c_star
    assert found.separated is None and "no answer within" in found.detail


def test_the_certificate_is_written_before_the_output(monkeypatch, tmp_path):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(directed, "_show", interrupted)
    main(["directed", saved(tmp_path, chain(3, 1)), "--certificate", str(tmp_path / "c.json")])
    assert json.loads((tmp_path / "c.json").read_text())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.simulate(2.5), "rows must be a whole number"),
        (lambda model: model.simulate(2, seed=None), "seed must be a whole number"),
        (lambda model: model.unfaithful(0.5), "given must be a whole number"),
        (lambda model: model.solve("12"), "expected a list"),
        (lambda model: model.solve(noise=2), "expected a list"),
        (lambda model: model.at(2), "expected a mapping"),
        (lambda model: model.star @ [[1]], "expected a matrix"),
        (lambda model: np.array(kleene_star(chain(2, "a"))), "has symbols"),
        (lambda model: np.array(kleene_star(chain(2, "1e400"))), "too large"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(BadInput, match=message):
        call(RecursiveModel(chain(2, 1)))
