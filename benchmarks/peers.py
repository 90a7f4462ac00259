"""The peers' side of each benchmark. It runs in their own environment: python peers.py WORK FOLDER.

Each returns its result and the seconds that the work itself took.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

RH_STEPS = 77  # the fewest that reach 1e-9 here; its default solver is wrong where nodes dangle
DRAWS = 100  # each takes over half a second
DEPTH, MIN_SIZE = 3, 20  # the defaults of scan
Timed = tuple[Any, float]


def timed(work: Callable[[], Any], rounds: int = 1) -> Timed:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return result, float(np.median(times))


def _by_sknetwork(sources: Any, targets: Any, size: int) -> Callable[[], Any]:
    from scipy import sparse
    from sknetwork.ranking import PageRank

    adjacency = sparse.csr_matrix((np.ones(len(sources)), (sources, targets)), shape=(size, size))
    return lambda: PageRank(solver="RH", n_iter=RH_STEPS).fit_predict(adjacency)


def sknetwork_solve(folder: Path) -> Timed:
    edges = np.load(folder / "edges.npy")
    return timed(_by_sknetwork(*edges, edges.max() + 1))


def igraph_solve(folder: Path) -> Timed:
    import igraph

    return timed(igraph.Graph(edges=np.load(folder / "edges.npy").T, directed=True).pagerank, 3)


def sknetwork_from_file(folder: Path) -> Timed:
    import pyarrow as pa
    import pyarrow.csv

    def work() -> Any:
        table = pyarrow.csv.read_csv(folder / "edges.csv")
        ids = pa.concat_arrays([*table[0].chunks, *table[1].chunks]).dictionary_encode()
        return _by_sknetwork(*ids.indices.to_numpy().reshape(2, -1), len(ids.dictionary))()

    return timed(work)


def igraph_from_file(folder: Path) -> Timed:
    import igraph

    # Its own reader is its quickest, and wants spaces and no header.
    (path := folder / "edges.ncol").write_bytes(
        (folder / "edges.csv").read_bytes().partition(b"\n")[2].replace(b",", b" ")
    )
    return timed(lambda: igraph.Graph.Read_Ncol(str(path), weights=False).pagerank())


def networkx_from_file(folder: Path) -> Timed:
    import networkx as nx

    def work() -> Any:
        with (folder / "edges.csv").open("rb") as file:
            next(file)
            graph = nx.read_edgelist(file, delimiter=",", create_using=nx.DiGraph, data=False)
        # It stops when a step moves less than n·tol in L1, and the error is at most d/(1 − d) times that.
        return list(nx.pagerank(graph, tol=1e-9 * 0.15 / 0.85 / len(graph), max_iter=1000).values())

    return timed(work)


def _people(folder: Path, name: str = "people") -> Any:
    import pandas as pd

    return pd.read_parquet(folder / f"{name}.parquet")


def fairranktune_table(folder: Path) -> Timed:
    """Its three measures that our group table has too: NDKL, exposure, and exposure for relevance."""
    import pandas as pd
    from FairRankTune import Metrics

    log = pd.read_parquet(folder / "results.parquet").sort_values("live", ascending=False)
    people = _people(folder).set_index("id").loc[log["id"].unique()]
    log["place"] = log.groupby("query").cumcount()
    log["person"] = people.index.get_indexer(log["id"])
    groups = dict(enumerate(people["gender"]))
    lists = log.pivot(index="place", columns="query", values="person")
    relevance = log.pivot(index="place", columns="query", values="relevance") / log["relevance"].max()

    def work() -> list[float]:
        Metrics.EXP(lists, groups, "MinMaxRatio")
        Metrics.EXPU(lists, groups, relevance, "MinMaxRatio")
        return [np.mean([Metrics.NDKL(lists[[query]], groups) for query in lists])]

    return timed(work)


def metric_frame(folder: Path) -> Timed:
    from fairlearn import metrics
    from sklearn.metrics import accuracy_score, f1_score, precision_score

    people = _people(folder)
    rates = (
        "selection_rate",
        *(f"{a}_{b}_rate" for a in ("true", "false") for b in ("positive", "negative")),
    )
    measures = [*(getattr(metrics, name) for name in rates), precision_score, accuracy_score, f1_score]
    given = {
        "y_true": people.label,
        "y_pred": people.prediction,
        "sensitive_features": people[["race", "sex"]],
    }
    return timed(
        lambda: metrics.MetricFrame(metrics={m.__name__: m for m in measures}, **given).by_group.to_numpy()
    )


def bootstrap(folder: Path) -> Timed:
    from fairlearn.metrics import MetricFrame, selection_rate

    people = _people(folder)
    given = {"y_true": people.label, "y_pred": people.prediction, "sensitive_features": people.sex}
    return timed(
        lambda: MetricFrame(
            metrics=selection_rate, n_boot=DRAWS, ci_quantiles=[0.025, 0.975], random_state=0, **given
        ).difference_ci()
    )


def divexplorer(folder: Path) -> Timed:
    from divexplorer import DivergenceExplorer

    people = _people(folder).drop(columns="label")
    found, seconds = timed(lambda: DivergenceExplorer(people).get_pattern_divergence(0.01, ["prediction"]))
    return found.loc[found["length"] > 0, "prediction"], seconds


def divexplorer_on_adult(folder: Path) -> Timed:
    from divexplorer import DivergenceExplorer, divexplorer

    # It has no setting for the depth, though its miner does. Without one it would do far more work.
    divexplorer.fpgrowth_cm = partial(divexplorer.fpgrowth_cm, max_len=DEPTH)
    people = _people(folder, "binned")
    support = (MIN_SIZE - 0.5) / len(people)  # it rounds up to a number of people
    found, seconds = timed(lambda: DivergenceExplorer(people).get_pattern_divergence(support, ["prediction"]))
    return found.loc[found["length"] > 0, ["support_count", "prediction"]], seconds


def expgrad(folder: Path) -> Timed:
    import pandas as pd
    from fairlearn.reductions import DemographicParity, ExponentiatedGradient
    from sklearn.linear_model import LogisticRegression

    train, test = _people(folder, "data"), _people(folder, "test")
    both = pd.concat([train, test]).drop(columns=["income", "sex", "fnlwgt"])
    numbers = both.select_dtypes("number")
    both[numbers.columns] = (numbers - numbers[: len(train)].mean()) / numbers[: len(train)].std()
    inputs = pd.get_dummies(both, dummy_na=True).to_numpy(float)
    model = ExponentiatedGradient(LogisticRegression(max_iter=1000), DemographicParity(difference_bound=0.01))
    _, seconds = timed(
        lambda: model.fit(inputs[: len(train)], train.income == ">50K", sensitive_features=train.sex)
    )
    return [np.mean(model.predict(inputs[len(train) :], random_state=0) == (test.income == ">50K"))], seconds


def fairranktune_measures(folder: Path) -> Timed:
    """The mean NDKL of whole lists, then each group's EXP, then its EXPU. Nobody may recur."""
    import pandas as pd
    from FairRankTune import Metrics

    log = _people(folder, "log").sort_values("live", ascending=False)
    teams = dict(zip(log["id"], log["team"], strict=True))
    pools = [pool for _, pool in log.groupby("query")]
    lists = pd.DataFrame(np.column_stack([pool["id"] for pool in pools]))
    relevance = pd.DataFrame(np.column_stack([pool["relevance"] for pool in pools]))

    def work() -> list[float]:
        ndkl = np.mean([Metrics.NDKL(lists[[query]], teams) for query in lists])
        _, exposure = Metrics.EXP(lists, teams, "MinMaxRatio")
        _, per_relevance = Metrics.EXPU(lists, teams, relevance, "MinMaxRatio")
        return [ndkl, *exposure.values(), *per_relevance.values()]

    return timed(work)


def ranx_ndcg(folder: Path) -> Timed:
    from ranx import Qrels, Run, evaluate

    log = _people(folder, "log")
    grades: dict[str, dict[str, int]] = {}
    scores: dict[str, dict[str, float]] = {}
    for row in log.itertuples():
        grades.setdefault(str(row.query), {})[str(row.id)] = round(
            row.relevance * 4
        )  # it takes whole numbers
        scores.setdefault(str(row.query), {})[str(row.id)] = row.live
    return timed(
        lambda: list(evaluate(Qrels(grades), Run(scores), ["ndcg@1", "ndcg@10", "ndcg@40"]).values())
    )


if __name__ == "__main__":
    result, seconds = globals()[sys.argv[1]](Path(sys.argv[2]))
    np.save(Path(sys.argv[2], "result.npy"), np.asarray(result, float))
    print(json.dumps(seconds))
