"""The bounds of impact ratios where people recur inside pools."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.disclosure.four_fifths import verdicts
from evenhand_warehouse.disclosure.margins import impact_ratios
from evenhand_warehouse.groups.table import asked_cells, group_table
from evenhand_warehouse.kind import outcomes_of
from tests.searches import copied, searches

TOP = 3
POOL = 12


def tables(warehouse, log, **options):
    """The table of those who are not `secret`, and the cells of everyone."""
    run = warehouse.queries("log", results=log, score="s")._run
    question = question_for(run, {"by": "team", "top": TOP, **options})
    withheld = f"{run.attribute('secret', '').column} = 'hide'"
    shown = group_table(outcomes_of(run, question.but(withheld=withheld)))
    return shown, asked_cells(outcomes_of(run, question))


def with_secrets(log, people):
    return log.assign(secret=np.where(log.id.isin(people), "hide", "show"))


@pytest.fixture(scope="module")
def module_warehouse(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("margins"))


@pytest.fixture(scope="module")
def log():
    log = searches({"a": 50, "b": 50, "c": 50}, queries=150, pool=POOL)
    log["s"] -= 1.5 * (log.team == "c")
    return with_secrets(log, ["p0", "p1", "p60", "p120", "p121"])


@pytest.fixture(scope="module", params=[None, "team=b"])
def reference(request):
    return request.param


@pytest.fixture(scope="module")
def bounds(module_warehouse, log, reference):
    ratios = impact_ratios(*tables(module_warehouse, log, reference=reference))
    return pd.DataFrame(list(ratios.values()), index=[group.values[0] for group in ratios])


@pytest.fixture(scope="module")
def extremes(log, reference):
    """Each team's ratio if the places that the hidden got all went to one team, or to none."""
    is_top = log.groupby("query").s.rank(ascending=False) <= TOP
    is_hidden = log.secret == "hide"
    shown = is_top[~is_hidden].groupby(log.team).sum()
    room = is_hidden.groupby(log.team).sum().clip(upper=is_top[is_hidden].sum())
    expected = log.groupby("team").size() * TOP / POOL
    ratios = []
    for lucky in (None, *"abc"):
        rates = (shown + room * (room.index == lucky)) / expected
        ratios.append(rates / (rates["b"] if reference else rates.max()))
    return pd.concat(ratios, axis=1)


def test_the_least_ratio_is_that_of_the_worst_that_could_have_befallen_the_hidden(bounds, extremes):
    np.testing.assert_allclose(bounds.at_least, extremes.min(axis=1))


def test_the_greatest_is_that_of_the_best(bounds, extremes):
    np.testing.assert_allclose(bounds.at_most.clip(upper=1), extremes.max(axis=1).clip(upper=1))


def test_the_upper_limit_is_no_surer_than_with_everyone_counted(module_warehouse, log, reference, bounds):
    everyone = module_warehouse.queries("all", results=log, score="s")
    rows = everyone.groups("team", top=TOP, reference=reference)
    assert list(rows)[2]["impact_ratio_high"] < bounds.upper_limit["c"] < 0.8


def test_more_rows_of_the_same_people_do_not_make_a_verdict_sure(module_warehouse):
    log = with_secrets(searches({"a": 25, "b": 25}, merit=3, seed=4), ["p0"])
    [*_, verdict] = verdicts(*tables(module_warehouse, copied(log, 20)))
    assert verdict.startswith("Below the four-fifths guideline, but it could be chance")


def test_a_group_that_meets_no_other_is_not_said_to_hang_on_the_hidden(module_warehouse):
    rivals = searches({"a": 40, "b": 40})
    rivals["s"] += 3 * (rivals.team == "a")
    log = with_secrets(pd.concat([rivals, searches({"c": 40}, prefix="c")]), [])
    assert not [sentence for sentence in verdicts(*tables(module_warehouse, log)) if "hidden" in sentence]
