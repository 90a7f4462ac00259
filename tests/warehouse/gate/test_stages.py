"""The gate at every stage of a decision."""

import json
import math

import pandas as pd
import pytest
from scipy import stats

import evenhand
from tests.staged import EVEN, HIDDEN, STAGES, THIN, applications, funnel

FOUR_FIFTHS = "impact_ratio>=0.8"
NO_SLIP = "selection_rate>=@previous-0.2"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("stages"))


@pytest.fixture(scope="module")
def hidden(shared):
    halves = [applications(HIDDEN, site=site) for site in ("north", "south")]
    return shared.funnel("hidden", data=pd.concat(halves), stages=STAGES)


@pytest.fixture(scope="module")
def thin(shared):
    return funnel(shared, THIN, name="thin")


@pytest.fixture(scope="module")
def worsened(shared):
    funnel(shared, {"f": HIDDEN["m"], "m": HIDDEN["m"]}, name="worsened")
    return funnel(shared, HIDDEN, name="worsened")


@pytest.fixture(scope="module")
def renamed(shared):
    funnel(shared, EVEN, stages="Screen,quiz,offer", name="renamed")
    return funnel(shared, EVEN, name="renamed")


def of_women(check, stage):
    [row] = [row for row in check if (row["stage"], row["group"]) == (stage, "sex=f")]
    return row


def test_a_bad_stage_fails_a_gate_that_the_whole_would_pass(hidden):
    check = hidden.check("sex", require=FOUR_FIFTHS)
    failing = [(row["stage"], row["group"]) for row in check if row["fails"]]
    assert failing == [("test", "sex=f"), ("offer", "sex=m")]


def test_the_answer_names_the_stages_that_fail(hidden):
    check = hidden.check("sex", reference="sex=m", require=FOUR_FIFTHS)
    assert check.answer.startswith("Failed: impact_ratio>=0.8 is not met at the stage “test”.")


@pytest.mark.parametrize("stage", [None, "screen", "test"])
@pytest.mark.parametrize(
    ("measure", "options"),
    [("impact_ratio", {}), ("impact_ratio", {"reference": "sex=m"}), ("within_ratio", {"within": "site"})],
)
def test_a_verdicts_interval_is_that_of_the_stages_table(hidden, stage, measure, options):
    verdict = of_women(hidden.check("sex", require=f"{measure}>=0.8", **options), stage)
    row = hidden.groups("sex", stage=stage, **options)[0]
    assert (verdict["value_low"], verdict["value_high"]) == (row[f"{measure}_low"], row[f"{measure}_high"])


@pytest.mark.parametrize(
    ("measure", "options"),
    [("impact_ratio", {}), ("impact_ratio", {"reference": "sex=m"}), ("within_ratio", {"within": "site"})],
)
def test_a_ratios_limits_allow_for_three_stages_and_the_whole(hidden, measure, options):
    """Katz's interval for 180 and 480 of 600 is near enough to tell a level of 5% / 4 from one of 5%."""
    error = math.sqrt(1 / 180 + 1 / 480 - 2 / 600)
    row = hidden.groups("sex", stage="test", **options)[0]
    width = math.log(row[f"{measure}_high"] / row[f"{measure}_low"])
    assert width == pytest.approx(2 * stats.norm.isf(0.025 / 4) * error, rel=0.05)


def test_a_gaps_limits_allow_for_them_too(hidden):
    error = math.sqrt((0.3 * 0.7 + 0.8 * 0.2) / 600)
    [verdict] = hidden.check("sex", require="gap<0.1", stage="test")
    width = verdict["value_high"] - verdict["value_low"]
    assert width == pytest.approx(2 * stats.norm.isf(0.025 / 4) * error, rel=0.05)


@pytest.mark.parametrize("prefix", ["", "within_"])
def test_an_adjusted_p_allows_for_them_too(hidden, prefix):
    row = hidden.groups("sex", within="site", stage="test")[0]
    assert row[f"{prefix}p_adjusted"] / row[f"{prefix}p_value"] == pytest.approx(4)


def test_a_rule_on_standard_deviations_keeps_its_reference_at_every_stage(hidden):
    verdict = of_women(hidden.check("sex", reference="sex=m", require="z>=-2"), "offer")
    assert verdict["value"] == hidden.groups("sex", reference="sex=m", stage="offer")[0]["z"]


def test_a_rule_on_the_summary_is_judged_at_every_stage(hidden):
    verdicts = {row["stage"]: row["verdict"] for row in hidden.check("sex", require="gap<0.1")}
    assert verdicts == {None: "pass", "screen": "pass", "test": "breach", "offer": "breach"}


@pytest.mark.parametrize("rule", ["selection_rate<=0.3", "overall.selection_rate<=0.3", "selected<=200"])
def test_a_limit_on_a_level_is_for_the_whole_alone_and_says_so(hidden, rule):
    check = hidden.check("sex", require=rule)
    assert {row["stage"] for row in check} == {None}
    assert "judged for the whole alone" in check.warnings[-1]


def test_a_block_of_a_file_can_name_its_stage(hidden, tmp_path):
    spec = tmp_path / "gate.toml"
    spec.write_text('by = ["sex"]\n[[check]]\nstage = "test"\nrequire = ["selection_rate>=0.5"]\n')
    rows = json.loads(hidden.check(spec=spec).to_json())
    assert [(row["stage"], row["verdict"]) for row in rows] == [("test", "breach"), ("test", "pass")]


@pytest.mark.parametrize("fail_on", ["breach", "estimate"])
@pytest.mark.parametrize("reference", [None, "sex=m"])
def test_a_thin_stage_neither_fails_the_gate_nor_passes_in_silence(thin, fail_on, reference):
    check = thin.check("sex", reference=reference, require="impact_ratio>=0.2", fail_on=fail_on)
    assert check
    assert "At the stage “offer”, impact_ratio>=0.2 could not be judged." in check.answer


def test_a_thin_stage_that_is_asked_for_fails(thin):
    assert not thin.check("sex", require=FOUR_FIFTHS, stage="offer")


def test_a_stage_that_nobody_came_to_is_skipped(warehouse):
    audit = funnel(warehouse, {"f": (50, 30, 0, 0), "m": (50, 30, 0, 0), "x": EVEN["m"]})
    last = audit.check("sex", where="sex=f+m", require="gap<0.5")[-1]
    assert (last["stage"], last["verdict"], last["reason"]) == (
        "offer",
        "skipped",
        "nobody was decided there",
    )


def test_a_group_that_is_too_small_at_one_stage_is_named(warehouse):
    audit = funnel(warehouse, EVEN | {"x": (40, 20, 10, 5)})
    answer = audit.check("sex", require=FOUR_FIFTHS).answer
    assert "At the stage “offer”, some groups could not be judged on impact_ratio>=0.8: (sex=x)." in answer


def test_a_stage_that_has_worsened_fails_though_the_whole_has_not(worsened):
    failing = [(row["stage"], row["group"]) for row in worsened.check("sex", require=NO_SLIP) if row["fails"]]
    assert failing == [("test", "sex=f")]


def test_the_limits_of_a_change_allow_for_both_groups_at_every_stage(worsened):
    verdict = of_women(worsened.check("sex", require=NO_SLIP), "screen")
    error = math.sqrt(2 * 0.75 * 0.25 / 400)
    assert verdict["value_high"] == pytest.approx(stats.norm.isf(0.025 / 8) * error, rel=0.02)


def test_a_stage_that_one_run_lacks_is_skipped(renamed):
    rows = renamed.check("sex", require=NO_SLIP)
    assert {row["stage"]: row["reason"] for row in rows if row["verdict"] == "skipped"} == {
        "test": "in renamed@1, there was no such stage",
        "quiz": "there is no such stage now",
    }


def test_a_stage_that_is_gone_fails_a_gate_that_wants_proof(renamed):
    check = renamed.check("sex", require="selection_rate>=@previous-0.5", fail_on="inconclusive")
    assert [row["stage"] for row in check if row["fails"]] == ["quiz"]


def test_a_search_against_a_base_is_refused(hidden):
    with pytest.raises(evenhand.EvenhandError, match="search every stage with `scan`"):
        hidden.check(over="sex,site", require="selection_rate>=@base")


def test_an_audit_without_stages_has_no_such_column(warehouse):
    audit = warehouse.classify("c", data=applications(EVEN)[["sex", "screen"]], prediction="screen")
    assert "stage" not in audit.check("sex", require=FOUR_FIFTHS)[0]


def test_a_rule_on_a_test_names_the_reference_of_each_stage(hidden):
    warnings = " ".join(hidden.check("sex", require="z>=-2").warnings)
    assert "At the stage “test”: The tests set each group against those with sex “m”" in warnings
