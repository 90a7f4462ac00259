"""Rates after controls, as a user asks for them."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import special

from tests.support import people_from, row_of

FIELDS = [
    f"adjusted_{name}{end}" for name in ("ratio", "difference", "odds_ratio") for end in ("", "_low", "_high")
]
# Each team hires both sexes alike, and most women apply to the one that hires few.
TEAMS = [("f", "a", 100, 80), ("f", "b", 400, 80), ("m", "a", 400, 320), ("m", "b", 100, 20)]


@pytest.fixture(scope="module")
def applicants():
    random = np.random.default_rng(0)
    size = 4_000
    is_woman = random.random(size) < 0.4
    score = random.normal(-0.5 * is_woman)
    team = random.integers(3, size=size)
    chance = special.expit(score + 0.4 * team - 0.5 * is_woman)
    hired = random.random(size) < chance
    return pd.DataFrame(
        {
            "sex": np.where(is_woman, "f", "m"),
            "test": score,
            "team": np.array(["a", "b", "c"])[team],
            "hired": hired.astype(int),
            "good": random.random(size) < chance,
            "stayed": pd.Series(random.random(size) < chance, dtype="boolean").where(hired),
            "w": random.lognormal(sigma=0.5, size=size),
        }
    )


@pytest.fixture(scope="module")
def ask(shared_warehouse):
    def groups(data, *, build=None, controls="test,team", **question):
        audit = shared_warehouse.classify("rates", data=data, prediction="hired", **(build or {}))
        return audit.groups("sex", reference="sex=m", controls=controls, **question)

    return groups


@pytest.fixture(scope="module")
def women(ask, applicants):
    return row_of(ask(applicants), sex="f")


def figures(row):
    return [row[name] for name in FIELDS]


def observed_and_expected(rows, outcome="hired"):
    """By an ordinary logit, which on so many rows is all but Firth's."""
    fit = smf.logit(f"{outcome} ~ test + team", rows[rows["sex"] == "m"]).fit(disp=0)
    women = rows[rows["sex"] == "f"]
    return women[outcome].mean(), fit.predict(women).mean()


def in_teams(ask, counts, **question):
    return ask(people_from(["sex", "team"], counts), controls="team", **question)


def test_the_difference_is_the_observed_rate_less_the_expected(women, applicants):
    observed, expected = observed_and_expected(applicants)
    assert women["adjusted_difference"] == pytest.approx(observed - expected, abs=2e-4)


def test_the_ratio_is_the_observed_rate_over_the_expected(women, applicants):
    observed, expected = observed_and_expected(applicants)
    assert women["adjusted_ratio"] == pytest.approx(observed / expected, abs=5e-4)


def test_the_odds_ratio_is_that_of_statsmodels(women, applicants):
    fit = smf.logit("hired ~ test + team + C(sex, Treatment('m'))", applicants).fit(disp=0)
    [term] = [name for name in fit.params.index if "sex" in name]
    assert figures(women)[6:] == pytest.approx(np.exp([fit.params[term], *fit.conf_int().loc[term]]))


def test_a_harmful_outcome_has_the_same_figures(ask, applicants, women):
    assert figures(row_of(ask(applicants, build={"adverse": True}), sex="f")) == pytest.approx(figures(women))


def test_a_false_positive_rate_is_fitted_among_the_negatives(ask, applicants):
    row = row_of(ask(applicants, build={"label": "good"}, measure="fpr"), sex="f")
    observed, expected = observed_and_expected(applicants[~applicants["good"]])
    assert row["adjusted_difference"] == pytest.approx(observed - expected, abs=5e-4)


def test_the_scale_of_the_weights_changes_nothing(ask, applicants):
    small, large = (
        row_of(ask(applicants.assign(w=applicants["w"] * scale), build={"weight": "w"}), sex="f")
        for scale in (0.001, 1_000)
    )
    assert figures(small) == pytest.approx(figures(large), rel=1e-6)


def test_copies_of_each_persons_row_do_not_narrow_the_intervals(ask, applicants, women):
    thrice = pd.concat([applicants.assign(who=range(len(applicants)))] * 3)
    row = row_of(ask(thrice, build={"person": "who"}), sex="f")
    assert figures(row) == pytest.approx(figures(women), abs=0.004)


def test_a_stage_is_fitted_among_those_who_came_to_it(shared_warehouse, applicants):
    funnel = shared_warehouse.funnel("two_stages", data=applicants, stages=["hired", "stayed"])
    result = funnel.groups("sex", reference="sex=m", controls="test,team", stage="stayed")
    observed, expected = observed_and_expected(applicants.dropna().astype({"stayed": int}), "stayed")
    assert row_of(result, sex="f")["adjusted_difference"] == pytest.approx(observed - expected, abs=5e-4)


def test_a_gap_that_goes_wholly_with_a_control_is_gone_after_it(ask):
    assert row_of(in_teams(ask, TEAMS), sex="f")["adjusted_difference"] == pytest.approx(0, abs=1e-6)


def test_a_control_that_tells_nothing_leaves_the_interval_much_as_it_was(ask):
    counts = [(sex, team, 150, hired) for sex, hired in (("f", 45), ("m", 58)) for team in "ab"]
    row = row_of(in_teams(ask, counts), sex="f")
    assert figures(row)[:3] == pytest.approx([row["ratio"], row["ratio_low"], row["ratio_high"]], abs=0.004)


class TestACategoryThatTheReferenceLacks:
    @pytest.fixture(scope="class")
    @staticmethod
    def result(ask):
        return in_teams(ask, [*TEAMS, ("f", "c", 60, 0)])

    def test_its_members_count_on_neither_side(self, result):
        assert row_of(result, sex="f")["adjusted_difference"] == pytest.approx(0, abs=1e-6)

    def test_they_are_not_among_those_whom_the_figure_rests_on(self, result):
        assert row_of(result, sex="f")["adjusted_size"] == 500

    def test_they_are_counted_in_a_warning(self, result):
        assert "leave out 60 people, because nobody in the reference" in " ".join(result.warnings)


def why_undefined(result, field):
    [row] = [row for row in json.loads(result.to_json())["groups"] if row["group"] == {"sex": "f"}]
    return row["undefined"][field]


class TestAGroupWithoutAYes:
    @pytest.fixture(scope="class")
    @staticmethod
    def result(ask):
        return in_teams(ask, [("f", "a", 30, 0), ("f", "b", 30, 0), *TEAMS[2:]])

    def test_it_has_a_difference(self, result):
        assert row_of(result, sex="f")["adjusted_difference"] == pytest.approx(-0.5)

    def test_it_is_told_why_it_has_no_odds_ratio(self, result):
        assert "separation" in why_undefined(result, "adjusted_odds_ratio")


def test_a_reference_without_a_yes_gives_no_ratio(ask):
    result = in_teams(ask, [*TEAMS[:2], ("m", "a", 50, 0), ("m", "b", 50, 0)])
    assert row_of(result, sex="f")["adjusted_ratio"] is None


def test_a_reference_that_is_too_small_for_the_controls_gives_no_figure(ask):
    counts = [(sex, f"t{team}", size, team % 2) for sex, size in (("f", 3), ("m", 1)) for team in range(25)]
    assert "too small for so many controls" in why_undefined(in_teams(ask, counts), "adjusted_difference")


def test_a_reference_that_lacks_every_control_still_has_the_fields(ask):
    result = in_teams(ask, [*TEAMS[:2], ("m", None, 50, 10)])
    assert figures(row_of(result, sex="f")) == [None] * len(FIELDS)


def test_a_control_that_sets_some_apart_is_not_called_collinear(ask):
    result = in_teams(ask, [("f", "a", 50, 10), ("f", "b", 50, 10), ("m", "a", 50, 10)])
    assert result.controls["dropped"] == []


def test_a_rare_outcome_is_warned_of(ask):
    result = in_teams(ask, [*TEAMS[:2], ("m", "a", 300, 3), ("m", "b", 300, 1)])
    assert "occurs 4 times" in " ".join(result.warnings)


def test_compas(data, warehouse):
    columns = ["race", "age", "priors_count", "sex", "c_charge_degree", "decile_score"]
    [file] = data("compas").glob("*.csv")
    audit = warehouse.classify("compas", data=pd.read_csv(file)[columns], score="decile_score", threshold=5)
    result = audit.groups(
        "race", reference="race=Caucasian", where="race=Caucasian+African-American", controls=columns[1:5]
    )
    row = row_of(result, race="African-American")
    assert [row["adjusted_difference"], row["adjusted_odds_ratio"]] == pytest.approx(
        [0.0824, 1.586], abs=5e-4
    )
