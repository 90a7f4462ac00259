"""The search against brute force over rows."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evenhand_warehouse.search import chance

OVER = ["a", "b", "c", "d"]


def random_table(seed, size=400):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: random.choice(list("wxyz")[: random.integers(2, 5)], size) for name in OVER})
    frame.loc[random.random(size) < 0.1, "d"] = None
    return frame.assign(
        y=random.random(size) < 0.4, truth=random.random(size) < 0.5, amount=random.lognormal(size=size)
    )


def conjunctions(frame, sizes, least):
    filled = frame[OVER].fillna("(missing)")
    return {
        tuple(zip(names, values, strict=True)): rows
        for size in sizes
        for names in combinations(OVER, size)
        for values, rows in filled.groupby(list(names)).indices.items()
        for values in [values if isinstance(values, tuple) else (values,)]
        if len(rows) >= least
    }


def z_of(values, rows):
    if len(rows) == len(values):
        return 0
    variance = max(values.var(ddof=1), values[rows].var(ddof=1) if len(rows) > 1 else 0)
    return (values[rows].mean() - values.mean()) / np.sqrt(variance * (1 / len(rows) - 1 / len(values)))


def named(row):
    return tuple((name, row[name]) for name in OVER if row[name] is not None)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("measure", "options", "sizes"),
    [
        ("selection_rate", {"min_size": 20}, [1, 2, 3]),
        ("fpr", {"min_size": 5, "depth": 2}, [1, 2]),
        ("mean_prediction", {"min_size": 1, "full": True}, [4]),
    ],
)
def test_every_group_is_found_with_its_z(warehouse, seed, measure, options, sizes):
    frame = random_table(seed)
    column, task = ("amount", "regression") if measure == "mean_prediction" else ("y", "classification")
    audit = warehouse.classify("d", data=frame, prediction=column, label="truth", task=task)
    frame = frame[~frame["truth"]].reset_index(drop=True) if measure == "fpr" else frame
    values, groups = frame[column].to_numpy(float), conjunctions(frame, sizes, options["min_size"])
    result = audit.scan(OVER, measure=measure, limit=10_000, **options)
    assert result.summary["searched"] == len(groups) == sum(1 + row["echoes"] for row in result)
    for row in result:
        rows = groups[named(row)]
        assert (row["size"], row["value"], row["z"]) == pytest.approx(
            (len(rows), values[rows].mean(), z_of(values, rows))
        )
    assert np.all(np.diff([row["z"] for row in result]) > -1e-8)
    means = [values[rows].mean() for group, rows in groups.items() if ("d", "(missing)") not in group]
    assert result.summary["gap"] == pytest.approx(np.ptp(means))


@pytest.mark.parametrize(("column", "task"), [("y", "classification"), ("amount", "regression")])
def test_the_shuffle_test_agrees_with_shuffling_rows(warehouse, column, task):
    frame = random_table(7, 200).dropna().reset_index(drop=True)
    audit = warehouse.classify("d", data=frame, prediction=column, task=task)
    result = audit.scan(over=OVER, depth=2)
    groups, random = list(conjunctions(frame, [1, 2], 20).values()), np.random.default_rng(0)
    shuffles = [random.permutation(frame[column].to_numpy(float)) for _ in range(500)]
    worst = next(iter(result))
    share = np.mean([min(z_of(values, rows) for rows in groups) <= worst["z"] + 1e-9 for values in shuffles])
    assert worst["p_adjusted"] == pytest.approx(share, abs=0.08)
    gaps = [np.ptp([values[rows].mean() for rows in groups]) for values in shuffles]
    assert result.summary["gap_by_chance"] == pytest.approx(np.mean(gaps), rel=0.06)
    assert (
        audit.scan(over=OVER, depth=2).to_json()
        == result.to_json()
        != audit.scan(over=OVER, depth=2, seed=1).to_json()
    )


def test_too_much_work_falls_back_on_bonferroni_and_says_so(warehouse, monkeypatch):
    monkeypatch.setattr(chance, "MAX_WORK_PER_SHUFFLE", 10)
    frame = random_table(0)
    result = warehouse.classify(
        "d", data=frame.assign(y=frame["y"] & (frame["a"] != "w")), prediction="y"
    ).scan(over=OVER)
    worst, summary = next(iter(result)), result.summary
    assert worst["p_adjusted"] == pytest.approx(
        stats.norm.cdf(worst["z"]) * summary["searched"], rel=1e-6, abs=0
    )
    assert ("Bonferroni" in summary["method"], summary["gap_by_chance"]) == (True, None)


@pytest.mark.parametrize("adverse", [False, True])
def test_echoes_fold_but_a_second_harm_and_a_worse_part_stand(warehouse, adverse):
    random, size = np.random.default_rng(0), 20_000
    frame = pd.DataFrame({name: random.choice(list("wxyz"), size) for name in OVER})
    a, b, c = (frame[name] == "w" for name in "abc")
    favoured = random.random(size) < 0.7 - 0.25 * a - 0.12 * (a & b) - 0.1 * c
    result = warehouse.classify(
        "d", data=frame.assign(y=favoured != adverse), prediction="y", adverse=adverse
    ).scan()
    flagged = [named(row) for row in result if row["significant"]]
    assert flagged[0] == (("a", "w"),)
    assert {(("a", "w"), ("b", "w")), (("c", "w"),)} <= set(flagged)
    assert not any(name == "d" for group in flagged for name, _ in group)
    assert next(iter(result))["echoes"] > 10


def test_the_demos_disparity_shows_only_at_its_intersection(demo):
    audit = demo["demo_lending"]
    assert not any(row["significant"] for row in audit.scan(depth=1))
    result = audit.scan()
    assert "gender “woman” and age “60 and over”" in result.findings[0]
    assert [(row["sensitive"], row["attribute"]) for row in result.proxies] == [("gender", "occupation")]
    people = demo.sql("FROM demo_lending.subjects").to_pandas()
    expected = stats.contingency.association(pd.crosstab(people["gender"], people["occupation"]))
    assert next(iter(result.proxies))["association"] == pytest.approx(expected, abs=0.002)


def test_it_says_what_it_left_out_and_binned(warehouse):
    frame = random_table(0).assign(name=[f"n{row}" for row in range(400)], same="x")
    said = " ".join(warehouse.classify("d", data=frame, prediction="y").scan().warnings)
    assert "name (400 values), same (one value)" in said
    assert "no bins: amount" in said


def test_the_order_of_tied_nodes_is_not_searched(warehouse):
    audit = warehouse.rank("g", scores={"team": ["a"] * 100 + ["b"] * 100, "m": [1.0] * 200}, score="m")
    assert [(row["value"], row["significant"]) for row in audit.scan()] == [(0.25, False)] * 2


def test_weights_that_follow_the_outcome_raise_no_false_alarms(warehouse):
    frames = [random_table(seed).assign(trial=seed) for seed in range(12)]
    frame = pd.concat(frames, ignore_index=True).assign(y=lambda f: f["y"] & f["truth"])
    audit = warehouse.classify("d", data=frame.assign(w=1 + 9 * frame["y"]), prediction="y", weight="w")
    results = [audit.scan(over=OVER, where=f"trial={trial}", sensitive="a") for trial in range(12)]
    assert sum(next(iter(result))["significant"] for result in results) <= 2
    skewed = frame.assign(y=frame["y"] & (frame["a"] == "w"))
    audit = warehouse.classify("d", data=skewed.assign(w=1 + 4 * skewed["y"]), prediction="y", weight="w")
    assert "The weights go with the outcome" in audit.groups("b").warnings[0]


def test_the_limit_changes_neither_the_finding_nor_the_echoes(warehouse):
    frame = random_table(1, 8000)
    frame["y"] &= frame["d"].notna() & ((frame["a"] != "w") | frame["truth"] | (frame["amount"] > 1))
    audit = warehouse.classify("d", data=frame, prediction="y")
    short, long = (audit.scan(over=OVER, limit=limit) for limit in (1, 20))
    assert (short.findings, next(iter(short))) == (long.findings, next(iter(long)))
    assert ["a “w”" in short.findings[0], "d “(missing)”" in short.findings[1]] == [True, True]


def test_being_missing_together_makes_no_proxy_and_an_unused_score_is_not_searched(warehouse):
    frame = random_table(0, 2000)
    frame = frame.assign(c=frame["c"].where(frame["d"].notna()), score=frame["y"] + frame["amount"] / 99)
    result = warehouse.classify("d", data=frame, prediction="y", sensitive="d").scan()
    assert list(result.proxies) == []
    assert "score (bound up with the outcome)" in result.warnings[0]
