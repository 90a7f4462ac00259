"""The group table's rows and summary."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evenhand import EvenhandError
from tests.support import row_of


@pytest.fixture(
    scope="module",
    params=[(1, 50, None), (11, 140, 30)],
    ids=["the top", "a filtered range"],
)
def selection(request, audit, people):
    """A question of the ranking, and the same selection made with pandas."""
    first, last, min_age = request.param
    question = {"ranks": (first, last)}
    frame = people.assign(rank=people["new"].rank(ascending=False), base=people["old"].rank(ascending=False))
    if min_age:
        question["where"] = f"age>={min_age}"
        frame = frame[frame["age"] >= min_age]
    frame = frame.assign(
        team=frame["team"].fillna("none"),
        gain=frame["base"] - frame["rank"],
        chosen=frame["rank"].between(first, last),
        chosen_before=frame["base"].between(first, last),
    )
    return SimpleNamespace(question=question, frame=frame, result=audit.groups("team", **question))


def test_each_groups_measures_agree_with_pandas(selection):
    frame = selection.frame
    exposure = frame.chosen / np.log2(1 + frame["rank"])
    highest = max(frame.chosen[frame.team == team].mean() for team in ("a", "b", "65+"))
    for row in selection.result:
        members = frame.team == (row["team"] or "none")
        expected = {
            "size": members.sum(),
            "selected": frame.chosen[members].sum(),
            "base_selected": frame.chosen_before[members].sum(),
            "selection_rate": frame.chosen[members].mean(),
            "impact_ratio": frame.chosen[members].mean() / highest,
            "exposure_share": exposure[members].sum() / exposure.sum(),
            "score_share": frame["new"][members].sum() / frame["new"].sum(),
            "p_value": stats.fisher_exact(pd.crosstab(members, frame.chosen)).pvalue,
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("cohort", "query"), [("either", "chosen or chosen_before"), ("selected", "chosen"), ("all", "rank > 0")]
)
def test_the_shift_is_the_mean_gain_of_its_cohort(audit, selection, cohort, query):
    gains = selection.frame.query(query).groupby("team").gain.mean()
    for row in audit.groups("team", cohort=cohort, **selection.question):
        assert row["shift"] == pytest.approx(gains.get(row["team"] or "none"))


def test_the_summary_agrees_with_pandas(selection):
    frame = selection.frame
    listed = frame[frame.chosen].sort_values("rank")
    shares = frame.team.value_counts()
    prefixes = pd.get_dummies(listed.team).reindex(columns=shares.index, fill_value=False).cumsum()
    divergences = stats.entropy(prefixes, shares, axis=1)
    expected = {
        "overlap": (frame.chosen & frame.chosen_before).sum(),
        "promoted": (listed.gain > 0).sum(),
        "demoted": (listed.gain < 0).sum(),
        "unchanged": (listed.gain == 0).sum(),
        "kendall_tau": frame["old"].corr(frame["new"], method="kendall"),
        "ndkl": np.average(divergences, weights=1 / np.log2(2 + np.arange(len(listed)))),
        "individual_bias": None,  # there is no graph
        "bias_cut": None,
        "divergence": divergences[-1],
    }
    summary = selection.result.summary | {"divergence": selection.result.summary["divergence"]["team"]}
    del summary["ratio_ruled_out"]
    assert summary == pytest.approx(expected)


def test_an_attribute_with_a_fields_name_is_set_apart(audit):
    assert audit.groups("SIZE").to_arrow().column_names[:2] == ["size_attribute", "size"]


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
        ({"bin": "age"}, "write it like age=25,45"),
        ({"reference": "team=z"}, 'no team "z"'),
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


def test_json_names_the_reference_as_it_names_a_group(three_teams):
    rows = json.loads(three_teams.to_json())["groups"]
    assert [row["compared_with"] for row in rows] == [{"team": "red"}] * 3


def test_the_plain_p_value_compares_with_everyone_else(three_teams):
    assert row_of(three_teams, team="green")["p_value"] == pytest.approx(1)


def test_a_table_for_people_has_only_the_one_comparison(three_teams):
    header = str(three_teams).splitlines()[2].split()
    assert header == ["team", "size", "selected", "selection_rate", "ratio", "difference", "p"]


def test_a_gap_of_rates_is_in_points(three_teams):
    assert "demographic_parity_difference: 30.0 points (" in str(three_teams)


def test_a_table_can_be_pickled(three_teams):
    assert str(pickle.loads(pickle.dumps(three_teams))) == str(three_teams)


def test_an_error_can_be_pickled_with_the_options_that_it_names(audit):
    with pytest.raises(EvenhandError) as caught:
        audit.groups("teem")
    assert pickle.loads(pickle.dumps(caught.value)).lines == caught.value.lines


def test_threads_get_their_own_answers(audit):
    def selected(top):
        return sum(row["selected"] for row in audit.groups("team", top=top))

    tops = list(range(1, 9))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(selected, tops)) == tops


@pytest.mark.parametrize("delta", [0, 0.004, 0.03, 5])
def test_clusters_are_the_fewest_that_span_delta(audit, people, delta):
    scores = np.sort(people["new"])[::-1][:60]
    fewest = [0]
    for end in range(1, 61):
        fewest.append(
            1 + min(fewest[start] for start in range(end) if scores[start] - scores[end - 1] <= delta)
        )
    found = list(audit.clusters(delta, top=60))
    assert len(found) == fewest[-1]
    assert sum(row["size"] for row in found) == 60
    assert all(row["high"] - row["low"] <= delta for row in found)
