"""PageRank: the solve, and from a file to a stored audit."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks import data
from benchmarks.timing import Line, command, peer, ratio, seconds, within
from evenhand_pipeline.kinds.ranking.models.pagerank import walk

NODES = 1_000_000


def run(scratch: Path) -> Iterator[Line]:
    sources, targets = edges = data.edges(NODES)
    np.save(scratch / "edges.npy", edges)
    adjacency = sparse.csr_array((np.ones(len(sources)), (sources, targets)), shape=(NODES, NODES))
    scores = walk(adjacency, np.ones(NODES), 0.85).values
    [ours] = seconds(lambda: walk(adjacency, np.ones(NODES), 0.85), rounds=3)
    peers = {name: peer(f"{name}_solve", scratch) for name in ("igraph", "sknetwork")}
    fastest = min(peers, key=lambda name: peers[name][1])
    yield ratio(
        f"PageRank solve, {NODES:,} nodes and {len(sources):,} edges", ours, fastest, peers[fastest][1], 2
    )
    for name, (theirs, taken) in peers.items():
        yield within(
            f"L1 distance from {name}, which took {taken:.1f} s", np.abs(scores - theirs).sum(), 1e-9
        )

    words = ["rank", "g", "--edges", data.edge_file(NODES, scratch / "edges.csv"), "--model", "pagerank"]
    ours, peak = sorted(command(*words, "--warehouse", scratch / "audits") for _ in range(3))[1]
    times = {name: peer(f"{name}_from_file", scratch)[1] for name in peers}
    fastest = min(times, key=times.get)
    yield ratio(
        "  from CSV with text ids to a stored audit, start-up included", ours, fastest, times[fastest], 1.2
    )
    yield Line("  its peak memory", f"{peak:.2f} GB", "1.5 GB", peak <= 1.5)

    data.edge_file(NODES // 10, scratch / "edges.csv")
    ours = sorted(command(*words, "--warehouse", scratch / "audits") for _ in range(3))[1][0]
    yield ratio(
        "  the same on a tenth of the graph", ours, "networkx", peer("networkx_from_file", scratch)[1], 5
    )
