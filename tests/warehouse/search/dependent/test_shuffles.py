"""The shuffles of people and inside pools, against the same made on the rows."""

import numpy as np
import pytest

from evenhand_warehouse.search import chance
from evenhand_warehouse.search.dependent.chance import BoundedChance
from evenhand_warehouse.search.dependent.shuffles import InsidePools, WholeUnits

OVER = ("gender", "age", "job")


class Reversing:
    """Stands in for a generator, so that a test knows how the people were dealt."""

    def permutation(self, values):
        return values[::-1]


def plain_shuffled_z(rows, own):
    y = rows["x"] - rows["x"].sum() / rows["e"].sum() * rows["e"]
    of_people = y.groupby(rows["id"]).sum()
    is_member = of_people.index.isin(rows["id"][own])
    share = rows["e"][own].sum() / rows["e"].sum()
    if_alike = of_people.var() * is_member.sum() * (1 - is_member.mean())
    as_shown = ((of_people * (is_member - share)) ** 2).sum()
    return y[own].sum() / np.sqrt(max(if_alike, as_shown))


def test_a_person_takes_their_rows_in_every_kind_of_query_with_them(recurring):
    searched = recurring.searched(OVER)
    first, *_ = WholeUnits(searched.totals, searched.space, searched.totals.units).shuffles(Reversing())

    stored = searched.outcomes.select("DISTINCT person, id", "ORDER BY person")["id"].to_pylist()
    ids = [int(each) for each in stored]
    profiles = recurring.rows.groupby("id")[["gender", "age"]].first().loc[ids[::-1]].set_axis(ids)
    dealt = recurring._replace(rows=recurring.rows.drop(columns=["gender", "age"]).join(profiles, on="id"))
    expected = []
    for group in range(len(searched.z)):
        values = searched.space.group(group).as_dict()
        context = dealt.holds({name: values[name] for name in values if name == "job"})
        expected.append(plain_shuffled_z(dealt.rows[context], dealt.holds(values)[context]))
    assert first.z[:, 0] == pytest.approx(expected)


@pytest.fixture(scope="module")
def z_inside_pools(once):
    searched = once.searched(OVER)
    shuffler = InsidePools(searched.totals, searched.space, errors=searched.evidence.error_in_pools)
    return np.hstack([shuffled.z for shuffled in shuffler.shuffles(np.random.default_rng(0))])


def test_inside_pools_every_groups_z_has_a_mean_of_0(z_inside_pools):
    assert z_inside_pools.mean(axis=1) == pytest.approx(0, abs=0.13)


def test_inside_pools_every_groups_z_has_a_deviation_of_1(z_inside_pools):
    assert z_inside_pools.std(axis=1) == pytest.approx(1, abs=0.09)


def test_the_groups_that_name_no_attribute_of_people_do_not_move(recurring):
    searched = recurring.searched()
    named = [set(searched.space.group(group).attributes) for group in range(len(searched.z))]
    assert searched.chance(0).unmoved == sum(names <= {"job", "shown"} for names in named)


def test_with_such_groups_there_is_no_gap_by_chance(recurring):
    assert recurring.scan().summary["gap_by_chance"] is None


def test_each_such_group_adds_its_own_chance():
    extremes = np.linspace(0, 3, chance.SHUFFLES)
    none, some = (BoundedChance(1000, -extremes, extremes, unmoved=count) for count in (0, 10))
    added = some.p_adjusted(np.array([3.09]), -1) - none.p_adjusted(np.array([3.09]), -1)
    assert added == pytest.approx(10 * 0.001, rel=0.01)


@pytest.mark.parametrize("side", [-1, 0, 1])
def test_the_evidence_that_is_needed_is_where_p_passes_five_percent(side):
    extremes = np.linspace(0, 3, chance.SHUFFLES)
    bounded = BoundedChance(1000, -extremes, extremes, unmoved=5)
    around = bounded.needed(side) + np.array([0, 1e-6])
    assert (bounded.p_adjusted(around, side) < 0.05).tolist() == [False, True]


@pytest.mark.parametrize(
    ("log", "options", "method"),
    [
        ("recurring", {}, "999 shuffles of whole candidates"),
        ("once", {}, "999 shuffles inside pools"),
        ("once", {"where": "age=old", "over": "gender,job"}, "Bonferroni on z"),
        ("recurring", {"over": "shown,job"}, "Bonferroni on z"),
    ],
)
def test_the_summary_names_the_test(request, log, options, method):
    assert request.getfixturevalue(log).scan(**options).summary["method"] == f"exact search, {method}"


def test_too_much_work_is_not_shuffled(recurring, monkeypatch):
    monkeypatch.setattr(chance, "MAX_WORK_PER_SHUFFLE", 0)
    assert chance.TOO_LARGE in recurring.scan().warnings
