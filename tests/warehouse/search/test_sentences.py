"""A search's p-values, verdicts and words agree, and it says what it could have missed."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evenhand_warehouse.search import chance


def teams(warehouse, **counts):
    """Each team has so many selected, of so many."""
    rows = []
    for team, (selected, size) in counts.items():
        rows += [(team, person < selected) for person in range(size)]
    return warehouse.classify("d", data=pd.DataFrame(rows, columns=["team", "y"]), prediction="y")


@pytest.mark.parametrize(
    ("p_adjusted", "printed", "flagged"),
    [(0.049, "0.049", True), (0.04996, "0.049", True), (0.05, "0.050", False), (0.0504, "0.050", False)],
)
def test_the_verdict_the_printed_p_and_the_words_agree(warehouse, monkeypatch, p_adjusted, printed, flagged):
    monkeypatch.setattr(chance.Chance, "p_adjusted", lambda _, z, side: np.where(z > 0, p_adjusted, 1))
    result = teams(warehouse, a=(30, 100), b=(45, 100)).scan()
    assert result[0]["significant"] is flagged
    assert re.search(rf"{printed} +{'yes' if flagged else 'no'}", str(result))
    assert (f"(p = {printed})" if flagged else "none with known attributes stands out") in result.findings[0]


def test_the_least_p_of_the_shuffles_is_printed_as_a_bound(warehouse):
    result = teams(warehouse, a=(10, 100), b=(90, 100)).scan()
    assert result[0]["p_adjusted"] == 0.001
    assert str(result).count("≤ 0.001") == str(result).count("0.001") == 3


@pytest.mark.parametrize("work", [0, chance.MAX_WORK_PER_SHUFFLE])
@pytest.mark.parametrize(("team", "size"), [("small", 20), ("large", 400)])
def test_a_group_is_flagged_at_the_rate_named_and_not_above_it(warehouse, monkeypatch, work, team, size):
    monkeypatch.setattr(chance, "MAX_WORK_PER_SHUFFLE", work)
    even = {"small": (10, 20), "large": (200, 400), "rest": (290, 580)}
    finding = teams(warehouse, **even).scan().findings[1]
    highest = float(
        re.search(rf"group of {size} would have been flagged only at ([\d.]+)% or less", finding)[1]
    )

    def flagged(selected):
        moved = even | {team: (selected, size), "rest": (290 + size // 2 - selected, 580)}
        return any(row["significant"] for row in teams(warehouse, **moved).scan() if row["team"] == team)

    selected = round(highest / 100 * size)
    assert flagged(selected)
    assert not flagged(selected + 1)


def test_it_says_when_a_group_is_too_small_ever_to_be_flagged(warehouse):
    finding = teams(warehouse, small=(1, 20), large=(20, 400), rest=(29, 580)).scan().findings[1]
    assert "A group of 20 could not have been flagged, however it was treated." in finding


def test_the_mean_that_would_be_flagged_is_so_many_standard_errors_out(warehouse, monkeypatch):
    monkeypatch.setattr(chance, "MAX_WORK_PER_SHUFFLE", 0)
    frame = pd.DataFrame({"team": ["a"] * 100 + ["b"] * 300, "pay": [400.0, 600.0] * 200})
    finding = warehouse.classify("d", data=frame, prediction="pay", task="regression").scan().findings[1]
    lowest = 500 - stats.norm.isf(0.05 / 2) * frame["pay"].std() * np.sqrt(1 / 100 - 1 / 400)
    assert f"A group of 100 would have been flagged only at {lowest:.0f} or less." in finding


def test_no_gap_is_finding_to_hide_when_all_have_the_same_outcome(warehouse):
    finding = teams(warehouse, a=(0, 100), b=(0, 100)).scan().findings[1]
    assert finding == "The selection rate over everyone is 0.0%."


def test_a_wide_range_by_chance_is_not_left_to_cast_doubt_on_a_finding(warehouse):
    small = {f"small{number}": (10, 20) for number in range(12)}
    printed = str(teams(warehouse, low=(800, 2000), high=(1100, 2000), **small).scan())
    assert "That range is set by the smallest groups" in printed
