import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

import lambdaci as lc
from lambdaci import reports, typeset
from lambdaci.commands.new import STARTERS

TITLE = r"a<b> & c_d 50% \input{x} $5 #1 ~^ </title><script>x</script> é雨λ"


def awkward():
    return lc.measure(
        ["rain_fall", "y_2", "θ"],
        lc.ray([1, -2, "gamma"], "exp(-t)/t^1.5"),
        lc.atom([1, 1, 0.5], weight="1 - p_1"),
        lc.density("2*ind(rain_fall < y_2)/(rain_fall + y_2)^3", on=["rain_fall", "y_2"]),
        lc.husler_reiss([[0, "gamma"], ["gamma", 0]], on=["y_2", "θ"], scale=[1, 2]),
        parameters={"gamma": "(0, inf)", "p_1": "(0, 1]"},
        title=TITLE,
        notes=TITLE,
        claims={"holds": ["rain_fall _||_ θ | y_2"], "fails": ["markov(rain_fall->y_2)"]},
    )


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.open, self.texts = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        assert not {"src", "href"} & set(dict(attributes))
        self.tags.append(tag)
        self.open += [tag] * (tag != "meta")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.texts.append(data)


def test_a_page_is_whole_and_text_stays_text():
    text = reports.html_page(awkward())
    page = Page(text)
    assert (page.open, page.texts.count(TITLE)) == ([], 3)
    assert [page.tags.count(tag) for tag in ("script", "svg", "details")] == [0, 3, 3]
    assert "mfrac" in page.tags
    assert "but the file says that it holds" in text


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("y1^2", "y_{1}^{2}"),
        ("a - (b - c)", "a-(b-c)"),
        ("a - -b", "a-(-b)"),
        ("a/b/c*d", r"\frac{ad}{bc}"),
        ("-(a + b)*c", "-(a+b)c"),
        ("a*-b", "a(-b)"),
        ("(-a)^2", "{(-a)}^{2}"),
        ("(a^b)^c", "{(a^{b})}^{c}"),
        ("2*3^x", r"2\cdot3^{x}"),
        ("a*1e-3", r"a\cdot1\cdot{10}^{-3}"),
        ("t^(1/(2*a))", r"t^{1\text{/}(2a)}"),
        ("sqrt(theta_1)", r"\sqrt{\theta_{1}}"),
        ("a_b_c", r"\mathrm{a\_b\_c}"),
        ("y1'^2", r"{y_{1}^{\prime}}^{2}"),
        (r"\def", r"\text{\textbackslash{}def}"),
    ],
)
def test_formulas(text, latex):
    assert re.sub(r"\\,| ", "", lc.latex(text)) == latex
    ElementTree.fromstring(lc.mathml(text))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    problems = [awkward(), *map(lc.loads, STARTERS.values()), lc.reproduce("figure-3").problem]
    fragments = [reports.latex_document(problem, fragment=True) for problem in problems]
    letters = typeset.latex_text(" ".join(map(chr, [*range(0x400), *range(0x2000, 0x2300)])))
    table = lc.reproduce("table-2").table.latex
    matrix = typeset.labelled_matrix([["", "a&b", "_"], ["50%", "1/2", "max(a, b)"]])
    body = "\n\n".join([*fragments, letters, table, matrix])
    whole = reports.latex_document(awkward(), []).replace(r"\end{document}", body + r"\end{document}")
    (tmp_path / "a.tex").write_text(whole, encoding="utf-8")
    command = [
        "pdflatex",
        "-no-shell-escape",
        "-draftmode",
        "-halt-on-error",
        "-interaction=nonstopmode",
        "a.tex",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]


def count(picture, kind):
    ElementTree.fromstring(picture.svg())
    return sum(shape.kind == kind for shape in picture.shapes)


def test_a_graph_is_drawn_only_if_it_is_proved(broken):
    assert count(reports.graph_picture(lc.loads(STARTERS["density"])), "line") == 2
    assert count(reports.graph_picture(lc.loads(broken)), "line") == 3
    assert count(reports.graph_picture(lc.measure(3, lc.max_linear([(1, 2, 1), (1, 3, 1)]))), "area") == 2
    assert set(lc.loads(STARTERS["forest"]).graph().edges) == {("source", "dam"), ("dam", "town")}


def test_only_what_has_mass_is_drawn():
    problem = lc.measure(3, lc.atom([0, 0, 1]), lc.atom([1, 1, 1]), lc.atom([1, 0, 0], weight=0))
    texts = {shape.text for shape in reports.measure_picture(problem).shapes}
    assert texts == {"", "y₁", "y₂", "y₃", "(0, 0, 1)", "(1, 1, 1)", "atom"}
    with pytest.raises(lc.Undecided, match="three variables"):
        reports.measure_picture(problem.marginal(1, 2))


def test_the_command(run, broken):
    assert run("report", "model.toml", "-o", "a.html") == (0, "Wrote a.html: 3 proved, 1 refuted.\n", "")
    assert run("report", "model.toml", "1 _||_ 2", "-o", "a.tex", "--fragment").status == 1
    assert r"\documentclass" not in Path("a.tex").read_text()
    assert run("report", "model.toml", "--picture", "faces", "-o", "a.svg").status == 0
    assert "for some parameter values" in Path("a.svg").read_text()
    for words in (["-o", "model.toml"], ["-o", "a.pdf"], ["-o", "no/a.html"], ["-o", "b.html", "--fragment"]):
        assert run("report", "model.toml", *words).status == 2
    Path("model.toml").write_text(broken)
    assert run("report", "model.toml", "-o", "a.html").status == 1


def test_png():
    pytest.importorskip("matplotlib")
    assert reports.measure_picture(awkward()).png(1).startswith(b"\x89PNG")


def test_notebooks():
    problem = lc.loads(STARTERS["density"])
    assert r"k (u , v) = \frac{2}{{(u + v)}^{3}}" in problem._repr_latex_()
    page = Page(problem.prove("1 _||_ 3 | 2")._repr_html_())
    assert (page.open, "mfrac" in page.tags) == ([], True)
