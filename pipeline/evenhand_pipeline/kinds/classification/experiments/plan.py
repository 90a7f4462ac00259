"""An experiment's plan: its request, laid over any file in TOML, and sorted out by data set."""

import os
from collections.abc import Mapping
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
from evenhand_warehouse.requests.toml import reading_toml

WAYS_TO_SPLIT = {"folds", "holdout", "test"}


class DataOptions(ColumnOptions):
    """One data set of a plan, and how to read it."""

    name: Annotated[str | None, Option("Name", "What the data set is called in the trials.")] = None
    data: Annotated[Table, Option("Table of people", "A row for each person.")] = None
    dataset: Annotated[str | None, Option("Public data set", "A public data set, in place of a table.")] = (
        None
    )


class Plan(TrialOptions):
    datasets: tuple[DataOptions, ...] = ()
    reading: Conventions = Conventions()


def read_plan(request: ExperimentRequest) -> Plan:
    """Returns the plan. What the request gives overrides its file."""
    given = request.given()
    written, name = _read_file(request.spec) if request.spec else ({}, None)
    names_data_sets = bool(given.keys() & DataSets.options())
    if names_data_sets:
        written = {key: value for key, value in written.items() if key not in DataSets.options()}
    if given.keys() & WAYS_TO_SPLIT:
        written = {key: value for key, value in written.items() if key not in WAYS_TO_SPLIT}
    merged = request.but(**{key: value for key, value in written.items() if key not in given})
    if merged.holdout and merged.folds:
        raise EvenhandError(
            f"{option('folds')} and {option('holdout')} are two ways to split the rows. Give one of them."
        )

    entries = _entries(merged)
    shared = _column_options(merged.given())
    # Flags beat the file's own data sets, and a data set given in Python beats the options beside it.
    overriding = {} if names_data_sets else _column_options(given)
    has_own_files = any(entry.data is not None for entry in entries)
    datasets = []
    for entry in entries:
        usual = shared
        if has_own_files and entry.dataset:
            # Beside the user's files, the names of columns are theirs, and a public data set keeps its own.
            usual = {key: value for key, value in shared.items() if key == "use_sensitive"}
        options = {"name": name} if name else {}
        options |= usual | entry.given()
        dropped = list(options.get("drop", ()))
        if "drop" in overriding:  # it adds to what the file drops
            dropped += [*written.get("drop", ()), *overriding["drop"]]
        datasets.append(entry.but(**options | overriding | {"drop": tuple(dict.fromkeys(dropped))}))

    trial_options = {key: getattr(merged, key) for key in TrialOptions.options()}
    return Plan().but(
        **trial_options, datasets=tuple(datasets), reading=Conventions.picked_from(merged.given())
    )


def _column_options(given: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in given.items() if key in ColumnOptions.options()}


def _entries(request: ExperimentRequest) -> list[DataOptions]:
    """Returns each data set, with only the options that are its own."""
    entries = [DataOptions.of({"name": name, "data": table}) for name, table in request.data]
    entries += [DataOptions.of({"dataset": key}) for key in request.dataset]
    entries += [_entry(each) for each in request.datasets]
    if not entries:
        raise EvenhandError(
            f"There is nothing to train on. Give {option('data')}, {option('dataset')} or {option('spec')}."
        )
    return entries


def _entry(written: Any) -> DataOptions:
    if isinstance(written, DataOptions):
        return written
    return DataOptions.of(written if isinstance(written, Mapping) else {"dataset": written})


def _read_file(spec: str | os.PathLike[str]) -> tuple[dict[str, Any], str | None]:
    """Returns the options of a plan in TOML, checked, and any name that it gives its data set."""
    written = files.read_toml(spec, "spec")
    known = [key for key in ExperimentRequest.options() if key not in ("spec", "scheduler")]
    with reading_toml(spec):
        refuse_unknown(written, [*known, "name"])
        name = written.pop("name", None)
        if "datasets" in written:
            written["datasets"] = [
                _entry(_from_folder_of(spec, each)) for each in several(written["datasets"])
            ]
        return ExperimentRequest.of(_from_folder_of(spec, written)).given(), name


def _from_folder_of(spec: str | os.PathLike[str], table: Any) -> Any:
    """Starts a TOML table's paths from the file's folder, so that a plan runs from anywhere."""

    def resolved(path: Any) -> Any:
        if isinstance(path, list):
            return [resolved(each) for each in path]
        if isinstance(path, str) and not path.startswith("~"):
            return Path(spec).parent / path
        return path

    if not isinstance(table, dict):
        return table
    return table | {key: resolved(table[key]) for key in ("data", "test") if key in table}
