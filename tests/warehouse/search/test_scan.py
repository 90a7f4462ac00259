"""The search against brute force over rows."""

from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evenhand
from evenhand_warehouse.search import chance

OVER = ["a", "b", "c", "d"]


def random_table(seed, size=400):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: random.choice(list("wxyz")[: random.integers(2, 5)], size) for name in OVER})
    frame.loc[random.random(size) < 0.1, "d"] = None
    return frame.assign(
        y=random.random(size) < 0.4, truth=random.random(size) < 0.5, amount=random.lognormal(size=size)
    )


def conjunctions(frame, sizes, min_size):
    """The rows of each large enough group, by its pairs of an attribute and a value."""
    filled = frame[OVER].fillna("(missing)")
    groups = {}
    for size in sizes:
        for names in combinations(OVER, size):
            for rows in filled.groupby(list(names)).indices.values():
                if len(rows) >= min_size:
                    groups[tuple((name, filled[name].iloc[rows[0]]) for name in names)] = rows
    return groups


def z_of(values, rows):
    if len(rows) == len(values):
        return 0
    variance = max(values.var(ddof=1), values[rows].var(ddof=1) if len(rows) > 1 else 0)
    return (values[rows].mean() - values.mean()) / np.sqrt(variance * (1 / len(rows) - 1 / len(values)))


def named(row):
    return tuple((name, row[name]) for name in OVER if row[name] is not None)


SEARCHES = {
    "selection_rate": ({"min_size": 20}, [1, 2, 3]),
    "fpr": ({"min_size": 5, "depth": 2}, [1, 2]),
    "mean_prediction": ({"min_size": 1, "full": True}, [4]),
}
TASKS = {"y": "classification", "amount": "regression"}


def slow(value):
    return pytest.param(value, marks=pytest.mark.slow)


def classify(tmp_path_factory, frame, column="y", **options):
    warehouse = evenhand.open(tmp_path_factory.mktemp("audits"))
    return warehouse.classify("d", data=frame, prediction=column, task=TASKS[column], **options)


@pytest.fixture(scope="module", params=[0, slow(1), slow(2)])
def table_seed(request):
    return request.param


@pytest.fixture(scope="module", params=SEARCHES)
def searched(request, table_seed, tmp_path_factory):
    """A search that lists every group, beside each group's rows and everyone's values."""
    measure = request.param
    options, sizes = SEARCHES[measure]
    column = "amount" if measure == "mean_prediction" else "y"
    frame = random_table(table_seed)
    audit = classify(tmp_path_factory, frame, column, label="truth")
    if measure == "fpr":
        frame = frame[~frame["truth"]].reset_index(drop=True)
    return SimpleNamespace(
        result=audit.scan(OVER, measure=measure, limit=10_000, **options),
        groups=conjunctions(frame, sizes, options["min_size"]),
        values=frame[column].to_numpy(float),
    )


def test_every_group_is_a_row_or_an_echo(searched):
    listed = sum(1 + row["echoes"] for row in searched.result)
    assert searched.result.summary["searched"] == len(searched.groups) == listed


def test_each_row_has_the_figures_of_its_people(searched):
    for row in searched.result:
        rows = searched.groups[named(row)]
        assert row["size"] == len(rows)
        assert row["value"] == pytest.approx(searched.values[rows].mean())
        assert row["z"] == pytest.approx(z_of(searched.values, rows))


def test_rows_run_from_the_strongest_evidence_down(searched):
    assert np.all(np.diff([row["z"] for row in searched.result]) > -1e-8)


def test_the_gap_leaves_out_groups_with_a_missing_value(searched):
    known = [rows for group, rows in searched.groups.items() if ("d", "(missing)") not in group]
    means = [searched.values[rows].mean() for rows in known]
    assert searched.result.summary["gap"] == pytest.approx(np.ptp(means))


@pytest.fixture(scope="module", params=["y", slow("amount")])
def shuffled(request, tmp_path_factory):
    """A search, beside each group's values in 500 shuffles of the rows."""
    frame = random_table(7, 200).dropna().reset_index(drop=True)
    audit = classify(tmp_path_factory, frame, request.param)
    values = frame[request.param].to_numpy(float)
    random = np.random.default_rng(0)
    shuffles = np.array([random.permutation(values) for _ in range(500)])
    groups = [shuffles[:, rows] for rows in conjunctions(frame, [1, 2], 20).values()]
    return SimpleNamespace(audit=audit, result=audit.scan(over=OVER, depth=2), values=values, groups=groups)


def test_p_agrees_with_shuffling_rows(shuffled):
    everyone = shuffled.values
    z = []
    for group in shuffled.groups:
        variance = np.maximum(everyone.var(ddof=1), group.var(ddof=1, axis=1))
        standard_error = np.sqrt(variance * (1 / group.shape[1] - 1 / len(everyone)))
        z.append((group.mean(axis=1) - everyone.mean()) / standard_error)
    worst = shuffled.result[0]
    as_extreme = np.min(z, axis=0) <= worst["z"] + 1e-9
    assert worst["p_adjusted"] == pytest.approx(as_extreme.mean(), abs=0.08)


def test_the_gap_by_chance_agrees_with_shuffling_rows(shuffled):
    gaps = np.ptp([group.mean(axis=1) for group in shuffled.groups], axis=0)
    assert shuffled.result.summary["gap_by_chance"] == pytest.approx(gaps.mean(), rel=0.06)


@pytest.mark.parametrize(("seed", "same"), [(0, True), (1, False)])
def test_the_seed_settles_the_shuffles(shuffled, seed, same):
    again = shuffled.audit.scan(over=OVER, depth=2, seed=seed)
    assert (again.to_json() == shuffled.result.to_json()) == same


@pytest.fixture(scope="module")
def too_much_work(tmp_path_factory):
    frame = random_table(0)
    frame["y"] &= frame["a"] != "w"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chance, "MAX_WORK_PER_SHUFFLE", 10)
        return classify(tmp_path_factory, frame).scan(over=OVER)


def test_too_much_work_falls_back_on_bonferroni(too_much_work):
    worst = too_much_work[0]
    expected = stats.norm.cdf(worst["z"]) * too_much_work.summary["searched"]
    assert worst["p_adjusted"] == pytest.approx(expected, rel=1e-6, abs=0)


def test_the_summary_names_that_method(too_much_work):
    assert "Bonferroni" in too_much_work.summary["method"]


def test_without_shuffles_there_is_no_gap_by_chance(too_much_work):
    assert too_much_work.summary["gap_by_chance"] is None


@pytest.fixture(scope="module", params=[False, slow(True)], ids=["favourable", "adverse"])
def flagged(request, tmp_path_factory):
    """The flagged rows by their conditions, where a=w is harmed, b=w more so within it, and c=w apart."""
    random = np.random.default_rng(0)
    size = 20_000
    frame = pd.DataFrame({name: random.choice(list("wxyz"), size) for name in OVER})
    a, b, c = (frame[name] == "w" for name in "abc")
    favoured = random.random(size) < 0.7 - 0.25 * a - 0.12 * (a & b) - 0.1 * c
    result = classify(
        tmp_path_factory, frame.assign(y=favoured != request.param), adverse=request.param
    ).scan()
    return {named(row): row for row in result if row["significant"]}


def test_the_greatest_harm_comes_first(flagged):
    assert next(iter(flagged)) == (("a", "w"),)


def test_its_echoes_are_folded_under_it(flagged):
    assert flagged[(("a", "w"),)]["echoes"] > 10


def test_a_worse_part_keeps_its_row(flagged):
    assert (("a", "w"), ("b", "w")) in flagged


def test_a_second_harm_keeps_its_row(flagged):
    assert (("c", "w"),) in flagged


def test_an_attribute_that_does_not_matter_gets_no_row(flagged):
    assert all(row["d"] is None for row in flagged.values())


def test_the_demos_disparity_shows_only_at_its_intersection(demo):
    audit = demo["demo_lending"]
    assert not any(row["significant"] for row in audit.scan(depth=1))
    assert "gender “woman” and age “60 and over”" in audit.scan().findings[0]


def test_the_demos_one_proxy_has_scipys_association(demo):
    people = demo.sql("FROM demo_lending.subjects").to_pandas()
    expected = stats.contingency.association(pd.crosstab(people["gender"], people["occupation"]))
    assert list(demo["demo_lending"].scan().proxies) == [
        {"sensitive": "gender", "attribute": "occupation", "association": pytest.approx(expected, abs=0.002)}
    ]


@pytest.fixture(scope="module")
def with_odd_columns(tmp_path_factory):
    frame = random_table(0, 2000)
    frame = frame.assign(
        name=[f"n{row}" for row in range(2000)],
        same="x",
        score=frame["y"] + frame["amount"] / 99,
        c=frame["c"].where(frame["d"].notna()),
    )
    return classify(tmp_path_factory, frame, sensitive="d").scan(depth=1)


@pytest.mark.parametrize(
    "words", ["name (2,000 values), same (one value), score (bound up with the outcome)", "no bins: amount"]
)
def test_it_says_what_it_left_out_and_binned(with_odd_columns, words):
    assert words in " ".join(with_odd_columns.warnings)


def test_being_missing_together_makes_no_proxy(with_odd_columns):
    assert list(with_odd_columns.proxies) == []


def test_the_order_of_tied_nodes_is_not_searched(warehouse):
    audit = warehouse.rank("g", scores={"team": ["a"] * 100 + ["b"] * 100, "m": [1.0] * 200}, score="m")
    assert [(row["value"], row["significant"]) for row in audit.scan()] == [(0.25, False)] * 2


@pytest.fixture
def twelve_trials():
    frame = pd.concat([random_table(seed).assign(trial=seed) for seed in range(12)], ignore_index=True)
    frame["y"] &= frame["truth"]
    return frame


@pytest.mark.slow
def test_weights_that_follow_the_outcome_raise_no_false_alarms(warehouse, twelve_trials):
    frame = twelve_trials.assign(w=1 + 9 * twelve_trials["y"])
    audit = warehouse.classify("d", data=frame, prediction="y", weight="w")
    results = [audit.scan(over=OVER, where=f"trial={trial}", sensitive="a") for trial in range(12)]
    assert sum(result[0]["significant"] for result in results) <= 2


def test_weights_that_follow_the_outcome_are_warned_of(warehouse, twelve_trials):
    frame = twelve_trials.assign(y=twelve_trials["y"] & (twelve_trials["a"] == "w"))
    audit = warehouse.classify("d", data=frame.assign(w=1 + 4 * frame["y"]), prediction="y", weight="w")
    assert "The weights go with the outcome" in audit.groups("b").warnings[0]


@pytest.fixture(scope="module")
def with_harmed_missing(tmp_path_factory):
    """Nobody whose d is missing is selected, and those with a=w less often."""
    frame = random_table(1, 8000)
    frame["y"] &= frame["d"].notna() & ((frame["a"] != "w") | frame["truth"] | (frame["amount"] > 1))
    return classify(tmp_path_factory, frame)


@pytest.mark.slow
def test_the_limit_changes_neither_the_finding_nor_the_echoes(with_harmed_missing):
    short = with_harmed_missing.scan(over=OVER, limit=1)
    long = with_harmed_missing.scan(over=OVER, limit=20)
    assert short.findings == long.findings
    assert short[0] == long[0]


def test_a_missing_value_is_told_of_after_the_finding(with_harmed_missing):
    first, second, *_ = with_harmed_missing.scan(over=OVER, limit=1).findings
    assert "a “w”" in first
    assert "d “(missing)”" in second
