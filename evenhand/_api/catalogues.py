"""What evenhand comes with: models, public data sets and generators."""

import os
from pathlib import Path

from evenhand._api.rows import Rows, from_records
from evenhand_pipeline.datasets.generated_graph import GraphRecipe


def models() -> Rows:
    """The built-in models, with their parameters and defaults."""
    from evenhand_pipeline.ranking.models import RANKERS
    from evenhand_pipeline.specs import describe

    return Rows(from_records(describe(RANKERS, "ranking")))


def datasets() -> Rows:
    """The public data sets that `dataset=` takes."""
    from evenhand_pipeline.datasets.public import describe

    return Rows(from_records(describe()))


def generate_graph(
    folder: str | os.PathLike[str],
    *,
    rows: int = GraphRecipe.rows,
    seed: int = GraphRecipe.seed,
    links: int = GraphRecipe.links,
    homophily: float = GraphRecipe.homophily,
    disparity: float = GraphRecipe.disparity,
) -> dict[str, Path]:
    """Writes a generated network as CSV, and returns the paths of its `nodes` and `edges`."""
    from evenhand_pipeline.datasets import generated_graph, saving

    tables = generated_graph.generate_graph(GraphRecipe(rows, seed, links, homophily, disparity))
    return dict(zip(tables, saving.save_tables(Path(folder), tables), strict=True))
