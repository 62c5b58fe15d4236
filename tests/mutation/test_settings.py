"""What the kernel demands of problems, rule files, steps and certificates."""

import pytest
from asking import problem, ray
from mutation.granting import granted, infer, unknown

from lambdaci import limits
from lambdaci.errors import BadInput, Rejected
from lambdaci.kernel import certificates
from lambdaci.kernel.premises import violations
from lambdaci.kernel.problem import Problem
from lambdaci.kernel.proofs import replay
from lambdaci.kernel.rules import Rule, Rulebook, read_rule, read_rulebook
from lambdaci.kernel.steps import Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact, independent
from lambdaci.search.export import dump

MEASURE = {"variables": 2, "measure": [ray(1, 1)]}
MIRROR = {"name": "mine", "premises": ["A _||_ B"], "conclusion": "B _||_ A"}
E1 = Fact("E1")


def maybe():
    return problem(2, ray(1, 1, weight="p"), parameters={"p": "[0, 1]"}).setting


def with_rules(*rules):
    return {"variables": 2, "given": [], "rule": list(rules)}


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        (MEASURE | {"format": 2}, "reads format 1"),
        ({"variables": 2}, "either"),
        (MEASURE | {"class": "any"}, "does not go with `measure`"),
        ({"variables": 2, "given": [], "assume": ["E1"]}, "does not go with `given`"),
        (MEASURE | {"marginal": []}, "at least one"),
        (MEASURE | {"variables": ["a", "b,c"]}, "not a name"),
        (MEASURE | {"variables": ["a", "²"]}, "not a name"),
        (MEASURE | {"variables": [1, "y1"]}, "declared twice"),
        (with_rules(MIRROR, MIRROR), "already a rule"),
        (with_rules(MIRROR | {"conclusion": "not B _||_ A"}), "are statements"),
        (with_rules(MIRROR | {"premises": ["*"]}), "only a rule with a check"),
        (with_rules(MIRROR | {"premises": ["markov(A-B)"]}), "sets named by capital letters"),
        (with_rules(MIRROR | {"single": "C"}), "lists some of those letters"),
        (with_rules(MIRROR | {"name": " "}), "cannot be blank"),
        (with_rules(MIRROR | {"side": "A is small"}), "would not be checked"),
    ],
)
def test_a_malformed_problem_is_refused(tables, cause):
    with pytest.raises(BadInput, match=cause):
        Problem(tables)


def test_the_limit_on_variables_may_be_reached(monkeypatch):
    monkeypatch.setattr(limits, "VARIABLES", 2)
    assert Problem(MEASURE).variables.all == 3
    with pytest.raises(BadInput, match="between 1 and 2"):
        Problem(MEASURE | {"variables": 3})


def test_a_single_letter_stands_for_one_variable():
    rule = read_rule(Entry(MIRROR | {"single": "AB"}), assumed=True)
    rule.match([independent(1, 2)], independent(2, 1))
    with pytest.raises(Rejected, match="do not fit"):
        rule.match([independent(1, 6)], independent(6, 1))


def test_two_letters_that_stand_together_share_out_their_variables():
    both = Rule("both", "", ("A _||_ B,D",), "B,D _||_ A")
    both.match([independent(1, 6)], independent(6, 1))
    with pytest.raises(Rejected, match="do not fit"):
        both.match([independent(1, 6)], independent(2, 1))


def test_a_rule_is_not_broken_by_a_statement_with_an_empty_side():
    broken = violations(Rule("all", "", (), "A _||_ B"), 3, lambda *sets: False)
    assert sorted(broken) == [[(1, 2, 0)], [(2, 1, 0)]]


def test_a_rule_book_has_each_name_once(tmp_path):
    for name in ("a.toml", "b.toml"):
        (tmp_path / name).write_text('[[rule]]\nname = "same"\nconclusion = "L1"\n')
    with pytest.raises(BadInput, match="two rules named same"):
        read_rulebook(tmp_path)


def test_a_setting_has_only_the_rules_of_its_book():
    with pytest.raises(Rejected, match="no rule 'L1'"):
        Setting(Problem(MEASURE), Rulebook({}, {})).rule("L1")


def test_premises_have_no_parameters_to_split():
    with pytest.raises(Rejected, match="about a given measure"):
        unknown(2).setting.cases("1")


def test_what_holds_in_one_case_is_no_premise_for_the_whole_range():
    setting = maybe()
    assert setting.infer("E1-gives-E0", Fact("E0"), granted(setting, "E1"))
    with pytest.raises(Rejected, match="another setting"):
        setting.infer("E1-gives-E0", Fact("E0"), granted(setting.cases("p")[1], "E1"))


def test_each_case_has_its_own_proof():
    setting = maybe()
    zero, positive = (granted(case, "E1") for case in setting.cases("p")[1:])
    assert setting.join(E1, "p", [None, zero, positive]).fact == E1
    for branches in ([None, zero], [None, zero, None], [None, zero, zero], [zero, zero, positive]):
        with pytest.raises(Rejected):
            setting.join(E1, "p", branches)


def test_assumptions_are_handed_on():
    setting = maybe()
    assert setting.infer("E1-gives-E0", Fact("E0"), granted(setting, "E1", "B")).assumptions == {"B"}
    _, zero, positive = setting.cases("p")
    joined = setting.join(E1, "p", [None, granted(zero, "E1", "B"), granted(positive, "E1", "E1")])
    assert joined.assumptions == {"B", "E1"}


def test_cases_are_written_with_their_branches():
    setting = maybe()
    joined = setting.join(E1, "p", [case and case.infer("E1", E1) for case in setting.cases("p")])
    assert replay(maybe(), Entry(dump(joined))).fact == E1


def test_cases_nest_up_to_the_limit():
    _, _, deepest = Setting(maybe().problem, depth=limits.CASE_DEPTH - 1).cases("p")
    with pytest.raises(Rejected, match="too deeply"):
        deepest.cases("p")


def test_only_a_cited_premise_can_be_denied():
    setting = maybe()
    cited = granted(setting, "not E0")
    assert setting.infer("E1-gives-E0", E1.negation(), cited, contrapose=0)
    for position in (-1, 1):
        with pytest.raises(Rejected, match="no such premise"):
            setting.infer("E1-gives-E0", E1.negation(), cited, contrapose=position)


def test_a_witness_that_is_left_out_is_an_empty_table():
    assert infer(problem(2, ray(1, 1)), "test-class-tied", "not restricted(1; 2; {})").witness == {}


def test_a_step_has_no_unknown_keys():
    with pytest.raises(BadInput, match="unknown key"):
        replay(maybe(), Entry([{"rule": "E1", "fact": "E1", "form": []}]))


@pytest.fixture
def certificate():
    diagonal = problem(2, ray(1, 1))
    written = diagonal.certificate([diagonal.prove("1 _||_ 2")])
    assert [verdict for _, verdict, _ in certificates.verify(written)] == ["refuted"]
    return written


def test_a_certificate_of_another_format_is_rejected(certificate):
    with pytest.raises(Rejected, match="reads format 1"):
        list(certificates.verify(certificate | {"format": 2}))


def test_a_refutation_certifies_no_other_word(certificate):
    certificate["results"][0]["verdict"] = "true"
    with pytest.raises(Rejected, match="proved or refuted"):
        list(certificates.verify(certificate))


def test_running_out_of_memory_does_not_pass_for_the_end_of_a_certificate(certificate, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(certificates, "establish", exhausted)
    with pytest.raises(Rejected, match="not enough memory"):
        list(certificates.verify(certificate))
