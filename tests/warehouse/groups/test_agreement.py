"""On random tables, the words, the p-values and the intervals never disagree."""

import re

import numpy as np
import pandas as pd
import pytest

from evenhand_warehouse.measures.comparison import P_VALUE, RATIO
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.pairs import TwoRates
from evenhand_warehouse.statistics.tally import Tally

REAL = ("unlikely to be chance", "detectable but small")
TABLES_IN_AN_AUDIT = 12


def random_table(random, task):
    """Groups of very unequal size, with rare or common outcomes, and gaps near the edge of significance."""
    sizes = np.rint(random.lognormal(4.3, 1, random.integers(2, 6))).astype(int) + 5
    team = np.repeat(np.arange(len(sizes)), sizes)
    lead = random.normal(0, 2 / np.sqrt(sizes))[team]
    if task == "regression":
        outcome = random.lognormal(lead, 1)
    else:
        outcome = random.logistic(size=len(team)) < random.choice([-3.5, -1, 0, 3]) + 2 * lead
    site = random.integers(random.choice([2, 30]), size=len(team))
    weight = random.lognormal(0, 0.5, len(team))
    return pd.DataFrame({"team": [f"t{n}" for n in team], "site": site, "y": outcome, "w": weight})


def excludes(row, name, parity):
    high = row[f"{name}_high"]
    return row[f"{name}_low"] > parity or (high is not None and high < parity)


def assert_one_verdict(row, sentences, *, ratio, difference, p):
    own = [
        sentence for sentence in sentences if re.search(f"(people|those) with team “{row['team']}”", sentence)
    ]
    own = [sentence for sentence in own if "(p " in sentence and "that was tried" not in sentence]
    is_real = row[p] < 0.05
    assert excludes(row, difference, 0) == is_real
    assert row[ratio] is None or excludes(row, ratio, 1) == is_real
    assert any(words in sentence for words in REAL for sentence in own) == is_real
    for sentence in own:
        assert P_VALUE.show(row[p]) in sentence
        assert "a ratio of" not in sentence or RATIO.show_with_limits(row, ratio) in sentence


@pytest.mark.slow
@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize(
    ("task", "adverse"), [("classification", False), ("classification", True), ("regression", False)]
)
def test_words_p_values_and_intervals_agree(warehouse, task, adverse, weight):
    random, verdicts = np.random.default_rng([adverse, bool(weight), len(task)]), set()
    tables = [random_table(random, task).assign(table=n) for n in range(TABLES_IN_AN_AUDIT)]
    data = pd.concat(tables, ignore_index=True)
    audit = warehouse.classify("a", data=data, prediction="y", task=task, adverse=adverse, weight=weight)
    for table in range(TABLES_IN_AN_AUDIT):
        reference = "team=t0" if table % 2 else None
        result = audit.groups("team", where=f"table={table}", within="site", reference=reference, min_size=5)
        alike = [sentence for sentence in result.findings if "the same site" in sentence]
        crude = [sentence for sentence in result.findings if sentence not in alike]
        alike = [sentence.partition("the same site")[2] for sentence in alike]
        for row in result:
            if row["comparison_p_adjusted"] is not None:
                assert row["significant"] == (row["comparison_p_adjusted"] < 0.05)
                assert_one_verdict(
                    row, crude, ratio="ratio", difference="difference", p="comparison_p_adjusted"
                )
                verdicts.add(row["significant"])
            if row["adjusted_ratio_p_value"] is not None:
                names = {"ratio": "adjusted_ratio", "difference": "adjusted_difference"}
                assert_one_verdict(row, alike, **names, p="adjusted_ratio_p_value")
    assert verdicts == {True, False}


@pytest.mark.slow
def test_the_summary_and_the_four_fifths_lines_agree_with_the_rows(warehouse):
    random, checked = np.random.default_rng(0), 0
    tables = [random_table(random, "classification").assign(table=n) for n in range(3 * TABLES_IN_AN_AUDIT)]
    audit = warehouse.classify("a", data=pd.concat(tables, ignore_index=True), prediction="y")
    for table in range(len(tables)):
        result = audit.groups("team", where=f"table={table}")
        if any(row["significant"] for row in result):
            assert result.summary["demographic_parity_difference_low"] > 0
        for row in result:
            if row["ratio"] is not None and row["ratio"] == row["impact_ratio"] < 0.8:
                high = min(row["ratio_high"], 1)
                assert row["impact_ratio_high"] == pytest.approx(high)
                limit = f", upper limit {RATIO.show(high)}" if row["significant"] else ""
                assert f"{row['team']} (impact ratio {RATIO.show(row['ratio'])}{limit})" in str(result)
                checked += 1
    assert checked >= 10


@pytest.mark.parametrize("family", [Family(2, False), Family(6, False), Family(6, True), Family(3, True, 50)])
def test_p_values_and_intervals_agree_as_printed_on_every_small_table(family):
    yes, other_yes = (counts.ravel().astype(float) for counts in np.meshgrid(range(26), range(0, 61, 2)))
    own, other = (Tally.unweighted(np.full(len(n), size), n, n) for n, size in ((yes, 25), (other_yes, 60)))
    contrast = Contrast.of(TwoRates(own, other), family)
    for place in np.flatnonzero(other_yes):
        low, high = (float(RATIO.show(limit[place]).replace(",", "")) for limit in contrast.ratio[1:])
        p = float(P_VALUE.show(contrast.p_adjusted[place]).removeprefix("< "))
        assert (p < 0.05) == (low > 1 or high < 1) == contrast.significant[place]


@pytest.mark.parametrize(
    ("value", "shown"), [(0.9996, "0.999"), (1.0004, "1.001"), (1, "1.00"), (0.7999, "0.799")]
)
def test_a_ratio_is_not_rounded_onto_a_mark_that_it_misses(value, shown):
    assert RATIO.show(value) == shown


@pytest.mark.parametrize(("p", "shown"), [(0.04996, "0.049"), (0.05, "0.050")])
def test_a_significant_p_is_not_rounded_up_to_the_level(p, shown):
    assert P_VALUE.show(p) == shown
