"""Rules on ratios and differences, before and after controls."""

import numpy as np
import pytest

import evenhand
from tests.segregated import CONTROLS, audit_of_pay, audit_of_promotions, staff

ADJUSTED = {"controls": CONTROLS, "log": True}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    return audit_of_pay(evenhand.open(tmp_path_factory.mktemp("gate")), staff(of_women=-0.02))


def of_women(rows):
    [row] = [row for row in rows if row.get("group") == "sex=F" or row.get("sex") == "F"]
    return row


@pytest.mark.parametrize("name", ["ratio", "difference", "adjusted_ratio", "adjusted_difference"])
def test_a_verdict_goes_by_the_interval_of_the_group_table(audit, name):
    options = ADJUSTED if name.startswith("adjusted") else {}
    verdict = of_women(audit.check(require=f"{name}>=0", **options))
    row = of_women(audit.groups(**options))
    assert [verdict[f"value{end}"] for end in ("", "_low", "_high")] == pytest.approx(
        [row[name + end] for end in ("", "_low", "_high")]
    )


def test_the_adjusted_rule_passes_where_the_unadjusted_one_fails(audit):
    check = audit.check(require=["ratio>=0.95", "adjusted_ratio>=0.95"], **ADJUSTED)
    assert [row["verdict"] for row in check if row["group"] == "sex=F"] == ["breach", "pass"]


def test_the_unadjusted_figure_stands_beside_the_adjusted(audit):
    verdict = of_women(audit.check(require="adjusted_ratio>=0.95", **ADJUSTED))
    assert verdict["unadjusted"] == pytest.approx(of_women(audit.groups())["ratio"])


def test_a_ratio_is_of_the_measure_tested(audit):
    data = staff(of_women=-0.02)
    medians = data.groupby("sex")["pay"].median()
    verdict = of_women(audit.check(require="ratio>=0.5", measure="median"))
    assert verdict["value"] == pytest.approx(medians["F"] / medians["M"])


def test_a_figure_is_not_rounded_onto_its_limit(audit):
    ratio = of_women(audit.groups(**ADJUSTED))["adjusted_ratio"]
    assert f" {ratio:.2f} (" not in str(audit.check(require=f"adjusted_ratio>={ratio:.2f}", **ADJUSTED))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"require": "ratio>=0.5", **ADJUSTED}, "no rule reads them"),
        ({"require": "adjusted_ratio>=0.95"}, "nothing is held constant"),
        ({"require": "adjusted_odds_ratio>=0.8", **ADJUSTED}, "only a rate has odds"),
        ({"require": "ratio<=1.05"}, "a group that is harmed cannot breach it"),
        ({"require": "adjusted_ratio>=@previous", **ADJUSTED}, "needs the same reference group"),
        ({"require": "adjusted_ratio>=0.95", "over": "sex,age", **ADJUSTED}, "with `scan`"),
    ],
)
def test_what_could_only_pass_or_cannot_be_judged_is_refused(audit, options, words):
    with pytest.raises(evenhand.EvenhandError, match=words):
        audit.check(**options)


def test_both_sides_may_be_limited(audit):
    assert audit.check(require=["ratio<=1.05", "ratio>=0.5"])


def test_against_a_named_reference_a_rule_that_faces_away_is_said_to(warehouse):
    rates = audit_of_pay(warehouse, staff(), adverse=True)
    assert "protects only the reference group" in rates.check(require="ratio>=0.5", reference="sex=F").answer


def test_where_higher_is_worse_a_ceiling_catches_the_harm(warehouse):
    rates = audit_of_pay(warehouse, staff(), adverse=True)
    assert [row["group"] for row in rates.check(require="ratio<=1.05") if row["fails"]] == ["sex=M"]


def test_a_reference_that_is_harmed_only_after_controls_is_judged_too(warehouse):
    check = audit_of_pay(warehouse, staff(of_women=0.1)).check(require="adjusted_ratio>=0.95", **ADJUSTED)
    assert [row["group"] for row in check if row["fails"]] == ["sex=M"]


def test_a_group_with_no_adjusted_figure_fails_the_gate(warehouse):
    data = staff()
    data.loc[:39, ["sex", "job"]] = ["X", "a job of their own"]
    check = audit_of_pay(warehouse, data).check(require="adjusted_ratio>=0.5", reference="sex=M", **ADJUSTED)
    assert check.answer.startswith("Failed: adjusted_ratio>=0.5 could not be judged for (sex=X).")


@pytest.mark.parametrize(
    ("share", "verdict", "passed"),
    [(0.05, "pass", True), (0.3, "inconclusive", True), (0.6, "skipped", False)],
)
def test_a_figure_that_leaves_many_out_is_no_pass(warehouse, share, verdict, passed):
    data = staff()
    women = data.index[data["sex"] == "F"]
    data.loc[women[: int(share * len(women))], "tenure"] = np.nan
    check = audit_of_pay(warehouse, data).check(require="adjusted_ratio>=0.9", **ADJUSTED)
    assert (of_women(check)["verdict"], check.passed) == (verdict, passed)


def test_an_odds_ratio_can_be_limited(warehouse):
    audit = audit_of_promotions(warehouse, staff(2_000, of_women=-0.1))
    assert of_women(audit.check(require="adjusted_odds_ratio>=0.8", controls=CONTROLS))["verdict"] == "breach"


def test_a_gap_that_has_widened_since_the_last_run_is_a_breach(warehouse):
    audit_of_pay(warehouse, staff())
    audit = audit_of_pay(warehouse, staff(seed=1, of_women=-0.06))
    check = audit.check(require="adjusted_ratio>=@previous-0.01", reference="sex=M", **ADJUSTED)
    assert of_women(check)["verdict"] == "breach"


@pytest.fixture
def two_amounts(warehouse):
    data = staff()
    return audit_of_pay(
        warehouse,
        data.assign(extra=np.where(data["sex"] == "F", 0.05, 0.1) * data["pay"]),
        amount="pay,extra",
    )


def test_the_answer_says_which_amount_was_judged(two_amounts):
    assert "The amount judged is pay." in two_amounts.check(require="ratio>=0.5", model="pay").answer


def test_in_a_file_the_controls_at_the_top_need_only_one_block_to_read_them(two_amounts, write):
    spec = write(
        "gate.toml",
        'controls = ["job", "tenure"]\nlog = true\n'
        '[[check]]\nmodel = "pay"\nrequire = ["adjusted_ratio>=0.95"]\n'
        '[[check]]\nmodel = "extra"\nrequire = ["ratio>=0.6"]\n',
    )
    assert two_amounts.check(spec=spec).answer.startswith("Failed: ratio>=0.6 on extra is not met.")
