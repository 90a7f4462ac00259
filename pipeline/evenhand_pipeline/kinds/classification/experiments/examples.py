"""A data set read for training: its people, their labels and groups, and which columns are features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.classification.audit import LABELS, PREDICTIONS, read_amounts, read_rows
from evenhand_pipeline.kinds.classification.experiments.given_types import given_types
from evenhand_pipeline.kinds.classification.experiments.groups import Groups, make_groups
from evenhand_pipeline.kinds.classification.experiments.plan import DataOptions
from evenhand_pipeline.kinds.classification.experiments.second_file import read_alike
from evenhand_pipeline.kinds.classification.experiments.sources import Source
from evenhand_pipeline.kinds.classification.people import read_people
from evenhand_pipeline.kinds.classification.yes_no import Outcome, read_yes_no
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Column, Table, with_notes_of
from evenhand_warehouse.categories import without_categories
from evenhand_warehouse.errors import EvenhandError, choose, find, listing
from evenhand_warehouse.groups.attributes import MAX_USEFUL_VALUES
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.manifest import Input
from evenhand_warehouse.wording import counted, percent


@dataclass(frozen=True)
class Examples:
    """The rows of --data, then those of --test."""

    name: str
    source: Source
    ids: pa.Array
    attributes: dict[str, pa.Array]
    features: list[str]
    labels: Floats  # NaN where not known
    groups: Groups
    first_test_row: int | None
    inputs: list[Input]
    notes: Notes
    restored: dict[str, pa.Array]  # the features that their table gave another type, in that type


def read_examples(source: Source, task: str) -> Examples:
    options = source.options
    given = {"data": options.data, "test": options.test}
    tables = {role: read_rows(table, role) for role, table in given.items() if table is not None}
    data, notes = tables["data"], Notes()
    if source.caveat:
        notes.add(f"{options.name}: {source.caveat}")
    label = data.column(options.label, "label") if options.label else data.usual_column(LABELS)
    if label is None:
        raise EvenhandError(
            f"{data.name}: name the outcome to predict with {option('label')}. Its columns are:"
            f" {listing(data.names, 30)}."
        )
    columns = [table.column(label.name, "label") for table in tables.values()]
    labels = _read_labels(columns, options.positive, task, notes)

    ids, attributes = read_people(data, None, options.id, [label], notes)
    sensitive = _named(options.sensitive, attributes, data, option("sensitive"))
    if not sensitive:
        raise EvenhandError(
            f"{data.name}: name the attributes that make the groups with {option('sensitive')}. Choose from:"
            f" {listing(attributes, 30)}."
        )
    features = _features(options, attributes, sensitive, data, notes)
    if "test" in tables:
        test_ids, others = read_people(tables["test"], None, options.id, columns[1:], notes)
        _note_overlap(ids, test_ids, tables["test"], options, notes)
        attributes = read_alike(data, attributes, tables["test"], others, [*features, *sensitive])
        ids = pa.concat_arrays([ids, test_ids])
    codes = _named(options.categorical, attributes, data, option("categorical"), absent=True)
    restored = given_types(data, {name: attributes[name] for name in features}, codes)
    for name in codes:
        if not pa.types.is_string(without_categories(attributes[name]).type):
            attributes[name] = attributes[name].cast(pa.string())
    groups = make_groups(attributes, sensitive, options, len(data), notes)
    if "test" in tables:
        _refuse_new_groups(groups, len(data), tables["test"])
    inputs = [table.as_input(role) for role, table in tables.items()]
    first_test_row = len(data) if "test" in tables else None
    return Examples(
        options.name or "data",
        source,
        ids,
        attributes,
        features,
        labels,
        groups,
        first_test_row,
        inputs,
        Notes(with_notes_of(tables.values(), notes)),
        restored,
    )


def _read_labels(columns: list[Column], positive: str | None, task: str, notes: Notes) -> Floats:
    if task == "regression" and positive is not None:
        raise EvenhandError(
            f"{option('positive')} does not apply to {option('task', 'regression')}. Leave it out."
        )
    if task == "regression":
        read = [read_amounts(column) for column in columns]
    else:
        read = read_yes_no([Outcome.of(column, "label") for column in columns], positive, notes)
    for column, values in zip(columns, read, strict=True):
        if values.null_count == len(values) or (
            column is columns[0] and pc.count_distinct(values).as_py() < 2
        ):
            raise EvenhandError(
                f"{column.where} has one outcome or none. Choose another column with {option('label')}."
            )
        if values.null_count:
            notes.add(
                f"{column.where}: the outcome is missing in {counted(values.null_count, 'row')}, first on"
                f" {column.table.place(casts.first(values.is_null()))}. Those are predicted, but not learned"
                f" from."
            )
    return np.asarray(pa.concat_arrays(read).cast(pa.float64()).to_numpy(zero_copy_only=False))


def _named(
    names: Sequence[str], attributes: dict[str, Any], data: Table, flag: str, *, absent: bool = False
) -> list[str]:
    """With `absent`, a column that is there but is no attribute, such as the id, is passed over."""
    wanted = [name for name in names if not absent or find(name, attributes) or not find(name, data.names)]
    return list(
        dict.fromkeys(
            choose(n, attributes, what="attribute", place=f"{data.name}, for {flag}") for n in wanted
        )
    )


def _features(
    options: DataOptions, attributes: dict[str, pa.Array], sensitive: list[str], data: Table, notes: Notes
) -> list[str]:
    left_out = _named(options.drop, attributes, data, option("drop"), absent=True) + sensitive * (
        not options.use_sensitive
    )
    features = [name for name in attributes if name not in left_out]
    names = [
        name
        for name in features
        if pa.types.is_string(attributes[name].type)
        and not find(name, options.categorical)
        and pc.count_distinct(attributes[name]).as_py() > max(MAX_USEFUL_VALUES, len(data) / 2)
    ]
    for name in names:
        _refuse_spoiled_amounts(attributes[name], name, data)
    if names:
        notes.add(f"{data.name}: text that differs in most rows is no feature: {listing(names)}.")
    if outputs := [name for name in features if name.casefold() in (*LABELS, *PREDICTIONS, "y_score")]:
        notes.add(f"{data.name}: a label or another model's output is no feature: {listing(outputs)}.")
    features = [name for name in features if name not in (*names, *outputs)]
    if not features:
        raise EvenhandError(
            f"{data.name}: no column is left to learn from. Drop fewer, or add {option('use_sensitive')}."
        )
    notes.add(f"The features of {options.name} are: {listing(features, 40)}.")
    if amounts := [
        name
        for name in features
        if _numbers_as_text(attributes[name]) and not find(name, options.categorical)
    ]:
        notes.add(
            "Models will take these numbers for unordered categories, since each column also holds text:"
            f" {listing(amounts)}. If that text means missing, give it to {option('missing')}."
        )
    return features


def _refuse_spoiled_amounts(values: pa.Array, name: str, data: Table) -> None:
    """An amount that was read as text would otherwise leave the features unnoticed."""
    amounts = pc.match_substring_regex(values, r"^[+-]?[1-9][0-9]*([.,][0-9]+)*$")
    if (
        amounts.true_count > 2 * amounts.false_count
        and (row := casts.first(pc.invert(pc.match_substring_regex(values, NUMBER)))) >= 0
    ):
        raise data.fault(
            row,
            f'{name} is "{values[row]}", which is no number. Write it like 1234.5, name it with {option("missing")}, or'
            " give"
            f" {option('drop', name)}.",
        )


def _numbers_as_text(values: pa.Array) -> bool:
    if not pa.types.is_string(values.type):
        return False
    numbers = pc.match_substring_regex(pc.unique(values), NUMBER)
    return bool(numbers.true_count > 2 * numbers.false_count > 0)


def _refuse_new_groups(groups: Groups, training: int, test: Table) -> None:
    known, tested = np.unique(groups.codes[:training]), groups.codes[training:]
    new = ~np.isin(tested, known)
    if new.mean() > 0.25:
        raise test.fault(
            int(new.argmax()),
            f"{percent(new.mean())} of its rows are in groups that no training row is in"
            f" ({listing(groups.names[np.unique(tested[new])], 5)}). Spell them as in training"
            f" ({listing(groups.names[known], 5)}), or join them with {option('merge')}.",
        )


def _note_overlap(ids: pa.Array, test_ids: pa.Array, test: Table, options: DataOptions, notes: Notes) -> None:
    if (options.id or test.usual_column(["id"])) and (shared := pc.is_in(test_ids, ids).true_count):
        notes.add(
            f"{test.name}: {counted(shared, 'id is', 'ids are')} also among the training rows. If they are"
            " the same people, the test flatters every model."
        )
