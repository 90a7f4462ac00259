"""What evenhand comes with: models, public data sets and generators."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from evenhand._api import options
from evenhand._results.rows import Rows, from_records
from evenhand_pipeline.kinds.classification.generator import TableRecipe
from evenhand_pipeline.kinds.ranking.generator import GraphRecipe
from evenhand_pipeline.kinds.recommendation.generator import ShopRecipe


def models() -> Rows:
    """The built-in and installed models, with their parameters and defaults."""
    from evenhand_pipeline import installed
    from evenhand_pipeline.kinds.classification.experiments.models import LEARNERS
    from evenhand_pipeline.kinds.ranking.models import RANKERS
    from evenhand_pipeline.kinds.recommendation.models import RECOMMENDERS
    from evenhand_pipeline.specs import describe

    tables: dict[str, Any] = {"rank": RANKERS, "experiment": LEARNERS, "recommend": RECOMMENDERS}
    listed = [
        model | {"built_in": source is describe}
        for command, built_in in tables.items()
        for source in (describe, installed.describe)
        for model in source(built_in, command)
    ]
    return Rows(from_records(listed))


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
    from evenhand_pipeline.datasets import saving
    from evenhand_pipeline.kinds.ranking import generator as generated_graph

    tables = generated_graph.generate_graph(GraphRecipe(rows, seed, links, homophily, disparity))
    return dict(zip(tables, saving.save_tables(Path(folder), tables), strict=True))


def generate_table(
    folder: str | os.PathLike[str],
    *,
    rows: int = TableRecipe.rows,
    seed: int = TableRecipe.seed,
    features: int = TableRecipe.features,
    eps: float | Iterable[float] = TableRecipe.eps,
    sensitive: options.Texts | None = None,
    groups: options.Texts | None = None,
    proxy: float | None = None,
) -> dict[str, Path]:
    """Writes FairnessEval's generated table as CSV, and returns its path as `data`."""
    from evenhand_pipeline.datasets import saving
    from evenhand_pipeline.kinds.classification import generator as generated_table

    names, chosen = (
        options.names(sensitive) or TableRecipe.sensitive,
        options.several(groups) or TableRecipe.groups,
    )
    recipe = TableRecipe(rows, seed, features, options.several(eps), names, chosen, proxy)
    return {"data": saving.save_tables(Path(folder), generated_table.generate_table(recipe))[0]}


def generate_interactions(
    folder: str | os.PathLike[str],
    *,
    rows: int = ShopRecipe.rows,
    seed: int = ShopRecipe.seed,
    items: int = ShopRecipe.items,
    attributes: int = ShopRecipe.attributes,
    disparity: float = ShopRecipe.disparity,
) -> dict[str, Path]:
    """Writes a generated shop of `rows` users as CSV, and returns its `interactions`, `users` and `items`."""
    from evenhand_pipeline.datasets import saving
    from evenhand_pipeline.kinds.recommendation import generator as generated_shop

    tables = generated_shop.generate_shop(ShopRecipe(rows, seed, items, attributes, disparity))
    return dict(zip(tables, saving.save_tables(Path(folder), tables), strict=True))
