"""Re-rankers on a log: what they take as each pool's groups and order, and what they store and say."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.kinds.queries import pools
from evenhand_pipeline.kinds.queries.audit import draft_queries
from evenhand_pipeline.kinds.queries.request import QueriesRequest
from evenhand_warehouse.store.parts import pieces_of
from tests.pipeline.reranking import papers

K = 5
MODELS = [
    f"detgreedy:attribute=team,base=live,k={K},label=greedy",
    f"detconstsort:attribute=team+side,base=live,k={K},label=sorted",
    f"fair:attribute=team,group=b,base=live,alpha=0.3,k={K},label=fair",
    f"detgreedy:attribute=side,base=greedy,k={K},label=twice",
    f"detgreedy:attribute=age,base=live,k={K},label=by age",
]


def random_log(queries=40):
    """Pools of 1 to 14, with ties, candidates with no score, and candidates with no team."""
    random = np.random.default_rng(0)
    query = np.repeat(np.arange(queries), random.integers(1, 15, queries))
    team = random.choice(["a", "b", "c", None], len(query), p=[0.4, 0.4, 0.1, 0.1])
    live = random.integers(0, 6, len(query)) - 2.0 * (team == "b")
    columns = {
        "query": query,
        "team": team,
        "side": random.choice(["left", "right"], len(query)),
        "age": random.integers(20, 70, len(query)),
        "job": np.where(query % 2, "nurse", "driver"),
        "live": np.where(random.random(len(query)) < 0.9, live, np.nan),
        "new": random.random(len(query)),
    }
    return pd.DataFrame(columns)


LOG = random_log()


def draft(*models, log=LOG):
    return draft_queries(QueriesRequest.of({"results": log, "score": ["live", "new"], "models": models}))


def notes_of(run):
    return " ".join(map(str, run.provenance.notes))


@pytest.fixture(scope="module")
def run():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pools, "BLOCK_ROWS", 50)
        return draft(*MODELS)


@pytest.fixture(scope="module")
def logs(run):
    """The log with each model's places, in that model's order."""
    logs = {}
    for model in run.models:
        places = pd.concat([piece.to_pandas() for piece in pieces_of(model.table)], ignore_index=True)
        logs[model.label] = LOG.join(places[["rank", "first", "tied"]]).sort_values(["query", "rank"])
    return logs


def lists_of(log):
    return [pool.dropna(subset="rank").index.tolist() for _, pool in log.groupby("query")]


def reranked(base, groups, choose):
    lists = []
    for _, pool in base.groupby("query"):
        ranked = pool["rank"].count()
        chosen = choose(groups[pool.index].tolist(), ranked, K)
        rest = [index for index in range(ranked) if index not in chosen]
        lists.append(pool.index[chosen + rest].tolist())
    return lists


def test_detgreedy_goes_by_each_pools_shares(logs):
    assert lists_of(logs["greedy"]) == reranked(logs["live"], LOG["team"].fillna("?"), papers.detgreedy)


def test_detconstsort_takes_combinations_of_attributes(logs):
    groups = LOG["team"].fillna("?") + LOG["side"]
    assert lists_of(logs["sorted"]) == reranked(logs["live"], groups, papers.detconstsort)


def test_fa_ir_goes_by_each_pools_share(logs):
    def choose(groups, ranked, k):
        table = papers.fair_table(min(k, ranked), Fraction(sum(groups), len(groups)), 0.3)
        return papers.fair(groups, ranked, table)

    assert lists_of(logs["fair"]) == reranked(logs["live"], (LOG["team"] == "b").astype(int), choose)


def test_a_reranker_may_be_anothers_base(logs):
    assert lists_of(logs["twice"]) == reranked(logs["greedy"], LOG["side"], papers.detgreedy)


def test_numbers_are_cut_at_their_quartiles(logs):
    quartile = pd.Series(np.digitize(LOG["age"], LOG["age"].quantile([0.25, 0.5, 0.75])))
    assert lists_of(logs["by age"]) == reranked(logs["live"], quartile, papers.detgreedy)


def test_a_chosen_candidate_shares_no_place(logs):
    assert set(logs["greedy"].query(f"rank <= {K}")["tied"]) == {1}


def test_ties_below_the_top_are_kept(logs):
    rest = logs["greedy"].query(f"rank > {K}")
    ties = rest.groupby(["query", "live"])["rank"]
    assert (rest["first"].tolist(), rest["tied"].tolist()) == (
        ties.transform("min").tolist(),
        ties.transform("size").tolist(),
    )


@pytest.mark.parametrize(
    "words",
    [
        f"team is missing in {LOG['team'].isna().sum()} rows. greedy takes those candidates to be a group",
        "greedy chose among candidates who are tied in live",
        "greedy moves up nobody whom live left unranked",
        "sorted put a group out of the top 5",
        "so it is cut at its quartiles",
    ],
)
def test_what_was_decided_is_noted(run, words):
    assert words in notes_of(run)


def test_a_share_that_some_pools_cannot_meet_is_noted():
    log = pd.DataFrame({"query": [1] * 4 + [2] * 4, "team": list("aaabaabb"), "live": [4, 3, 2, 1] * 2})
    run = draft("fair:attribute=team,group=b,share=0.75,k=4", log=log.assign(new=log["live"]))
    assert "In 1 query, too few of the group" in notes_of(run)


def test_the_base_is_the_first_model_unless_named():
    assert draft("detgreedy:attribute=team").models[-1].facts["base"] == "live"


def test_each_value_to_try_makes_a_model():
    labels = [model.label for model in draft("detgreedy:attribute=team,k=2|4,label=even").models]
    assert labels == ["live", "new", "even:k=2", "even:k=4"]


def test_the_rerankers_are_listed():
    listed = [model["name"] for model in evenhand.models() if model["command"] == "queries"]
    assert listed == ["detgreedy", "detconstsort", "fair"]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("detgreedy", "needs attribute="),
        ("greedy:attribute=team", 'Did you mean "detgreedy"'),
        ("detgreedy:attribute=gender", 'no attribute "gender"'),
        ("detgreedy:attribute=job", "nothing to balance"),
        ("fair:attribute=job,group=nurse", "nothing to balance"),
        ("fair:attribute=team,group=z", 'no value "z"'),
        ("detgreedy:attribute=team,base=old", 'no earlier model "old"'),
        ("detgreedy:attribute=team,label=LIVE", "another model is called"),
        ("mine.ranker", "add its order to the log as a column"),
        (sorted, "add its order to the log as a column"),
    ],
)
def test_what_cannot_be_done_is_refused(model, message):
    with pytest.raises(EvenhandError, match=message):
        draft(model)
