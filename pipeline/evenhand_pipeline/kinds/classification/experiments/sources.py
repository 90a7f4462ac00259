"""Where a plan's rows come from: the user's tables, a public data set, or the generator."""

import os
import re
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Literal

from pydantic import Field

from evenhand_pipeline.kinds.classification.datasets import acs
from evenhand_pipeline.kinds.classification.datasets.public_data import DATASETS
from evenhand_pipeline.kinds.classification.experiments.plan import DataOptions
from evenhand_pipeline.kinds.classification.generator import generate_table
from evenhand_pipeline.kinds.classification.request import TableRecipe
from evenhand_pipeline.reading.files import File, load, name_of
from evenhand_pipeline.specs import Parameters, Spec
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.messages import option


@dataclass(frozen=True)
class Source:
    options: DataOptions  # with a name, and tables that can be read
    derived: frozenset[str] = frozenset()
    origin: str = ""
    caveat: str = ""


class Generated(Parameters):
    rows: int = Field(100_000, ge=1)
    seed: int = Field(TableRecipe().seed, ge=0)
    features: int = Field(TableRecipe().features, ge=1)
    eps: float = Field(TableRecipe().eps[0], ge=0, le=0.5)
    proxy: float | None = Field(None, ge=0, le=1)


class Published(Parameters):
    split: Literal["pooled", "published"] = "pooled"


def find_source(options: DataOptions, place: int) -> Source:
    if (options.data is None) == (options.dataset is None):
        raise EvenhandError(f"Data set {place} of the plan needs either data or dataset. Give one of them.")
    if options.dataset is None:
        is_path = isinstance(options.data, str | os.PathLike)
        stem = PurePath(name_of(options.data)).name.partition(".")[0] if is_path else f"data{place}"
        return Source(_filled(options, name=re.sub(r"[^\w-]+", "_", stem, flags=re.ASCII)))

    spec = Spec.parse(options.dataset, option("dataset"))
    trainable = [key for key, dataset in DATASETS.items() if dataset.training]
    key = choose(
        spec.name,
        [*trainable, *acs.TASKS, "generated"],
        what="data set to train on called",
        place=option("dataset"),
    )
    name = key if spec.label == spec.text else spec.label
    if key == "generated":
        recipe = Generated.from_spec(spec)
        table = generate_table(TableRecipe.of(recipe.model_dump()))["table"]
        origin = f"Generated data: {recipe.rows:,} rows from FairnessEval's generator."
        return Source(
            _filled(options, name=name, data=table, label="label", sensitive=("gender",)), origin=origin
        )
    if key in acs.TASKS:
        survey = acs.Survey.from_spec(spec)
        table, usual = acs.load(key, survey)
        return Source(_filled(options, name=name, data=table, **usual), origin=acs.origin(key, survey))

    dataset = DATASETS[key]
    assert dataset.training is not None
    published = Published.from_spec(spec).split == "published"
    if published and "test" not in dataset.files:
        raise EvenhandError(f"{spec.place}: {key} has no published split. Leave split out.")
    tables = dataset.obtain()
    data = (
        _pooled([tables["data"], tables["test"]], key)
        if "test" in tables and not published
        else tables["data"]
    )
    usual = dataset.training | {"sensitive": dataset.sensitive, "test": tables["test"] if published else None}
    return Source(
        _filled(options, name=name, data=data, **usual),
        derived=dataset.derived,
        origin=dataset.origin,
        caveat=dataset.caveat,
    )


def _filled(options: DataOptions, **usual: Any) -> DataOptions:
    """A data set's own options fill in what the user left out. What it drops stays dropped."""
    if options.label and usual.get("label") and options.label.casefold() != usual["label"].casefold():
        usual = {key: value for key, value in usual.items() if key not in ("positive", "adverse")}
    chosen = {key: value for key, value in usual.items() if key not in options.model_fields_set}
    lists = {
        key: tuple(dict.fromkeys((*usual.get(key, ()), *getattr(options, key))))
        for key in ("drop", "categorical")
    }
    return options.model_copy(update=chosen | lists)


def _pooled(sources: list[Any], key: str) -> File:
    first, second = (each if isinstance(each, File) else load(each, "dataset") for each in sources)
    return File.of(key, first.content + second.content.partition(b"\n")[2])
