import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evenhand
from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.kinds.queries import by_query
from evenhand_warehouse.kinds.queries.outcomes import Results
from tests.warehouse.kinds.queries.logs import (
    built,
    groups_of,
    in_order,
    places_of,
    plain_gain,
    plain_min_skew,
    plain_ndkl,
    random_log,
    results_of,
)

LOG = random_log()
TOPS = [1, 3, 20, "30%"]


@pytest.fixture(scope="module")
def searches(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("searches"))
    built(warehouse, LOG)
    return warehouse


def summary_of(warehouse, **options):
    return warehouse["s"].groups(**{"by": "race", "top": 3, "model": "live"} | options).summary


def of_each_query(measure, top, log=LOG, model="live"):
    pools = [groups_of(pool, "race") for pool in in_order(log, model)]
    return np.array([measure(pool[: places_of(top, len(pool))], pool) for pool in pools])


def ndcgs(model, top, log=LOG):
    values = []
    for pool in in_order(log, model):
        grades = pool["relevance"].tolist()
        places = places_of(top, len(grades))
        if any(grades):
            values.append(plain_gain(grades[:places]) / plain_gain(sorted(grades, reverse=True)[:places]))
    return np.array(values)


@pytest.mark.parametrize("top", TOPS)
def test_ndkl_is_each_querys_against_its_own_pool(searches, top):
    assert summary_of(searches, top=top)["ndkl"] == pytest.approx(of_each_query(plain_ndkl, top).mean())


@pytest.mark.parametrize("top", TOPS)
def test_min_skew_is_never_of_those_with_a_missing_value(searches, top):
    expected = np.nanmean(of_each_query(plain_min_skew, top))
    assert summary_of(searches, top=top)["min_skew"] == pytest.approx(expected)


@pytest.mark.parametrize("top", TOPS)
def test_ndcg_takes_its_ideal_from_the_whole_pool(searches, top):
    assert summary_of(searches, top=top)["ndcg"] == pytest.approx(ndcgs("live", top).mean())


@pytest.mark.parametrize(("name", "measure"), [("ndkl", plain_ndkl), ("min_skew", plain_min_skew)])
def test_a_level_by_chance_is_that_of_real_shuffles(searches, name, measure):
    random = np.random.default_rng(0)
    pools = [groups_of(pool, "race") for pool in in_order(LOG, "live")]
    shuffled = [measure(random.permutation(pool)[:3].tolist(), pool) for pool in pools * 300]
    assert summary_of(searches)[f"{name}_by_chance"] == pytest.approx(np.nanmean(shuffled), abs=0.008)


def test_a_mean_has_students_limits_over_the_queries(searches):
    summary = summary_of(searches)
    limits = stats.ttest_1samp(of_each_query(plain_ndkl, 3), 0).confidence_interval()
    assert (summary["ndkl_low"], summary["ndkl_high"]) == pytest.approx(tuple(limits))


def test_ndcg_with_ties_is_its_mean_over_the_orders_of_the_tied(searches):
    values = []
    for pool in in_order(LOG, "rough"):
        shared = pool.groupby("rough")["relevance"].transform("mean").dropna()
        if pool["relevance"].any():
            values.append(plain_gain(shared[:3]) / plain_gain(sorted(pool["relevance"], reverse=True)[:3]))
    assert summary_of(searches, model="rough")["ndcg"] == pytest.approx(np.mean(values))


def test_ndkl_stops_at_the_last_candidate_who_has_a_rank(warehouse):
    log = LOG.assign(live=LOG["live"].where(LOG["live"] > 2))
    built(warehouse, log)
    values = []
    for pool in in_order(log, "live"):
        if ranked := pool["live"].count():
            values.append(plain_ndkl(groups_of(pool, "race")[: min(3, ranked)], groups_of(pool, "race")))
    assert summary_of(warehouse)["ndkl"] == pytest.approx(np.mean(values))


def test_a_filter_on_queries_averages_those_alone(searches):
    summary = summary_of(searches, where="job=nurse")
    nurses = LOG[LOG["job"] == "nurse"]
    expected = of_each_query(plain_ndkl, 3, nurses).mean(), ndcgs("live", 3, nurses).mean()
    assert (summary["ndkl"], summary["ndcg"]) == pytest.approx(expected)


def test_a_filter_that_cuts_pools_compares_the_kept_with_one_another(searches):
    values = []
    for pool in in_order(LOG, "live"):
        if listed := groups_of(pool[:3].query("sex == 'm'"), "race"):
            values.append(plain_ndkl(listed, groups_of(pool.query("sex == 'm'"), "race")))
    assert summary_of(searches, where="sex=m")["ndkl"] == pytest.approx(np.mean(values))


def test_a_querys_own_attribute_changes_no_ndkl(searches):
    assert summary_of(searches, by="job,race")["ndkl"] == pytest.approx(summary_of(searches)["ndkl"])


def test_the_order_of_groups_changes_no_figure(searches):
    assert summary_of(searches, order="race=c+b") == pytest.approx(summary_of(searches))


def test_pools_of_one_group_each_have_no_ndkl(searches):
    assert summary_of(searches, by="job")["ndkl"] is None


def test_top_kept_is_the_share_of_the_first_models_top(searches):
    pairs = zip(in_order(LOG, "live"), in_order(LOG, "new"), strict=True)
    shares = [live[:3].index.isin(new[:3].index).mean() for live, new in pairs]
    assert summary_of(searches, model="new")["top_kept"] == pytest.approx(np.mean(shares))


def test_a_report_leaves_out_of_ndcg_the_lists_of_those_whom_it_hides(searches):
    results = results_of(searches, by="race", top=3, model="live")
    hidden = f"{results.run.attribute('race', '').column} = 'c'"
    shown = Results(results.run, results.question.but(withheld=hidden))
    others = LOG[~LOG["query"].isin(LOG.loc[LOG["race"] == "c", "query"])]
    assert shown.summarise(asked_cells(shown))["ndcg"] == pytest.approx(ndcgs("live", 3, others).mean())


def test_the_gate_pairs_two_models_query_by_query(searches):
    [verdict] = searches["s"].check(require="ndcg>=@base-0.01", base="live", model="new", top=3, by="sex")
    limits = stats.ttest_rel(ndcgs("new", 3), ndcgs("live", 3)).confidence_interval()
    assert (verdict["value_low"], verdict["value_high"]) == pytest.approx(tuple(limits))


def test_the_best_model_is_chosen_under_a_rule(searches):
    compared = searches["s"].compare(by="sex", top=3, best="ndcg", require="ndkl<=5")
    assert [row["model"] for row in compared] == ["new"]


def test_a_single_query_names_the_group_that_is_most_places_short(warehouse):
    sexes = [*"mmmffx", *"fmfmfm"]
    log = pd.DataFrame({"query": [*"aaaaaa", *"bbbbbb"], "sex": sexes, "live": range(12, 0, -1)})
    built(warehouse, log, score=["live"], relevance=None)
    results = results_of(warehouse, by="sex", top=2)
    skews = by_query.skews(results, cells := asked_cells(results))
    found = cells.group(skews.short[0]).values, skews.short_places[0], skews.short_by_chance[0]
    assert (*found, skews.short[1]) == (("f",), 0, 2 / 3, -1)


def test_the_ideal_holds_a_relevant_document_that_no_model_returned(warehouse, write):
    run = write("run.txt", "q1 Q0 a 1 2.5 mine\nq1 Q0 b 2 1.5 mine\n")
    qrels = write("qrels.txt", "q1 0 a 1\nq1 0 b 2\nq1 0 c 3\n")
    authors = write("authors.csv", "id,region\na,north\nb,south\n")
    audit = warehouse.queries("t", results=run, qrels=qrels, subjects=authors)
    ndcg = audit.groups(by="region", top=10).summary["ndcg"]
    assert ndcg == pytest.approx(plain_gain([1, 2]) / plain_gain([3, 2, 1]))


def test_everyone_as_one_group_has_no_ndkl(searches):
    results = results_of(searches, top=3)
    assert results.summarise(asked_cells(results))["ndkl"] is None
