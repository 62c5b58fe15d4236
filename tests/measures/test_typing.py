"""Problem files as people save and type them."""

import pytest

import lambdaci

RAY = 'variables = 2\n[[measure]]\nkind = "ray"\ndirection = [1, 1]\n'
DENSITY = 'variables = 2\n[[measure]]\nkind = "density"\ndensity = "{}"\n'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + RAY.replace("\n", "\r\n"),
        RAY.replace('"ray"', '"Ray "'),
        RAY + "weight = 1_000.5e-3",
        RAY.replace("[1, 1]", '["−1", 0.5]'),
        'variables = 2\n[[measure]]\nkind = "Hüsler–Reiss"\nvariogram = [[0, 1], [1, 0]]',
        'variables = 2\n[[measure]]\nkind = "max_linear"\nedges = [[1, 2, 1]]',
        'variables = 2\nclass = "Explosive"\ngiven = []',
        DENSITY.format("2×(y1 + y2)**−3"),
    ],
)
def test_other_spellings_give_the_same_result(text, tmp_path):
    (tmp_path / "problem.toml").write_bytes(text.encode())
    assert lambdaci.load(tmp_path / "problem.toml").prove("1 _||_ 2").verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RAY.replace('"ray"', "“ray”"), "line 3.*left double quotation mark"),
        (RAY.replace("= 2", "=\xa02"), "line 1.*no-break space"),
        (RAY.replace("[1, 1]", "[−1, 1]"), "line 4.*minus sign"),
        (RAY + "weight = 1/2", "line 5.*at '/2'"),
        (RAY + 'assume = ["B"]', "measure.assume: move `assume` to the top"),
        (RAY + '[parameters]\np = "(0, 1)"\nconstraints = ["p < 1/2"]', "move `constraints` to the top"),
        (RAY + "wieght = 2", r"measure\[1\]: unknown key 'wieght'; did you mean 'weight'"),
        (RAY + 'weight = "1,5"', r"measure\[1\].weight: .*decimals with a point"),
        (RAY + 'weight = "9^9^9^9"', "more than 100,000 digits"),
        (RAY + 'weight = "a"\n[define]\na = "b"\nb = "a"', "cycle: a -> b -> a"),
        (DENSITY.format("2y1/(y1 + y2)^4"), r"write \* for a product"),
        (DENSITY.format("2/(y1 + y2)³"), r"write a power with \^"),
        (DENSITY.format("__import__('os')"), "unexpected"),
        (DENSITY.format("(" * 500 + "y1" + ")" * 500), "nested more than 100 deep"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(text, message):
    with pytest.raises(lambdaci.BadInput, match=f"^problem.toml: .*{message}"):
        lambdaci.loads(text, "problem.toml").prove("1 _||_ 2")


def test_definitions_that_double_at_each_level_are_refused_quickly():
    doubling = "\n".join(f'"f{i}(x)" = "f{i - 1}(x + 1) + f{i - 1}(2*x)"' for i in range(1, 40))
    with pytest.raises(lambdaci.BadInput, match="operations"):
        lambdaci.loads(RAY + f'radial = "f39(t)"\n[define]\n"f0(x)" = "x^-2"\n{doubling}')


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [("{1} ⊥⊥ {2} [Λ]", "refuted"), ("Never 1 ⫫ 2", "proved"), ("e1", "proved"), ("Markov(1–2)", "proved")],
)
def test_claims_as_people_type_them(claim, verdict):
    assert lambdaci.loads(RAY).prove(claim).verdict == verdict
