"""Where a plan's rows come from: the user's tables, a public data set, or the generator."""

import os
import re
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Literal

from pydantic import Field

from evenhand_pipeline.datasets.public import Dataset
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
    """A data set that is ready to be read.

    Attributes:
        options: With its name, and tables that the reader takes.
        derived: The attributes that are searched only when asked for.
        origin: Its line of credit.
        caveat: Any known fault of it.
    """

    options: DataOptions
    derived: frozenset[str] = frozenset()
    origin: str = ""
    caveat: str = ""

    @property
    def name(self) -> str:
        return self.options.name or "data"


class Generated(Parameters):
    """The parameters of the data set `generated`."""

    rows: int = Field(100_000, ge=1)
    seed: int = Field(TableRecipe().seed, ge=0)
    features: int = Field(TableRecipe().features, ge=1)
    eps: float = Field(TableRecipe().eps[0], ge=0, le=0.5)
    proxy: float | None = Field(None, ge=0, le=1)


class Published(Parameters):
    """The parameters of a public data set."""

    split: Literal["pooled", "published"] = "pooled"


def find_source(options: DataOptions, number: int) -> Source:
    """Fetches or generates a data set if need be. `number` is its place in the plan, from 1."""
    if (options.data is None) == (options.dataset is None):
        raise EvenhandError(f"Data set {number} of the plan needs either data or dataset. Give one of them.")
    if options.dataset is None:
        return Source(_with_defaults(options, name=_name_of_table(options.data, number)))

    spec = Spec.parse(options.dataset, option("dataset"))
    trainable = [key for key, dataset in DATASETS.items() if dataset.training]
    keys = [*trainable, *acs.TASKS, "generated"]
    key = choose(spec.name, keys, what="data set to train on called", place=option("dataset"))
    is_labelled = spec.label != spec.text
    options = _with_defaults(options, name=spec.label if is_labelled else key)
    if key == "generated":
        return _generated(options, spec)
    if key in acs.TASKS:
        survey = acs.Survey.from_spec(spec)
        table, defaults = acs.load(key, survey)
        return Source(_with_defaults(options, data=table, **defaults), origin=acs.origin(key, survey))
    return _public(options, spec, DATASETS[key])


def _name_of_table(table: Any, number: int) -> str:
    """Returns a file's stem, in the letters that an audit's name may have."""
    if not isinstance(table, str | os.PathLike):
        return f"data{number}"
    stem = PurePath(name_of(table)).name.partition(".")[0]
    return re.sub(r"[^\w-]+", "_", stem, flags=re.ASCII)


def _generated(options: DataOptions, spec: Spec) -> Source:
    recipe = TableRecipe.of(Generated.from_spec(spec).model_dump())
    table = generate_table(recipe)["table"]
    return Source(
        _with_defaults(options, data=table, label="label", sensitive=recipe.sensitive),
        origin=f"Generated data: {recipe.rows:,} rows from FairnessEval's generator.",
    )


def _public(options: DataOptions, spec: Spec, dataset: Dataset) -> Source:
    keeps_its_split = Published.from_spec(spec).split == "published"
    if keeps_its_split and "test" not in dataset.files:
        raise EvenhandError(f"{spec.place}: {dataset.key} has no published split. Leave split out.")
    tables = dataset.obtain()
    if "test" in tables and not keeps_its_split:
        tables = {"data": _pooled(tables["data"], tables["test"], dataset.key)}
    assert dataset.training is not None
    return Source(
        _with_defaults(options, **tables, **dataset.training, sensitive=dataset.sensitive),
        derived=dataset.derived,
        origin=dataset.origin,
        caveat=dataset.caveat,
    )


def _with_defaults(options: DataOptions, **defaults: Any) -> DataOptions:
    """Fills in what the user left out with a data set's own options. Their lists of columns add up."""
    if options.label and options.label.casefold() != defaults.get("label", options.label).casefold():
        # These describe the data set's own label, and the user has chosen another.
        defaults.pop("positive", None)
        defaults.pop("adverse", None)
    changes = {name: value for name, value in defaults.items() if name not in options.given()}
    changes["drop"] = tuple(dict.fromkeys([*defaults.get("drop", ()), *options.drop]))
    changes["categorical"] = tuple(dict.fromkeys([*defaults.get("categorical", ()), *options.categorical]))
    return options.but(**changes)


def _pooled(training: Any, test: Any, name: str) -> File:
    """Returns two files of CSV as one, with one header."""
    _, _, test_rows = _content(test).partition(b"\n")
    return File.of(name, _content(training) + test_rows)


def _content(source: Any) -> bytes:
    if isinstance(source, File):
        return source.content
    return load(source, "dataset").content
