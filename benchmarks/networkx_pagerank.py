"""The peer: networkx from CSV to scores, as a function and as a program."""

import sys
from pathlib import Path

import networkx as nx


def scores(path: Path) -> dict[str, float]:
    with path.open("rb") as file:
        next(file)
        graph = nx.read_edgelist(file, delimiter=",", create_using=nx.DiGraph, data=False)
    # It stops when a step moves less than n·tol in L1, and the error is at most d/(1 − d) times that.
    return nx.pagerank(graph, tol=1e-9 * 0.15 / 0.85 / len(graph), max_iter=1000)


if __name__ == "__main__":
    scores(Path(sys.argv[1]))
