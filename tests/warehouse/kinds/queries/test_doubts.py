import re

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from tests.warehouse.kinds.queries.logs import built, random_log

LOG = random_log()
# Each pool has one of each group, as in a correspondence study.
MATCHED = pd.DataFrame({"query": np.arange(80) // 2, "sex": ["f", "m"] * 40, "live": np.arange(80) * 7 % 11})


@pytest.fixture(scope="module")
def searches(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("searches"))
    built(warehouse, LOG)
    built(warehouse, MATCHED, "matched", score=["live"], relevance=None)
    return warehouse


def warnings_of(audit, **options):
    return " ".join(audit.groups(**{"by": "sex", "top": 2, "model": "live"} | options).warnings)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"top": None}, "The figures are for the top"),
        ({"top": 20}, "In every query, the whole pool is in the top 20"),
        ({"model": "rough"}, "ties candidates for the last of the places"),
        ({"model": "rough"}, f"gives no rank to {LOG['rough'].isna().sum()} candidates"),
        ({"by": "job"}, "have the same job"),
        ({"by": "job,sex"}, "is in other queries than 2 of the 3 groups compared with it"),
        ({"where": "race=a"}, "The filter keeps only part of each pool"),
        ({"where": "race=b"}, "all the candidates are in one group"),
    ],
)
def test_a_warning_is_given_only_where_it_applies(searches, options, words):
    audit = searches["s"]
    usual = warnings_of(audit, by="sex,race", top=1)
    assert (words in warnings_of(audit, **options), words in usual) == (True, False)


def test_a_skew_that_no_order_could_change_is_said_to_say_nothing(searches):
    assert "NDKL and MinSkew say nothing here" in warnings_of(searches["matched"], top=1)


def test_queries_in_which_nobody_is_relevant_are_counted(warehouse):
    log = LOG.assign(relevance=np.where(LOG["query"] == "q1", 0, 1))
    assert "NDCG leaves out 1 of the 40 queries" in warnings_of(built(warehouse, log))


def test_a_log_that_may_be_cut_says_what_it_cannot_show(warehouse):
    log = pd.DataFrame({"query": np.arange(400) // 10, "id": np.arange(400) * 7 % 90, "live": range(400)})
    audit = built(warehouse, log.assign(sex=log["id"] % 2), score=["live"], relevance=None)
    assert "say nothing of who was left off the lists" in warnings_of(audit)


@pytest.mark.parametrize(
    ("name", "rule", "options", "words"),
    [
        ("s", "impact_ratio>=0.8", {"top": 20}, "every candidate is in the top 20"),
        ("s", "gap<=0.1", {"top": "100%"}, "every candidate is in the top 100%"),
        ("s", "representation>=0.8", {"by": "job"}, "have the same job"),
        ("s", "top_kept>=0.8", {}, "with itself"),
        ("s", "top_kept>=@base", {"base": "new"}, "already goes by the first model"),
        ("s", "ndkl_by_chance<=0.5", {}, "Put the rule on ndkl"),
        ("s", "exposure_per_relevance>=0.1", {}, "no interval"),
        ("matched", "ndkl<=1", {"top": 1}, "any order of the pools gives the same ndkl"),
        ("matched", "min_skew>=-1", {"top": 1}, "any order of the pools gives the same min_skew"),
        ("matched", "ndcg>=0.5", {}, "no relevance"),
    ],
)
def test_a_rule_that_could_not_judge_the_model_is_refused(searches, name, rule, options, words):
    with pytest.raises(EvenhandError, match=words):
        searches[name].check(require=rule, **{"by": "sex", "top": 2, "model": "live"} | options)


def test_the_order_inside_a_top_that_takes_everyone_can_be_judged(searches):
    assert searches["s"].check(require="relative_exposure>=0.5", by="sex", top=20, model="live")


def test_a_measure_among_equals_needs_relevance(searches):
    with pytest.raises(EvenhandError, match="no relevance"):
        searches["matched"].groups(by="sex", measure="pairwise_accuracy")


def test_a_group_that_has_its_pools_to_itself_passes_no_rule(warehouse):
    log = LOG.assign(sex=LOG["sex"].where(LOG["job"] == "driver", "f"))
    result = built(warehouse, log).check(require="representation>=0.8", by="job,sex", top=2, model="live")
    assert "it shares no pool with another group" in str(result)


def test_a_mean_over_one_query_is_said_to_have_no_interval(warehouse):
    audit = built(warehouse, LOG.assign(query="only"))
    assert "(no interval)" in str(audit.check(require="ndcg>=0.5", by="sex", model="live"))


def test_groups_that_tie_throughout_are_not_said_never_to_meet(warehouse):
    audit = built(warehouse, LOG.assign(live=1.0))
    assert "every order of their pools would give them the same" in warnings_of(audit)


def test_pools_that_are_said_to_be_whole_are_not_doubted(warehouse):
    audit = built(warehouse, MATCHED, score=["live"], relevance=None, whole_pools=True)
    assert "left off the lists" not in warnings_of(audit, top=1)


@pytest.mark.parametrize(
    ("name", "words"), [("shown", "with the same value of “shown”"), ("slot", "with the same slot")]
)
def test_what_is_held_alike_reads_as_a_noun(warehouse, name, words):
    audit = built(warehouse, LOG.assign(**{name: np.arange(len(LOG)) % 2}))
    assert words in " ".join(str(audit.groups(by="sex", top=2, model="live", within=name)).split())


@pytest.mark.parametrize("verb", ["groups", "compare"])
def test_a_low_ndkl_that_comes_of_favouring_the_majority_is_not_left_to_reassure(warehouse, verb):
    log = pd.DataFrame({"query": np.arange(400) // 10, "sex": [*"mmmmmmmfff"] * 40, "live": -np.arange(400)})
    log["new"] = np.random.default_rng(0).random(400)
    audit = built(warehouse, log, score=["live", "new"], relevance=None)
    options = {"model": "live"} if verb == "groups" else {}
    result = getattr(audit, verb)(by="sex", top=3, **options)
    text = " ".join([*str(result).split(), *result.warnings])
    assert "NDKL is lower than by chance for “live”, but" in text


def test_a_filter_to_one_kind_of_query_leaves_the_reference_among_its_rivals(searches):
    assert "in other queries" not in warnings_of(searches["s"], by="job,sex", where="job=driver")


@pytest.fixture(scope="module")
def reranked(searches):
    models = ["detgreedy:attribute=sex,base=live,k=3,label=even", "detconstsort:attribute=sex,base=even,k=3"]
    return built(searches, LOG, "reranked", models=models)


def test_a_reranker_that_nobody_named_points_to_the_logged_order(reranked):
    assert re.search(
        "re-ranks the lists of “even”.* logged order, give .*live", warnings_of(reranked, model=None)
    )


def test_one_that_was_named_has_no_such_warning(reranked):
    assert "re-ranks" not in warnings_of(reranked, model="even")


def test_a_title_says_that_lists_are_reranked(reranked):
    assert "as re-ranked by “even”" in str(reranked.groups(by="sex", model="even"))
