"""Rules against an earlier run."""

import numpy as np
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep


def verdicts(result):
    return [row["verdict"] for row in result]


@pytest.fixture(scope="module")
def fallen(shared_warehouse, add_run):
    """Team a falls from 60% to 50%, one team goes and another comes."""
    add_run(shared_warehouse, "fallen", {"a": (300, 500), "gone": (9, 30)})
    return add_run(shared_warehouse, "fallen", {"a": (200, 400), "new": (9, 30)})


def test_a_change_has_newcombes_interval(fallen):
    row = fallen.check(require="selection_rate>=@previous")[0]
    low, high = confint_proportions_2indep(200, 400, 300, 500, method="newcomb")
    expected = {"before": 0.6, "value": -0.1, "value_low": low, "value_high": high}
    assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_a_group_that_only_one_run_has_is_skipped_with_its_reason(fallen):
    reasons = [row["reason"] for row in fallen.check(require="selection_rate>=@previous")]
    assert reasons == [None, "in fallen@1, it had no members", "it has no members now"]


@pytest.mark.parametrize(("slack", "verdict"), [(0, "breach"), (0.05, "inconclusive"), (0.2, "pass")])
def test_a_fall_is_judged_against_the_slack(fallen, slack, verdict):
    assert verdicts(fallen.check(require=f"selection_rate >= @1 - {slack}"))[0] == verdict


@pytest.mark.slow
def test_unchanged_models_seldom_breach_however_many_groups(warehouse):
    random = np.random.default_rng(0)
    for _ in range(2):
        people = {"trial": np.repeat(np.arange(40), 1200), "team": np.tile(np.arange(12), 4000)}
        audit = warehouse.classify("a", data=people | {"prediction": random.random(48_000) < 0.4})
    failed = [not audit.check("team", where=f"trial={n}", require="selection_rate>=@1") for n in range(40)]
    assert sum(failed) <= 3  # each group on its own would give about ten


@pytest.fixture(scope="module")
def aged(shared_warehouse):
    """The verdicts on a run whose people are older, and whose highest rate is another bin's."""
    ages = np.tile(np.arange(100), 40)
    turn = np.repeat(np.arange(40), 100) / 40
    shared_warehouse.classify("aged", data={"age": ages, "prediction": turn < np.where(ages < 25, 0.6, 0.5)})
    older = np.minimum(ages * 2, 99)
    rates = np.select([older < 25, older < 50], [0.6, 0.9], 0.3)
    audit = shared_warehouse.classify("aged", data={"age": older, "prediction": turn < rates})
    return audit.check("age", require="impact_ratio>=@previous")


def test_bins_stay_as_they_were(aged):
    labels = ["under 25", "25 to under 50", "50 to under 75", "75 and over"]
    assert [row["group"] for row in aged] == [f"age={label}" for label in labels]


def test_the_reference_stays_as_it_was(aged):
    assert [row["before"] + row["value"] for row in aged] == pytest.approx([2 / 3, 1.5, 0.5, 0.5])


def test_only_the_bin_that_gained_on_the_old_reference_passes(aged):
    assert verdicts(aged) == ["breach", "pass", "breach", "breach"]


@pytest.fixture(scope="module")
def three_runs(shared_warehouse, add_run):
    """After the first run, the best large group falls in the second, and is alone in the third."""
    add_run(shared_warehouse, "three", {"a": (500, 1000), "b": (480, 1000), "c": (29, 30)})
    add_run(shared_warehouse, "three", {"a": (100, 1000), "b": (480, 1000), "c": (5, 9)})
    add_run(shared_warehouse, "three", {"a": (500, 1000), "z": (50, 1000)})
    return {n: shared_warehouse[f"three@{n}"].check(require="impact_ratio>=@1-0.2") for n in (2, 3)}


def test_harm_to_the_old_reference_shows(three_runs):
    assert verdicts(three_runs[2])[::2] == ["breach", "skipped"]


def test_the_only_group_that_both_runs_have_passes_nothing(three_runs):
    assert set(verdicts(three_runs[3])) == {"skipped"}
    assert not three_runs[3].passed


def test_groups_that_are_large_in_one_run_only_are_named(three_runs):
    assert "so not compared: team=b, team=c, team=z" in three_runs[3].warnings[-1]


@pytest.mark.parametrize(("left", "reason"), [(0, "it has no members now"), (19, "it is small")])
def test_a_group_that_has_gone_or_shrunk_fails_only_the_strict_gate(warehouse, add_run, left, reason):
    add_run(warehouse, "a", {"x": (400, 1000), "z": (400, 1000)})
    audit = add_run(warehouse, "a", {"x": (400, 1000), "z": (8, left)})
    rule = "selection_rate>=@previous-0.2"
    assert audit.check(require=rule)
    strict = audit.check(require=rule, fail_on="inconclusive")
    assert {row["group"]: row["reason"] for row in strict if row["fails"]} == {"team=z": reason}
    assert f"FAILS: {reason}" in str(strict)


def test_a_new_group_of_unranked_nodes_is_a_rise_from_none(warehouse, nodes):
    warehouse.rank("a", scores=nodes, score="live")
    nodes.loc[:299, ["team", "live"]] = None
    result = warehouse.rank("a", scores=nodes, score="live").check("team", require="unranked<=@previous")
    assert [(row["before"], row["after"]) for row in result if row["fails"]] == [(0, 300)]


def test_a_renamed_group_of_unranked_nodes_is_compared_all_the_same(warehouse, nodes):
    nodes.loc[:299, ["team", "live"]] = None
    warehouse.rank("a", scores=nodes, score="live")
    renamed = warehouse.rank("a", scores=nodes.fillna({"team": "c"}), score="live")
    result = renamed.check("team", require="unranked<=@previous")
    assert [row["group"] for row in result if row["fails"]] == ["team=c"]
    assert not any("not compared" in warning for warning in result.warnings)


def test_a_what_if_threshold_leaves_the_earlier_run_as_it_was(warehouse):
    people = {"team": ["a"] * 1000, "score": (np.arange(1000) + 0.5) / 1000}
    for _ in range(2):
        audit = warehouse.classify("a", data=people, score="score", threshold=0.5)
    [row] = audit.check("team", threshold=0.9, require="selection_rate>=@previous-0.05")
    expected = {"before": 0.5, "value": -0.4, "verdict": "breach"}
    assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_another_column_of_true_outcomes_is_pointed_out(warehouse):
    people = {"team": ["a"] * 40, "prediction": [0, 1] * 20, "paid": [0, 1] * 20, "late": [1, 0] * 20}
    for label in ("paid", "late"):
        audit = warehouse.classify("a", data=people, label=label)
    assert "a@1 had another label=" in str(audit.check("team", require="fnr<=@previous"))


def test_rows_left_out_of_only_one_run_are_pointed_out(warehouse):
    for withdrawn in (1, 30):
        people = {"team": ["a"] * 100, "prediction": ["gone"] * withdrawn + (["0", "1"] * 50)[withdrawn:]}
        audit = warehouse.classify("a", data=people, exclude="gone")
    assert "1 in a@1 and 30 in a@2" in str(audit.check("team", require="selection_rate>=@previous"))
