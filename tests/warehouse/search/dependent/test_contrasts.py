"""Each group's z, against the same worked out from the rows, one group at a time."""

import numpy as np
import pandas as pd
import pytest


def plain_z(rows, own, others, *, recur, whole_pools, compares_pools):
    both = rows[own | others]
    own = own[own | others]
    x, e = both["x"], both["e"]
    share = e[own].sum() / e.sum()
    weight = pd.Series(np.where(own, 1 - share, -share), both.index)
    y = x - x.sum() / e.sum() * e
    about_its_side = x - e * np.where(own, x[own].sum() / e[own].sum(), x[~own].sum() / e[~own].sum())

    def sandwich(values, cluster):
        return (values.groupby(both[cluster]).sum() ** 2).sum()

    if whole_pools:
        pools = y.groupby(both["query"])
        members = pd.Series(own, both.index).groupby(both["query"]).sum()
        of_rows = (pools.var() * members * (1 - members / pools.size())).sum()
        usual_squares = (y**2).groupby(both["query"]).transform("mean")
        inflation = (weight**2 * y**2).sum() / (weight**2 * usual_squares).sum()
        variances = [of_rows, of_rows * inflation, sandwich(about_its_side * own, "query")]
    else:
        of_rows = (y**2).sum() / (e * (1 - e)).sum() * (weight**2 * e * (1 - e)).sum()
        by_pool = weight * (y if compares_pools else about_its_side)
        variances = [of_rows, ((weight * y) ** 2).sum(), sandwich(by_pool, "query")]
    if recur:
        shared = max(sandwich(weight * e, "id") - ((weight * e) ** 2).sum(), 0)
        variances += [sandwich(weight * y, "id"), of_rows + plain_variance_of_people(rows) * shared]
        people, members = both["id"].nunique(), both["id"][own].nunique()
        if members + both["id"][~own].nunique() == people:
            variances.append(y.groupby(both["id"]).sum().var() * members * (1 - members / people))
    return y[own].sum() / np.sqrt(max(variances))


def plain_variance_of_people(rows):
    y = rows["x"] - rows["x"].sum() / rows["e"].sum() * rows["e"]
    person = rows["id"].to_numpy()
    pairs = (person[:, None] == person) & ~np.eye(len(rows), dtype=bool)
    weights = pairs / (pairs.sum(axis=1) + 1) ** 2
    return max(y @ weights @ y / (rows["e"] @ weights @ rows["e"]), 0)


def some_groups(searched):
    """Returns a group of each set of attributes."""
    space = searched.space
    return [(int(groups[-1]), space.group(groups[-1]).as_dict()) for groups in space.groups_of.values()]


@pytest.mark.parametrize("log", ["recurring", "once"])
def test_a_group_is_set_against_the_rest_of_its_pools(request, log):
    example = request.getfixturevalue(log)
    searched = example.searched()
    expected = {}
    for group, values in some_groups(searched):
        own = example.holds(values)
        others = example.holds({name: values[name] for name in values if name == "job"}) & ~own
        design = {"recur": log == "recurring", "whole_pools": True, "compares_pools": False}
        expected[group] = plain_z(example.rows, own, others, **design)
    assert searched.z[list(expected)] == pytest.approx(list(expected.values()))


@pytest.mark.parametrize("log", ["recurring", "once"])
def test_where_a_filter_cuts_the_pools_it_is_set_against_all_who_are_kept(request, log):
    example = request.getfixturevalue(log)
    searched = example.searched(where=["region!=north"])
    kept = example._replace(rows=example.rows.query("region != 'north'"))
    expected = {}
    for group, values in some_groups(searched):
        own = kept.holds(values)
        design = {"recur": log == "recurring", "whole_pools": False, "compares_pools": "job" in values}
        expected[group] = plain_z(kept.rows, own, ~own, **design)
    assert searched.z[list(expected)] == pytest.approx(list(expected.values()))


def others_alike(example, values):
    context = example.holds({name: values[name] for name in values if name != "gender"})
    return context & example.rows["gender"].notna().to_numpy() & ~example.holds(values)


def with_others(example):
    searched = example.searched()
    alike = searched.others_alike(frozenset({0}), side=1)
    groups = np.flatnonzero(alike.tested)[::3]
    return alike, groups, [searched.space.group(group).as_dict() for group in groups]


def test_the_others_alike_leave_out_those_whose_gender_is_missing(recurring):
    alike, groups, values = with_others(recurring)
    design = {"recur": True, "whole_pools": False, "compares_pools": False}
    expected = [
        plain_z(recurring.rows, recurring.holds(each), others_alike(recurring, each), **design)
        for each in values
    ]
    assert alike.evidence[groups] == pytest.approx(expected)


def test_their_value_is_their_places_over_their_share(recurring):
    alike, groups, values = with_others(recurring)
    others = [recurring.rows[others_alike(recurring, each)] for each in values]
    assert alike.tally.mean[groups] == pytest.approx([rows["x"].sum() / rows["e"].sum() for rows in others])


def test_there_must_be_enough_of_them_in_people_and_not_in_rows(recurring):
    searched = recurring.searched()
    expected = []
    for group in range(len(searched.z)):
        values = searched.space.group(group).as_dict()
        people = recurring.rows["id"][others_alike(recurring, values)].nunique()
        expected.append(bool(values.get("gender")) and people >= 10)
    assert searched.others_alike(frozenset({0}), side=1).tested.tolist() == expected
