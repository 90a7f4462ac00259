"""A plan as written: by flags, in TOML or in Python."""

import csv
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from evenhand_pipeline.reading import conventions, files
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.question import DEFAULT_MIN_SIZE

T = TypeVar("T")
USUAL_FOLDS = 3


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | Mapping) or not isinstance(value, Iterable) else list(value)


def _split(value: Any) -> Any:
    return (
        [part.strip() for row in csv.reader(value.splitlines()) for part in row if part.strip()]
        if isinstance(value, str)
        else _listed(value)
    )


def _distinct(values: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(set(values)) < len(values):
        raise ValueError("Give each once")
    return values


def _rules(joiner: str) -> BeforeValidator:
    """`{"age": [25, 45]}` is `age=25,45`."""
    return BeforeValidator(
        lambda value: (
            [f"{name}={joiner.join(map(str, _listed(rule)))}" for name, rule in value.items()]
            if isinstance(value, Mapping)
            else _listed(value)
        )
    )


Several = Annotated[tuple[T, ...], BeforeValidator(_split), AfterValidator(_distinct)]


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def of(cls, given: Mapping[str, Any], place: str = "") -> Self:
        """`place` names the file that they come from, if they are not flags."""
        for key in given:
            if (meant := choose(str(key), cls.model_fields, what="option", place=place or "The plan")) != key:
                raise EvenhandError(f"{place or 'The plan'}: {key} is spelled {meant}.")
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0])
            what = f"{place}: {name}" if place else f"--{name.replace('_', '-')}"
            remedy = fault["msg"].removeprefix("Value error, ").replace("Input should", "It should")
            raise EvenhandError(f"{what} cannot be {fault['input']!r:.60}. {remedy}.") from error


class DataOptions(Options):
    """One data set, and how to read it."""

    name: str | None = None
    data: Any = None
    dataset: str | None = None
    test: Any = None
    id: str | None = None
    label: str | None = None
    positive: Annotated[str, BeforeValidator(str)] | None = None
    adverse: bool = False
    sensitive: Several[str] = ()
    use_sensitive: bool = False
    drop: Several[str] = ()
    categorical: Several[str] = ()
    bin: Annotated[tuple[str, ...], _rules(",")] = ()
    merge: Annotated[tuple[str, ...], _rules("+")] = ()
    binary: Annotated[tuple[str, ...], _rules("+")] = ()


class Plan(Options):
    datasets: tuple[DataOptions, ...] = ()
    models: Annotated[
        tuple[Any, ...], BeforeValidator(lambda v: [v] if hasattr(v, "fit") else _listed(v))
    ] = ()
    task: Literal["classification", "regression"] = "classification"
    folds: int | None = Field(None, ge=2)
    holdout: float | None = Field(None, gt=0, lt=1)
    stratify: Literal["both", "label", "sensitive", "none"] = "both"
    seeds: Several[Annotated[int, Field(ge=0, lt=2**32)]] = Field((0,), min_length=1)
    fractions: Several[Annotated[float, Field(gt=0, le=1)]] = Field((1.0,), min_length=1)
    min_size: int = Field(DEFAULT_MIN_SIZE, ge=1)
    jobs: int | None = Field(None, ge=1)
    reading: dict[str, Any] = Field(default_factory=dict)


def read_plan(given: Mapping[str, Any], spec: str | os.PathLike[str] | None = None) -> Plan:
    """What is `given` overrides the file. Options at the top stand for each data set that lacks them."""
    place = "" if spec is None else os.fspath(spec)
    written = {} if spec is None else _read_toml(spec)
    for key in written:
        choose(
            key,
            [*Plan.model_fields, *DataOptions.model_fields, *conventions.NAMES],
            what="option",
            place=place,
        )
    if {"data", "dataset", "datasets"} & set(given):
        written = {key: value for key, value in written.items() if key not in ("data", "dataset", "datasets")}
    if {"folds", "holdout", "test"} & set(given):
        written = {key: value for key, value in written.items() if key not in ("folds", "holdout", "test")}
    merged = written | dict(given)
    merged["reading"] = {key: merged.pop(key) for key in conventions.NAMES if key in merged}
    shared = {key: merged.pop(key) for key in list(merged) if key in DataOptions.model_fields}
    tables = shared.pop("data", [])
    entries = [
        *({"data": table} for table in (tables if isinstance(tables, list | tuple) else [tables])),
        *({"dataset": key} for key in _listed(shared.pop("dataset", []))),
        *(e if isinstance(e, Mapping) else {"dataset": e} for e in _listed(merged.pop("datasets", []))),
    ]
    if not entries:
        raise EvenhandError("There is nothing to train on. Give --data, --dataset or --spec.")
    # Beside the user's files, the names of columns are theirs, and a public data set keeps its own.
    mixed = any("data" in entry for entry in entries)
    general = {key: value for key, value in shared.items() if key == "use_sensitive"}
    # Flags beat the file's own data sets, and a data set given in Python beats the options beside it.
    over = (
        {}
        if {"data", "dataset", "datasets"} & set(given)
        else {key: given[key] for key in shared if key in given}
    )
    datasets = []
    for entry in entries:
        options = (general if mixed and "dataset" in entry else shared) | dict(entry)
        dropped = [
            *_split(options.get("drop", ())),
            *_split(written.get("drop", ()) if "drop" in over else ()),
            *_split(over.get("drop", ())),
        ]
        datasets.append(DataOptions.of(options | over | {"drop": list(dict.fromkeys(dropped))}, place))
    plan = Plan.of(merged | {"datasets": datasets}, place)
    if plan.holdout and plan.folds:
        raise EvenhandError("--folds and --holdout are two ways to split the rows. Give one of them.")
    return plan


def _read_toml(spec: str | os.PathLike[str]) -> dict[str, Any]:
    written = files.read_toml(spec, "--spec")

    def beside(path: Any) -> Any:
        """Paths start from the file's folder, so that a plan runs from anywhere."""
        if isinstance(path, list):
            return [beside(each) for each in path]
        return path if not isinstance(path, str) or path.startswith("~") else Path(spec).parent / path

    for table in (written, *(e for e in _listed(written.get("datasets", [])) if isinstance(e, dict))):
        table.update({key: beside(table[key]) for key in ("data", "test") if key in table})
    return written
