"""PageRank from a file to a stored audit, and the demo."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import evenhand
from benchmarks import networkx_pagerank
from benchmarks.timing import Line, python, ratio, seconds


def run(scratch: Path) -> Iterator[Line]:
    edges = evenhand.generate_graph(scratch / "graph", rows=100_000, links=9)["edges"]
    warehouse = evenhand.open(scratch / "audits")
    warehouse.rank("big", edges=edges, models="pagerank")
    expected = networkx_pagerank.scores(edges)
    error = sum(abs(row["score"] - expected[row["id"]]) for row in warehouse.sql("FROM big.positions"))
    [size] = warehouse.sql("SELECT count(*) AS edges FROM big.edges")
    work = f"PageRank, {len(expected):,} nodes and {size['edges']:,} edges"
    yield Line(f"{work}: L1 distance from networkx", f"{error:.1e}", "2e-9", error <= 2e-9)

    ours, theirs = seconds(
        lambda: warehouse.rank("big", edges=edges, models="pagerank"), lambda: networkx_pagerank.scores(edges)
    )
    yield ratio("  CSV to stored audit, called from Python", ours, "networkx", theirs, 5)
    command = ["rank", "big", "--edges", edges, "--model", "pagerank", "--warehouse", warehouse.folder]
    ours, theirs = seconds(
        lambda: python("-m", "evenhand", *command), lambda: python(networkx_pagerank.__file__, edges)
    )
    yield ratio("  the same as whole commands, start-up included", ours, "networkx", theirs, 5)

    folders = (scratch / f"demo{number}" for number in count())
    [taken] = seconds(
        lambda: python("-m", "evenhand", "demo", "--no-serve", "--warehouse", next(folders)), rounds=3
    )
    yield Line("Building the demo", f"{taken:.1f} s")
