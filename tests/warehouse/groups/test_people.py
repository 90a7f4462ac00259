"""Where people recur, every figure goes by people.

The first tests take every field that a table has, so one that is added later and goes by rows fails here.
"""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from tests.support import row_of

COPIES = 50
COUNTS_ROWS = re.compile("size|selected|.*shortfall|.*unmatched|.*_size|.*_selected")
SCORES = {"score": "score", "label": "truth", "threshold": 0.5}
AUDITS = {
    "decisions": SCORES,
    "adverse": SCORES | {"adverse": True},
    "amounts": {"prediction": "score", "label": "amount", "task": "regression"},
}


@pytest.fixture(scope="module")
def once():
    random = np.random.default_rng(1)
    size = 150
    team = np.resize(["a", "b", "c"], size)
    chance = random.random(size)
    return pd.DataFrame(
        {
            "who": [f"p{number}" for number in range(size)],
            "team": team,
            "site": random.choice(["north", "south", "east"], size),
            "score": np.clip(chance + 0.35 * (team == "a"), 0, 1),
            "truth": random.random(size) < chance,
            "amount": chance + random.normal(size=size),
        }
    )


@pytest.fixture(scope="module", params=list(AUDITS))
def once_and_copied(request, shared_warehouse, once):
    options = AUDITS[request.param]
    copied = pd.concat([once] * COPIES, ignore_index=True)
    return (
        shared_warehouse.classify(f"once_{request.param}", data=once, **options),
        shared_warehouse.classify(f"copied_{request.param}", data=copied, person="who", **options),
    )


def figures(fields):
    return {
        name: value
        for name, value in fields.items()
        if isinstance(value, float) and not COUNTS_ROWS.fullmatch(name)
    }


@pytest.mark.parametrize(
    "asked", [{}, {"within": "site"}, {"within": "site", "reference": "team=b"}], ids=str
)
def test_copies_of_people_give_each_group_the_figures_of_the_people(once_and_copied, asked):
    plain, copied = (audit.groups("team", **asked) for audit in once_and_copied)
    assert [figures(row) for row in copied] == [pytest.approx(figures(row), rel=1e-5) for row in plain]


def test_copies_of_people_give_the_summary_of_the_people(once_and_copied):
    plain, copied = (audit.groups("team") for audit in once_and_copied)
    assert figures(copied.summary) == pytest.approx(figures(plain.summary), rel=1e-5)


@pytest.mark.parametrize("once_and_copied", ["decisions"], indirect=True)
class TestDecisions:
    def test_a_what_if_goes_by_people(self, once_and_copied):
        plain, copied = (audit.groups("team", threshold=0.7)[1] for audit in once_and_copied)
        assert figures(copied) == pytest.approx(figures(plain), rel=1e-5)

    def test_a_finding_counts_both_rows_and_people(self, once_and_copied):
        findings = once_and_copied[1].groups("team").findings
        assert str(findings[0]).startswith("Of 2,500 rows from 50 people with team")

    def test_a_rate_with_few_people_in_its_denominator_is_warned_of(self, once_and_copied):
        warnings = once_and_copied[1].groups("team", min_size=40).warnings
        assert any("rests on fewer than 40 people" in warning for warning in warnings)


def hired(who, requisition, random):
    merit = random.normal(size=who.max() + 1)[who] + random.normal(0, 0.3, requisition.max() + 1)[requisition]
    return merit + random.normal(0, 0.5, len(who)) > 0.3


@pytest.fixture(scope="module")
def applications():
    """People who differ, each of whom applies to a few of many requisitions."""
    random = np.random.default_rng(2)
    people = 1_500
    who = np.repeat(np.arange(people), random.geometric(0.25, people))
    requisition = random.integers(600, size=len(who))
    return pd.DataFrame(
        {
            "who": who,
            "sex": np.where(who % 3, "m", "f"),
            "requisition": [f"r{number}" for number in requisition],
            "hired": hired(who, requisition, random),
            "w": random.uniform(1, 5, people)[who],
        }
    )


def error_of(row, name):
    return (row[f"{name}_high"] - row[f"{name}_low"]) / 2 / 1.96


def clustered_error(applications, terms, weights):
    fit = sm.WLS(applications["hired"].astype(float), terms.astype(float), weights=weights).fit(
        cov_type="cluster", cov_kwds={"groups": applications["who"]}
    )
    return fit.bse.iloc[0]


@pytest.mark.parametrize("weight", [None, "w"])
def test_a_gap_among_many_people_is_as_precise_as_statsmodels_has_it(warehouse, applications, weight):
    audit = warehouse.classify("a", data=applications, prediction="hired", person="who", weight=weight)
    row = row_of(audit.groups("sex", reference="sex=m"), sex="f")
    terms = pd.DataFrame({"f": applications["sex"] == "f", "constant": 1})
    expected = clustered_error(applications, terms, applications.get(weight, 1.0))
    assert error_of(row, "difference") == pytest.approx(expected, rel=0.06)


def test_a_gap_within_requisitions_is_as_precise_as_new_samples_show(warehouse, applications):
    audit = warehouse.classify("a", data=applications, prediction="hired", person="who")
    row = row_of(audit.groups("sex", reference="sex=m", within="requisition"), sex="f")
    # Mantel and Haenszel's difference is the slope on being a woman, with a term for each requisition.
    is_woman = (applications["sex"] == "f").astype(float)
    centred = (is_woman - is_woman.groupby(applications["requisition"]).transform("mean")).to_numpy()
    who = applications["who"].to_numpy()
    requisition, _ = pd.factorize(applications["requisition"])
    random = np.random.default_rng(0)
    gaps = [centred @ hired(who, requisition, random) / (centred @ centred) for _ in range(1_000)]
    assert error_of(row, "adjusted_difference") == pytest.approx(np.std(gaps), rel=0.08)


def test_the_same_pairs_in_many_strata_prove_little(warehouse):
    pairs = [(True, False)] * 7 + [(False, True)] * 3 + [(False, False)] * 15
    rows = [
        (f"{sex}{pair}", sex, f"r{pair}-{copy}", decision)
        for pair, decisions in enumerate(pairs)
        for sex, decision in zip("mf", decisions, strict=True)
        for copy in range(40)
    ]
    data = pd.DataFrame(rows, columns=["who", "sex", "job", "hired"])
    row = warehouse.classify("a", data=data, prediction="hired", person="who").groups("sex", within="job")[0]
    assert min(row["adjusted_ratio_p_value"], row["within_p_value"]) > 0.15


def test_a_warning_names_the_group_that_is_mostly_one_person(warehouse, once):
    data = pd.concat([once, once.iloc[[1] * 100]], ignore_index=True)
    warnings = warehouse.classify("a", data=data, person="who", **SCORES).groups("team").warnings
    assert any("rests on one person in team b, so" in warning for warning in warnings)


def test_each_stage_of_a_funnel_goes_by_people(warehouse, once):
    data = once[["who", "team"]].assign(screen=once["score"] > 0.3)
    data["offer"] = once["truth"].where(data["screen"])
    copied = pd.concat([data] * COPIES, ignore_index=True)
    plain = warehouse.funnel("once", data=data, stages="screen,offer").groups("team", stage="offer")
    audit = warehouse.funnel("copied", data=copied, stages="screen,offer", person="who")
    expected = [pytest.approx(figures(row), rel=1e-5) for row in plain]
    assert [figures(row) for row in audit.groups("team", stage="offer")] == expected
