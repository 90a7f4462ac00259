"""An experiment's plan: its request, laid over any file in TOML, and sorted out by data set.

An option of a data set can be given in three places. From the strongest to the weakest:

1. In the request, if the data sets are the file's. `drop` then adds to what the file drops.
2. In the data set's own entry.
3. At the top of the file; or in the request, if that names the data sets itself.
"""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any

from evenhand_pipeline.kinds.classification.experiments.request import (
    ColumnOptions,
    DataSets,
    ExperimentRequest,
    TrialOptions,
)
from evenhand_pipeline.reading import files
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import refuse_unknown
from evenhand_warehouse.requests.shapes import Table, several
from evenhand_warehouse.requests.surfaces import reading_toml

WAYS_TO_SPLIT = {"folds", "holdout", "test"}


class DataOptions(ColumnOptions):
    """One data set of a plan, and how to read it."""

    name: Annotated[str | None, Option("Name", "What the data set is called in the trials.")] = None
    data: Annotated[Table, Option("Table of people", "A row for each person.")] = None
    dataset: Annotated[str | None, Option("Public data set", "In place of a table.")] = None

    def recorded(self) -> dict[str, Any]:
        """Returns the options without the tables, which a run records as its inputs."""
        left_out = {"data", "test"}
        if self.person is None:  # so that the run is like those of earlier versions
            left_out.add("person")
        return self.model_dump(exclude=left_out)


class Plan(TrialOptions):
    """What to train, with each data set's options settled."""

    datasets: tuple[DataOptions, ...] = ()
    reading: Conventions = Conventions()

    def recorded(self) -> dict[str, Any]:
        """Returns how the trials are split and measured, and those of the reader's options that are set."""
        options = self.model_dump(exclude={"datasets", "models", "jobs"})
        return options | {"reading": self.reading.model_dump(exclude_defaults=True)}


def read_plan(request: ExperimentRequest) -> Plan:
    """Returns the plan that a request and its file make together."""
    given = request.given()
    written = _read_file(request.spec) if request.spec else {}
    names_data_sets = bool(given.keys() & DataSets.options())
    if names_data_sets:
        written = _without(DataSets.options(), written)
    if given.keys() & WAYS_TO_SPLIT:
        written = _without(WAYS_TO_SPLIT, written)
    options = written | given
    if options.get("holdout") and options.get("folds"):
        raise EvenhandError(
            f"{option('folds')} and {option('holdout')} are two ways to split the rows. Give one of them."
        )

    defaults = _only([*ColumnOptions.options(), "name"], options)
    overrides = {} if names_data_sets else _only(ColumnOptions.options(), given)
    entries = _entries(options)
    has_own_files = any(entry.data is not None for entry in entries)
    datasets = []
    for entry in entries:
        if has_own_files and entry.dataset:
            # Beside the user's files, the names of columns are theirs, and a public data set keeps its own.
            settled = _only(["use_sensitive"], defaults) | entry.given()
        else:
            settled = defaults | entry.given()
        dropped = list(settled.get("drop", ()))
        if "drop" in overrides:
            dropped += [*written.get("drop", ()), *overrides["drop"]]
        settled |= overrides
        settled["drop"] = tuple(dict.fromkeys(dropped))
        datasets.append(entry.but(**settled))

    trial_options = _only(TrialOptions.options(), options)
    return Plan().but(**trial_options, datasets=tuple(datasets), reading=Conventions.picked_from(options))


def _only(names: Collection[str], options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in names}


def _without(names: Collection[str], options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in names}


def _entries(options: Mapping[str, Any]) -> list[DataOptions]:
    """Returns each data set, with only the options that are its own."""
    entries = [DataOptions.of({"name": name, "data": table}) for name, table in options.get("data", ())]
    entries += [_entry(key) for key in options.get("dataset", ())]
    entries += [_entry(entry) for entry in options.get("datasets", ())]
    if not entries:
        raise EvenhandError(
            f"There is nothing to train on. Give {option('data')}, {option('dataset')} or {option('spec')}."
        )
    return entries


def _entry(entry: Any) -> DataOptions:
    """Checks a data set that is given as its key, or as a dictionary of its options."""
    if isinstance(entry, DataOptions):
        return entry
    if isinstance(entry, Mapping):
        checked = DataOptions.of(entry)
        # Here None is more than no value: it cancels an option that is given for all the data sets.
        cancelled = {name: getattr(checked, name) for name, value in entry.items() if value is None}
        return checked.but(**cancelled)
    return DataOptions.of({"dataset": entry})


def _read_file(spec: str | os.PathLike[str]) -> dict[str, Any]:
    """Returns the checked options of a plan in TOML. Beside a request's, it may give a data set's `name`."""
    written = files.read_toml(spec, "spec")
    folder = Path(spec).parent
    known = _without(["spec", "scheduler"], ExperimentRequest.options())
    with reading_toml(spec):
        refuse_unknown(written, [*known, "name"])
        name = DataOptions.of({"name": written.pop("name", None)}).given()
        if "datasets" in written:
            entries = several(written["datasets"])
            written["datasets"] = [_entry(_with_paths_from(folder, entry)) for entry in entries]
        return ExperimentRequest.of(_with_paths_from(folder, written)).given() | name


def _with_paths_from(folder: Path, table: Any) -> Any:
    """Starts a TOML table's paths from the file's folder, so that a plan runs from anywhere."""
    if not isinstance(table, dict):
        return table
    return table | {key: _path_from(folder, table[key]) for key in ("data", "test") if key in table}


def _path_from(folder: Path, path: Any) -> Any:
    if isinstance(path, list):
        return [_path_from(folder, member) for member in path]
    if isinstance(path, str) and not path.startswith("~"):
        return folder / path
    return path
