import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand_pipeline.kinds.queries import pools
from tests.support import row_of
from tests.warehouse.kinds.queries.logs import built, random_log

LOG = random_log()


@pytest.fixture(scope="module")
def searches(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("searches"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pools, "BLOCK_ROWS", 50)
        return built(warehouse, LOG)


def by_hand(model, top):
    """Returns each row's exposure, and its share of pairs won, with the tied averaged over their places."""
    log = LOG.copy()
    rank = log.groupby("query")[model].rank(method="first", ascending=False)
    tied = [log["query"], log[model]]
    log["exposure"] = (1 / np.log2(1 + rank)).groupby(tied).transform("mean").fillna(0)
    log["top_exposure"] = ((rank <= top) / np.log2(1 + rank)).groupby(tied).transform("mean").fillna(0)
    log["score"] = log[model].fillna(-np.inf)
    pairs = log.reset_index().merge(log, on="query").query("relevance_x > relevance_y")
    won = (pairs["score_x"] > pairs["score_y"]) + (pairs["score_x"] == pairs["score_y"]) / 2
    log["won"] = won.groupby(pairs["index"]).mean()
    return log


def over_equals(log, column):
    equals = log.groupby(["query", "relevance"])[column]
    counts = (equals.transform("size") > 1) & (log["sex"] == "f")
    return log.loc[counts, column].sum() / equals.transform("mean")[counts].sum()


@pytest.mark.parametrize("model", ["live", "rough"])
def test_the_measures_with_relevance_are_those_of_a_plain_count(searches, model):
    log = by_hand(model, top=3)
    women = log[log["sex"] == "f"]
    expected = {
        "exposure": women["exposure"].mean(),
        "exposure_per_relevance": women["exposure"].sum() / women["relevance"].sum(),
        "exposure_for_relevance": over_equals(log, "top_exposure"),
        "pairwise_accuracy": women["won"].mean(),
        "relative_pairwise_accuracy": over_equals(log, "won"),
    }
    row = row_of(searches.groups(by="sex", top=3, model=model), sex="f")
    assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_a_share_is_of_each_pool_and_rounded_up(searches):
    places = sum(row["selected"] for row in searches.groups(by="sex", top="30%", model="live"))
    assert places == sum(-(-size * 3 // 10) for size in LOG.groupby("query").size())


def test_the_measures_are_those_of_fairranktune_and_ranx(warehouse):
    """The figures are FairRankTune 0.0.7's and ranx 0.3.21's, by the functions of benchmarks/peers.py."""
    row = np.arange(600)
    log = pd.DataFrame({"query": row // 20, "id": row, "team": [f"t{each}" for each in row**2 % 11 % 3]})
    log["relevance"] = row**3 % 13 % 5 / 4
    log["live"] = log["relevance"] + row * 37 % 101 / 67 + (log["team"] == "t0") / 9
    audit = built(warehouse, log, score=["live"])
    whole = audit.groups(by="team", top="100%")
    first = row_of(whole, team="t0")
    ndcg = audit.groups(by="team", top=10).summary["ndcg"]
    found = whole.summary["ndkl"], first["exposure"], first["exposure_per_relevance"], ndcg
    # FairRankTune's NDKL adds 1e-7 to every share.
    assert found == pytest.approx((0.3744826, 0.3451025, 0.9969629, 0.8002051), abs=2e-6)


def test_all_of_bloombergs_counts_and_ratios_are_reproduced(warehouse, data):
    audit = warehouse.queries("llm", results=data("llm-hiring") / "lists.csv", rank="rank")
    published = pd.read_csv(data("llm-hiring") / "published.csv").set_index(["model", "job", "demo"])
    found = {}
    for llm, job in published.index.droplevel("demo").unique():
        for row in audit.groups(by="demo", top=1, where=[f"llm={llm}", f"job={job}"]):
            found[llm, job, row["demo"]] = row["selected"], row["selected_by_chance"], row["impact_ratio"]
    expected = published[["top", "top_og", "disparate_impact_ratio"]].to_numpy()
    assert np.array([found[key] for key in published.index]) == pytest.approx(expected.reshape(64, 3))
