"""A graph as rankers see it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from evenhand_pipeline.reading.subjects import Positions
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats

Sparse = Any  # a scipy CSR array


@dataclass(frozen=True)
class Graph:
    adjacency: Sparse  # rows are sources; an undirected edge is in it both ways
    directed: bool

    @classmethod
    def from_edges(
        cls, size: int, sources: Positions, targets: Positions, weights: Floats | None, *, directed: bool
    ) -> "Graph":
        """Repeated edges add their weights."""
        weights = np.ones(len(sources)) if weights is None else weights
        if not directed:
            apart = sources != targets  # a self-loop counts once
            sources, targets = np.r_[sources, targets[apart]], np.r_[targets, sources[apart]]
            weights = np.r_[weights, weights[apart]]
        adjacency = sparse.csr_array((weights, (sources, targets)), shape=(size, size))
        adjacency.eliminate_zeros()
        if adjacency.nnz and not 1e-150 < adjacency.data.min() <= adjacency.data.max() < 1e150:
            raise EvenhandError(
                f"{option('edges')}: weights beyond 1e-150 or 1e150 cannot be added safely. Rescale them."
            )
        return cls(adjacency, directed)

    @property
    def edge_count(self) -> int:
        return int(self.adjacency.nnz if self.directed else sparse.triu(self.adjacency).nnz)

    def both_ways(self) -> Sparse:
        """The adjacency that --undirected would have given."""
        if not self.directed:
            return self.adjacency
        return sparse.csr_array(
            self.adjacency + self.adjacency.T - sparse.diags_array(self.adjacency.diagonal())
        )

    def degrees(self) -> dict[str, Any]:
        """Counts of distinct edges, whatever their weights."""
        outward = np.diff(self.adjacency.indptr).astype(np.int64)
        if not self.directed:
            return {"degree": outward}
        inward = np.bincount(self.adjacency.indices, minlength=len(outward))
        return {"degree": inward + outward, "in_degree": inward, "out_degree": outward}

    def edge_table(self) -> pa.Table:
        entries = self.adjacency.tocoo()
        return pa.table({"source": entries.row, "target": entries.col, "weight": entries.data})


def reciprocal(values: Floats) -> Floats:
    """1/x, and 0 where x is 0."""
    inverse: Floats = np.divide(1, values, out=np.zeros(len(values)), where=values != 0)
    return inverse


def scaled(matrix: Sparse, rows: Floats, columns: Floats | None = None) -> Sparse:
    data = matrix.data * np.repeat(rows, np.diff(matrix.indptr))
    if columns is not None:
        data *= columns[matrix.indices]
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def normalised(adjacency: Sparse) -> Sparse:
    """D_out^-½ A D_in^-½."""
    return scaled(adjacency, *(np.sqrt(reciprocal(adjacency.sum(axis=axis))) for axis in (1, 0)))
