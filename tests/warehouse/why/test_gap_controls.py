"""A gap within other attributes, against brute force, published figures and tables with a known answer."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evenhand
from evenhand_warehouse.why import conclusion
from evenhand_warehouse.why.controls import MAX_TRIED, Control, Effect, controls_of
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.holding import Held
from evenhand_warehouse.why.strata import for_reading, strata_of
from tests.support import people_from
from tests.warehouse.why.conftest import table_of

# Bickel, Hammel and O'Connell, 1975: applicants and admissions in the six largest departments.
BERKELEY = {
    "man": [(825, 512), (560, 353), (325, 120), (417, 138), (191, 53), (373, 22)],
    "woman": [(108, 89), (25, 17), (593, 202), (375, 131), (393, 94), (341, 24)],
}
# Women do 10 points better in each job, and most apply for the hard one.
SIMPSON = [("m", "easy", 800, 560), ("m", "hard", 200, 20), ("f", "easy", 200, 160), ("f", "hard", 800, 160)]


def weighted_gap(people, *, by, group, reference, within, outcome):
    """Mantel and Haenszel's average of the gaps in the strata that hold both sides."""
    gaps = []
    weights = []
    for _, stratum in people.groupby(within, dropna=False):
        own = stratum.loc[stratum[by] == group, outcome]
        other = stratum.loc[stratum[by] == reference, outcome]
        if len(own) and len(other):
            gaps.append(own.mean() - other.mean())
            weights.append(len(own) * len(other) / (len(own) + len(other)))
    return np.average(gaps, weights=weights)


def explained(table):
    gap = Gap.of(table)
    return gap, controls_of(gap)


def effects(table):
    return {control.held.name: control.effect for control in explained(table)[1].all()}


def headline(table):
    return conclusion.conclude(*explained(table)).headline


def applicants(seed, size=3000):
    """Hiring goes by sex, degree and years. Women have fewer degrees and years, and regions are noise."""
    random = np.random.default_rng(seed)
    is_man = random.random(size) < 0.5
    degree = random.random(size) < np.where(is_man, 0.7, 0.3)
    years = random.binomial(4, np.where(is_man, 0.65, 0.35))
    chance = 0.05 + 0.1 * is_man + 0.4 * degree + 0.1 * years
    columns = {"sex": np.where(is_man, "m", "f"), "degree": np.where(degree, "yes", "no"), "years": years}
    noise = {"region": random.choice(list("abcde"), size), "income": random.normal(size=size)}
    return pd.DataFrame(columns | noise | {"hired": random.random(size) < chance})


PEOPLE = applicants(0)


@pytest.fixture(scope="module")
def hiring(tabled):
    return tabled(PEOPLE)


@pytest.fixture(scope="module")
def berkeley(tabled):
    counts = []
    for sex, departments in BERKELEY.items():
        counts += [(sex, name, *pair) for name, pair in zip("ABCDEF", departments, strict=True)]
    return tabled(people_from(["sex", "department"], counts))


@pytest.fixture(scope="module")
def compas(tmp_path_factory, data):
    data("compas")
    warehouse = evenhand.open(tmp_path_factory.mktemp("compas"))
    warehouse.classify("compas", dataset="compas")
    sql = "SELECT *, score >= 5 AS high FROM compas.subjects JOIN compas.predictions USING (id)"
    people = warehouse.sql(sql).to_pandas()
    return people, table_of(warehouse, "compas", by="race", reference="race=Caucasian")


def test_each_exact_control_on_compas_is_the_brute_force_gap(compas):
    people, table = compas
    exact = [control for control in explained(table)[1].all() if not control.held.cuts]
    sides = {"by": "race", "group": "African-American", "reference": "Caucasian", "outcome": "high"}
    expected = [weighted_gap(people, within=list(control.held.attributes), **sides) for control in exact]
    assert len(exact) > 8
    assert [control.left[0] for control in exact] == pytest.approx(expected)


def test_compass_other_scores_are_not_held_alike(compas):
    _, controls = explained(compas[1])
    assert "score_text" not in [control.held.name for control in controls.all()]


@pytest.mark.parametrize("within", [["degree"], ["years"], ["degree", "years"]])
def test_a_gap_that_is_left_is_the_brute_force_one(hiring, within):
    [control] = [each for each in explained(hiring)[1].all() if list(each.held.attributes) == within]
    expected = weighted_gap(PEOPLE, by="sex", group="f", reference="m", within=within, outcome="hired")
    assert control.left[0] == pytest.approx(expected)


def test_a_control_has_the_figures_that_the_group_table_gives_within_it(tabled):
    table = tabled(PEOPLE, "sex,region", within="degree")
    gap, controls = explained(table)
    [control] = [each for each in controls.singles if each.held.name == "degree"]
    fields = table.rows[gap.row].fields
    assert control.left == pytest.approx(
        [fields[f"adjusted_difference{end}"] for end in ("", "_low", "_high")]
    )


def test_what_was_planted_narrows_the_gap_and_noise_does_not(hiring):
    assert effects(hiring) == {
        "degree and years": Effect.NARROWS,
        "degree": Effect.NARROWS,
        "years": Effect.NARROWS,
        "region": Effect.UNCLEAR,
        "band of income": Effect.UNCLEAR,
    }


def test_the_headline_has_the_share_of_the_attribute_that_accounts_for_most(hiring):
    rates = PEOPLE.groupby("sex").hired.mean()
    left = weighted_gap(PEOPLE, by="sex", group="f", reference="m", within="degree", outcome="hired")
    share = 1 - left / (rates["f"] - rates["m"])
    assert headline(hiring) == f"About {share:.0%} of the gap goes with degree, and the rest remains."


@pytest.mark.slow
def test_the_change_by_an_attribute_with_no_bearing_is_seldom_taken_for_more_than_chance(tabled):
    """Each attribute goes with sex, so holding it alike moves the gap, but only by chance."""
    random = np.random.default_rng(1)
    is_man = random.random(600) < 0.5
    columns = {f"x{n}": random.binomial(5, np.where(is_man, 0.62, 0.38)) for n in range(100)}
    hired = random.random(600) < np.where(is_man, 0.6, 0.4)
    gap = Gap.of(tabled(pd.DataFrame({"sex": np.where(is_man, "m", "f"), "hired": hired, **columns})))
    p_values = np.array([Control.of(gap, Held.exactly(name), 1).p_of_the_change for name in columns])
    assert (np.mean(p_values < 0.05) <= 0.1, 0.35 < np.mean(p_values < 0.5) < 0.65) == (True, True)


def test_berkeleys_gap_against_women_turns_round_within_departments(berkeley):
    gap, controls = explained(berkeley)
    assert (gap.difference[0], controls.singles[0].left[0]) == pytest.approx((-0.1416, 0.0184), abs=1e-4)


def test_berkeleys_reversal_is_said_to_be_within_chance(berkeley):
    said = " ".join(conclusion.conclude(*explained(berkeley)).sentences())
    assert "leans the other way, which could be chance" in said


def test_berkeleys_gap_is_said_to_go_with_the_department(berkeley):
    assert headline(berkeley) == "All or most of the gap goes with department."


def test_berkeleys_strata_are_the_published_counts(berkeley):
    strata = strata_of(Gap.of(berkeley), Held.exactly("department"))
    women = [(stratum.own.count, round(stratum.own.count * stratum.own.value)) for stratum in strata]
    assert women == BERKELEY["woman"]


def test_a_reversal_beyond_chance_leads(tabled):
    table = tabled(people_from(["sex", "job"], SIMPSON))
    assert headline(table) == "The gap reverses among people with the same job."


def test_a_gap_that_strata_hide_is_found(tabled):
    counts = [
        ("m", "easy", 500, 400),
        ("m", "hard", 500, 150),
        ("f", "easy", 800, 520),
        ("f", "hard", 200, 30),
    ]
    assert effects(tabled(people_from(["sex", "job"], counts))) == {"job": Effect.REVEALS}


def test_a_gap_that_strata_shrink_from_view_widens(tabled):
    counts = [
        ("m", "easy", 500, 450),
        ("m", "hard", 500, 200),
        ("f", "easy", 800, 520),
        ("f", "hard", 200, 30),
    ]
    assert effects(tabled(people_from(["sex", "job"], counts))) == {"job": Effect.WIDENS}


def test_no_share_is_given_of_a_gap_that_could_be_chance(tabled):
    counts = [("m", "easy", 30, 18), ("m", "hard", 10, 2), ("f", "easy", 15, 9), ("f", "hard", 25, 5)]
    assert headline(tabled(people_from(["sex", "job"], counts))) == conclusion.COULD_BE_CHANCE


@pytest.mark.parametrize(
    "counts",
    [
        [("m", "a", 300, 200), ("m", "b", 30, 10), ("f", "b", 30, 10), ("f", "c", 300, 50)],
        [("m", "a", 60, 55), ("m", "b", 300, 3), ("f", "b", 300, 3)],
    ],
    ids=["most have no match", "most who were hired have no match"],
)
def test_nothing_is_claimed_where_too_few_are_alike(tabled, counts):
    assert effects(tabled(people_from(["sex", "job"], counts))) == {"job": Effect.TOO_FEW}


def test_a_column_that_restates_the_outcome_does_not_lead(tabled):
    table = tabled(PEOPLE.assign(status=np.where(PEOPLE.hired, "offer", "closed")))
    assert (effects(table)["status"], "goes with degree" in headline(table)) == (Effect.SETTLES, True)


def test_the_questions_own_bins_are_kept(tabled):
    [control] = [
        each for each in explained(tabled(PEOPLE, bin="income=0"))[1].singles if each.held.topic == "income"
    ]
    people = PEOPLE.assign(income=PEOPLE.income >= 0)
    expected = weighted_gap(people, by="sex", group="f", reference="m", within="income", outcome="hired")
    assert control.left[0] == pytest.approx(expected)


def test_a_mean_is_compared_within_attributes_too(tabled):
    people = PEOPLE.assign(pay=PEOPLE.years * 3.0 + (PEOPLE.sex == "m") + PEOPLE.income).drop(columns="hired")
    table = tabled(people, building={"prediction": "pay", "task": "regression"}, reference="sex=m")
    expected = weighted_gap(people, by="sex", group="f", reference="m", within="years", outcome="pay")
    assert explained(table)[1].singles[0].left[0] == pytest.approx(expected)


def test_an_amount_is_shown_in_bands_that_hold_all_of_the_group(hiring):
    gap = Gap.of(hiring)
    strata = strata_of(gap, for_reading(gap, Held.exactly("income")))
    assert (len(strata), sum(stratum.own.count for stratum in strata)) == (6, (PEOPLE.sex == "f").sum())


@pytest.fixture(scope="module")
def wide():
    random = np.random.default_rng(2)
    noise = pd.DataFrame(random.integers(0, 3, (300, 60))).add_prefix("x")
    return pd.concat([applicants(2, 300)[["sex", "hired"]], noise], axis=1)


def test_what_a_wide_table_leaves_untried_is_counted(tabled, wide):
    _, controls = explained(tabled(wide))
    [untried] = controls.untried.values()
    assert (len(controls.singles), len(untried)) == (MAX_TRIED, 60 - MAX_TRIED)


def test_an_attribute_that_is_asked_for_is_tried_however_late_it_comes(tabled, wide):
    assert "x59" in effects(tabled(wide, within="x59"))


def p_values_of_changes(table, names):
    gap = Gap.of(table)
    return np.array([Control.of(gap, Held.exactly(name), 1).p_of_the_change for name in names])


def test_what_bears_on_pay_but_not_on_the_group_seldom_accounts_for_the_gap(tabled):
    """One group has more of each by chance, which moves the gap, but is no explanation of it."""
    random = np.random.default_rng(4)
    is_man = random.random(2000) < 0.5
    columns = {f"x{n}": random.integers(0, 2, 2000) for n in range(12)}
    people = pd.DataFrame(
        {"sex": np.where(is_man, "m", "f"), "pay": sum(columns.values()) + is_man, **columns}
    )
    table = tabled(people, building={"prediction": "pay", "task": "regression"}, reference="sex=m")
    assert np.sum(p_values_of_changes(table, columns) < 0.05) <= 2


def test_with_survey_weights_the_change_has_the_variance_of_its_two_averages(tabled):
    random = np.random.default_rng(5)
    people = PEOPLE[["sex", "degree", "hired"]].assign(w=random.lognormal(0, 0.3, len(PEOPLE)))
    people.loc[(people.sex == "m") & (people.degree == "yes"), "w"] *= 6
    people["hired"] = random.random(len(people)) < np.where(people.sex == "m", 0.55, 0.4)
    gap = Gap.of(tabled(people, building={"prediction": "hired", "weight": "w"}))
    control = Control.of(gap, Held.exactly("degree"), 1)

    cells = people.pivot_table("w", "degree", "sex", aggfunc="sum")
    shares = cells.prod(axis=1) / cells.sum(axis=1)
    shares /= shares.sum()
    variance = 0
    for sex, side in people.groupby("sex"):
        in_the_change = side.w * side.degree.map(shares / cells[sex]) - side.w / side.w.sum()
        rate = np.average(side.hired, weights=side.w)
        variance += rate * (1 - rate) * (in_the_change**2).sum()
    z = (control.left[0] - gap.difference[0]) / np.sqrt(variance)
    assert control.p_of_the_change == pytest.approx(2 * stats.norm.sf(abs(z)), abs=1e-3)


def test_the_attribute_that_was_asked_about_gets_a_sentence(tabled):
    said = conclusion.conclude(*explained(tabled(PEOPLE, within="region"))).sentences()
    assert sum("who have the same region" in sentence for sentence in said) == 1


def test_a_gap_that_the_table_finds_within_an_attribute_is_not_called_chance(tabled):
    counts = [("m", "easy", 100, 80), ("m", "hard", 100, 30), ("f", "easy", 140, 95), ("f", "hard", 60, 12)]
    people = pd.DataFrame(people_from(["sex", "job"], counts))
    noise = pd.DataFrame(np.random.default_rng(6).integers(0, 2, (len(people), 10))).add_prefix("x")
    assert effects(tabled(pd.concat([people, noise], axis=1), within="job"))["job"] is Effect.REVEALS


@pytest.mark.parametrize(("bins", "name"), [("years=2", "band of years"), ("years=none", "years")])
def test_those_in_one_bin_are_not_said_to_have_the_same_amount(tabled, bins, name):
    assert name in effects(tabled(PEOPLE, bin=bins))
