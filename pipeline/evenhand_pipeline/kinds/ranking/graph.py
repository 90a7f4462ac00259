"""A graph as rankers see it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
from scipy import sparse

from evenhand_pipeline.reading.subjects import Positions
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers

Sparse = Any  # a scipy CSR array

MIN_WEIGHT = 1e-150
MAX_WEIGHT = 1e150


@dataclass(frozen=True)
class Links:
    """Edges between nodes that are known by their positions.

    Attributes:
        sources: Where each edge starts.
        targets: Where each edge ends.
        weights: Each edge's weight.
        both_ways: Which edges are undirected.
    """

    sources: Positions
    targets: Positions
    weights: Floats
    both_ways: Flags


@dataclass(frozen=True)
class Graph:
    adjacency: Sparse  # rows are sources; an undirected edge is in it both ways
    directed: bool

    @classmethod
    def from_links(cls, links: Links, size: int) -> Self:
        """Returns a graph of `size` nodes, which is directed if any edge is. Repeated edges add up."""
        sources = links.sources
        targets = links.targets
        weights = links.weights
        if links.both_ways.any():
            mirrored = links.both_ways & (sources != targets)  # a self-loop counts once
            sources = np.concatenate([links.sources, links.targets[mirrored]])
            targets = np.concatenate([links.targets, links.sources[mirrored]])
            weights = np.concatenate([weights, weights[mirrored]])
        adjacency = sparse.csr_array((weights, (sources, targets)), shape=(size, size))
        adjacency.eliminate_zeros()
        if adjacency.nnz and not MIN_WEIGHT < adjacency.data.min() <= adjacency.data.max() < MAX_WEIGHT:
            raise EvenhandError(
                f"{option('edges')}: weights beyond 1e-150 or 1e150 cannot be added safely. Rescale them."
            )
        return cls(adjacency, directed=not links.both_ways.all())

    @property
    def edge_count(self) -> int:
        if self.directed:
            return int(self.adjacency.nnz)
        return int(sparse.triu(self.adjacency).nnz)

    def both_ways(self) -> Sparse:
        """Returns the adjacency with every edge taken to be undirected."""
        if not self.directed:
            return self.adjacency
        self_loops = sparse.diags_array(self.adjacency.diagonal())
        return sparse.csr_array(self.adjacency + self.adjacency.T - self_loops)

    def degrees(self) -> dict[str, Integers]:
        """Returns each node's numbers of distinct edges, whatever their weights, by the attribute's name."""
        outward = np.diff(self.adjacency.indptr).astype(np.int64)
        if not self.directed:
            return {"degree": outward}
        inward = np.bincount(self.adjacency.indices, minlength=len(outward))
        return {"degree": inward + outward, "in_degree": inward, "out_degree": outward}

    def edge_table(self) -> pa.Table:
        entries = self.adjacency.tocoo()
        return pa.table({"source": entries.row, "target": entries.col, "weight": entries.data})


def reciprocal(values: Floats) -> Floats:
    """Returns 1/x, and 0 where x is 0."""
    inverse: Floats = np.divide(1, values, out=np.zeros(len(values)), where=values != 0)
    return inverse


def inverse_root(values: Floats) -> Floats:
    """Returns 1/√x, and 0 where x is 0."""
    return np.sqrt(reciprocal(values))


def scaled(matrix: Sparse, rows: Floats, columns: Floats | None = None) -> Sparse:
    """Returns the matrix with each row, and each column if those are given, multiplied by its factor."""
    data = matrix.data * np.repeat(rows, np.diff(matrix.indptr))
    if columns is not None:
        data *= columns[matrix.indices]
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def normalised(adjacency: Sparse) -> Sparse:
    """Returns D_out^-½ A D_in^-½."""
    return scaled(adjacency, inverse_root(adjacency.sum(axis=1)), inverse_root(adjacency.sum(axis=0)))
