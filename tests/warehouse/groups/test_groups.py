from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evenhand
from evenhand import EvenhandError


@pytest.fixture(scope="module")
def people():
    random, size = np.random.default_rng(0), 300
    frame = pd.DataFrame(
        {
            "id": [f"n{row}" for row in range(size)],
            "team": random.choice(["a", "b", "65+", "it's", None], size, p=[0.4, 0.3, 0.2, 0.03, 0.07]),
            "size": random.choice([1, 2, 10], size),
            "age": np.where(random.random(size) < 0.05, np.nan, random.integers(18, 70, size)),
            "income": random.lognormal(0, 1, size),
            "old": random.random(size),
        }
    )
    return frame.assign(new=frame["old"] + random.random(size) / 3)


@pytest.fixture(scope="module")
def audit(people, tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("groups")).rank("g", scores=people, score=["old", "new"])


def sizes(groups):
    return {next(iter(row.values())): row["size"] for row in groups}


@pytest.mark.parametrize("cohort", ["either", "selected", "all"])
@pytest.mark.parametrize(("first", "last", "least_age"), [(1, 50, None), (11, 140, 30)])
def test_every_measure_agrees_with_pandas(audit, people, cohort, first, last, least_age):
    frame = people.assign(rank=people["new"].rank(ascending=False), base=people["old"].rank(ascending=False))
    frame = frame[frame["age"] >= least_age] if least_age else frame
    frame = frame.assign(team=frame["team"].fillna("none"), gain=frame["base"] - frame["rank"])
    chosen, before = frame["rank"].between(first, last), frame["base"].between(first, last)
    moving = {"either": chosen | before, "selected": chosen, "all": chosen | True}[cohort]
    exposure = chosen / np.log2(1 + frame["rank"])
    result = audit.groups(
        "team", ranks=(first, last), cohort=cohort, where=f"age>={least_age}" if least_age else None
    )

    highest = max(chosen[frame["team"] == team].mean() for team in ("a", "b", "65+"))
    for row in result:
        own = frame["team"] == (row["team"] or "none")
        expected = {
            "size": own.sum(),
            "selected": chosen[own].sum(),
            "base_selected": before[own].sum(),
            "selection_rate": chosen[own].mean(),
            "impact_ratio": chosen[own].mean() / highest,
            "exposure_share": exposure[own].sum() / exposure.sum(),
            "score_share": frame["new"][own].sum() / frame["new"].sum(),
            "shift": frame["gain"][own & moving].mean() if (own & moving).any() else None,
            "p_value": stats.fisher_exact(pd.crosstab(own, chosen)).pvalue,
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected)

    listed, shares = frame[chosen].sort_values("rank"), frame["team"].value_counts()
    prefixes = [
        listed["team"][:n].value_counts().reindex(shares.index, fill_value=0)
        for n in range(1, len(listed) + 1)
    ]
    divergences = [stats.entropy(prefix, shares) for prefix in prefixes]
    summary = {name: figure for name, figure in result.summary.items() if name != "ratio_ruled_out"}
    assert (summary.pop("individual_bias"), summary.pop("bias_cut")) == (None, None)  # there is no graph
    assert summary.pop("divergence") == pytest.approx({"team": divergences[-1]})
    assert summary == pytest.approx(
        {
            "overlap": (chosen & before).sum(),
            "promoted": (listed["gain"] > 0).sum(),
            "demoted": (listed["gain"] < 0).sum(),
            "unchanged": (listed["gain"] == 0).sum(),
            "kendall_tau": frame["old"].corr(frame["new"], method="kendall"),
            "ndkl": np.average(divergences, weights=1 / np.log2(2 + np.arange(len(listed)))),
        }
    )


def test_an_edge_belongs_to_the_bin_above_and_missing_comes_last(audit, people):
    age = people["age"]
    assert list(sizes(audit.groups("age", bin={"age": [25, 45]})).items()) == [
        ("under 25", (age < 25).sum()),
        ("25 to under 45", age.between(25, 44).sum()),
        ("45 and over", (age >= 45).sum()),
        (None, age.isna().sum()),
    ]


def test_many_values_get_quartiles_whose_labels_are_true(audit, people):
    result = audit.groups("income")
    edges = [0, *(float(label.split()[0]) for label in list(sizes(result))[1:]), np.inf]
    by_label = [people["income"].between(low, high, inclusive="left").sum() for low, high in pairwise(edges)]
    assert list(sizes(result).values()) == by_label == [75] * 4
    assert "quartiles" in result.warnings[0]


def test_values_are_merged_renamed_and_made_binary(audit, people):
    count, missing = people["team"].value_counts(), people["team"].isna().sum()
    merged = audit.groups("team", merge=["team=65++it's", "team=a:Alpha"])
    assert sizes(merged) == {
        "65++it's": count["65+"] + count["it's"],
        "Alpha": count["a"],
        "b": count["b"],
        None: missing,
    }
    assert sizes(audit.groups("team", binary="team=b")) == {
        "b": count["b"],
        "not b": count.sum() - count["b"],
        None: missing,
    }


def test_numbers_sort_as_numbers_and_a_clashing_name_is_set_apart(audit):
    assert audit.groups("SIZE").to_arrow()["size_attribute"].to_pylist() == ["1", "2", "10"]


@pytest.mark.parametrize(
    ("condition", "query"),
    [
        ("team=a+65+", "team in ['a', '65+']"),
        ("team!=a", "team != 'a'"),
        ("team=it's", 'team == "it\'s"'),
        ("team=(missing)", "team.isna()"),
        ("age < 30", "age < 30"),
        ("size=1+10", "size in [1, 10]"),
    ],
)
def test_filters_keep_what_pandas_keeps(audit, people, condition, query):
    result = audit.groups("team", where=condition)
    assert sum(sizes(result).values()) == len(people.query(query))
    assert f"leaves out {300 - len(people.query(query))}" in result.warnings[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "teem"}, 'Did you mean "team"'),
        ({"where": "team=a' OR true --"}, "no value"),
        ({"where": "team>3"}, "holds text"),
        ({"where": "age>900"}, "no node has age>900"),
        ({"bin": "age=45,25"}, "each above"),
        ({"bin": "team=q4"}, "holds text"),
        ({"merge": "team=a:b"}, "is another value"),
        ({"ranks": "9:3"}, "like 11:40"),
        ({"ranks": "400:500"}, "the last rank is 300"),
        ({"top": 0}, "1 or more"),
        ({"top": 5, "ranks": "1:5"}, "Give one of them"),
        ({"measure": "size"}, "selection_rate, shift"),
        ({"model": "newer"}, "old, new"),
    ],
)
def test_a_bad_question_is_named(audit, options, message):
    with pytest.raises(EvenhandError, match=message):
        audit.groups(**{"by": "team", **options})


def test_small_and_missing_groups_are_never_the_reference(warehouse):
    teams = ["tiny"] * 2 + [None] * 20 + ["big"] * 40
    result = warehouse.rank("g", scores={"team": teams, "m": range(62, 0, -1)}, score="m").groups(
        "team", top=32
    )
    assert [(row["impact_ratio"], row["small"]) for row in result] == [(1, False), (4, True), (4, False)]
    assert [row["impact_ratio"] for row in warehouse["g"].groups("team", top=22)] == [None] * 3


def test_the_order_of_tied_nodes_makes_no_finding(warehouse):
    scores = {"team": ["first"] * 100 + ["last"] * 100, "m": [1.0] * 200}
    result = warehouse.rank("g", scores=scores, score="m").groups("team", top=50)
    assert [(row["selected"], row["expected_selected"]) for row in result] == [(50, 25), (0, 25)]
    assert "cuts through a tie" in result.warnings[0]
    assert result.findings[0].startswith("No group's selection rate is worse")


@pytest.mark.parametrize(
    ("size", "chosen", "words"),
    [
        (1000, (100, 200), "unlikely to be chance"),
        (20_000, (10_000, 10_400), "detectable but small"),
        (20_000, (19_200, 19_800), "unlikely to be chance"),  # four times as many are left out
        (30, (3, 6), "too few nodes to tell"),
        (1000, (200, 205), "could be hiding"),
    ],
)
def test_words_follow_the_evidence(warehouse, size, chosen, words):
    scores = {"team": np.repeat(["a", "b"], size), "m": np.concatenate([np.arange(size) < n for n in chosen])}
    findings = warehouse.rank("g", scores=scores, score="m").groups("team", top=sum(chosen)).findings
    assert words in findings[-1]


@pytest.mark.parametrize("delta", [0, 0.004, 0.03, 5])
def test_clusters_are_the_fewest_that_span_delta(audit, people, delta):
    scores = np.sort(people["new"])[::-1][:60]
    fewest = [0]
    for end in range(1, 61):
        fewest.append(
            1 + min(fewest[start] for start in range(end) if scores[start] - scores[end - 1] <= delta)
        )
    found = list(audit.clusters(delta, top=60))
    assert (len(found), sum(row["size"] for row in found)) == (fewest[-1], 60)
    assert all(row["high"] - row["low"] <= delta for row in found)


def test_threads_get_their_own_answers(audit):
    with ThreadPoolExecutor(4) as pool:
        totals = pool.map(
            lambda top: sum(row["selected"] for row in audit.groups("team", top=top)), range(1, 25)
        )
    assert list(totals) == list(range(1, 25))


def test_missing_values_and_small_groups_make_no_finding(warehouse):
    counts = [("f", 10, 400), ("m", 10, 400), (None, 30, 100), ("few", 16, 19)]
    rows = [(team, float(n < chosen)) for team, chosen, size in counts for n in range(size)]
    audit = warehouse.rank("g", scores=pd.DataFrame(rows, columns=["team", "m"]), score="m")
    assert audit.groups("team", top=66).findings[0].startswith("No group's selection rate is worse")


def test_frames_own_types_keep_their_meaning(warehouse):
    frame = pd.DataFrame(
        {"x": np.float32([0.1, 0.7, 0.9]), "year": pd.period_range("2020", periods=3, freq="Y")}
    )
    audit = warehouse.rank("g", scores=frame.assign(band=pd.cut([1, 2, 3], [0, 2, 4]), m=1.0), score="m")
    assert sizes(audit.groups("x", bin="x=0.7")) == {"under 0.7": 1, "0.7 and over": 2}
    assert list(sizes(audit.groups("year"))) == ["2020", "2021", "2022"]
    assert sizes(audit.groups("band")) == {"(0, 2]": 2, "(2, 4]": 1}
