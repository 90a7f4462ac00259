"""A data set read for training: its people, their labels and groups, and which columns are features."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.classification.columns import read_rows
from evenhand_pipeline.kinds.classification.experiments.features import (
    attributes_among,
    choose_features,
    named_attributes,
)
from evenhand_pipeline.kinds.classification.experiments.given_types import given_types
from evenhand_pipeline.kinds.classification.experiments.groups import Groups, make_groups
from evenhand_pipeline.kinds.classification.experiments.plan import DataOptions
from evenhand_pipeline.kinds.classification.experiments.second_file import with_test_rows
from evenhand_pipeline.kinds.classification.experiments.sources import Source
from evenhand_pipeline.kinds.classification.outcomes import read_true_amounts
from evenhand_pipeline.kinds.classification.request import LABELS
from evenhand_pipeline.kinds.classification.yes_no import ClassColumn, read_yes_no
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.people import People, check_people, id_column, read_people
from evenhand_pipeline.reading.persons import Persons
from evenhand_pipeline.reading.table import Column, Table, with_notes_of
from evenhand_warehouse.categories import without_categories
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.kinds.classification.facts import Task
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.manifest import Input
from evenhand_warehouse.wording import counted, percent

MAX_SHARE_IN_NEW_GROUPS = 0.25  # of a test table's rows; more suggests that it spells the groups otherwise


@dataclass(frozen=True)
class Examples:
    """The rows of a data set's table, and then those of any test table.

    Attributes:
        source: Where they came from.
        ids: Of each row.
        persons: Who each row is about, if a column says.
        attributes: Every column but the id, the person and the label.
        features: The attributes that models learn from.
        restored: The features that their table gave another type, in that type.
        labels: 1 and 0, or amounts. NaN is not known.
        groups: Of each row.
        first_test_row: None if there is no test table.
        inputs: The tables, as a run records them.
        notes: On how they were read.
    """

    source: Source
    ids: pa.Array
    persons: Persons | None
    attributes: dict[str, pa.Array]
    features: list[str]
    restored: dict[str, pa.Array]
    labels: Floats
    groups: Groups
    first_test_row: int | None
    inputs: list[Input]
    notes: Notes

    @property
    def name(self) -> str:
        return self.source.name


def read_examples(source: Source, task: Task) -> Examples:
    options = source.options
    data = read_rows(options.data, "data")
    test = None if options.test is None else read_rows(options.test, "test")
    tables = {"data": data}
    if test is not None:
        tables["test"] = test
    notes = Notes()
    if source.caveat:
        notes.add(f"{source.name}: {source.caveat}")

    label = _label_column(data, options.label)
    label_columns = [table.column(label.name, "label") for table in tables.values()]
    labels = _read_labels(label_columns, positive=options.positive, task=task, notes=notes)
    people = _read_people(data, options, label=label, notes=notes)
    sensitive = _sensitive_attributes(options, people.attributes, data)
    features = choose_features(
        people.attributes, data=data, options=options, sensitive=sensitive, notes=notes
    )
    if test is not None:
        tested = _read_people(test, options, label=label_columns[1], notes=notes)
        if id_column(test, options.id) and not options.person:
            _note_overlap(people.ids, tested.ids, test=test, notes=notes)
        people = with_test_rows(people, tested, data=data, test=test, needed=[*features, *sensitive])

    attributes = people.attributes
    codes = attributes_among(options.categorical, attributes, data=data, given_by="categorical")
    restored = given_types(data, {name: attributes[name] for name in features}, codes)
    for name in codes:
        if not pa.types.is_string(without_categories(attributes[name]).type):
            attributes[name] = attributes[name].cast(pa.string())
    groups = make_groups(attributes, sensitive, options=options, training_size=len(data), notes=notes)
    if test is not None:
        _refuse_new_groups(groups, len(data), test)
    return Examples(
        source=source,
        ids=people.ids,
        persons=people.persons,
        attributes=attributes,
        features=features,
        restored=restored,
        labels=labels,
        groups=groups,
        first_test_row=None if test is None else len(data),
        inputs=[table.as_input(role) for role, table in tables.items()],
        notes=Notes(with_notes_of(tables.values(), notes)),
    )


def _read_people(table: Table, options: DataOptions, *, label: Column, notes: Notes) -> People:
    person = table.column(options.person, "person") if options.person else None
    people = read_people(
        table, id_column(table, options.id), person=person, not_attributes=[label], notes=notes
    )
    check_people(people, sensitive=options.sensitive, data=table, notes=notes)
    return people


def _label_column(data: Table, name: str | None) -> Column:
    if name:
        return data.column(name, "label")
    label = data.usual_column(LABELS)
    if label is None:
        raise EvenhandError(
            f"{data.name}: name the outcome to predict with {option('label')}. Its columns are:"
            f" {listing(data.names, 30)}."
        )
    return label


def _read_labels(columns: list[Column], *, positive: str | None, task: Task, notes: Notes) -> Floats:
    """Returns the labels of the training table, and then those of any test table."""
    if task == "classification":
        arrays = read_yes_no([ClassColumn.of(column, "label") for column in columns], positive, notes)
    elif positive is None:
        arrays = [read_true_amounts(column) for column in columns]
    else:
        raise EvenhandError(
            f"{option('positive')} does not apply to {option('task', 'regression')}. Leave it out."
        )
    for column, labels in zip(columns, arrays, strict=True):
        min_distinct = 2 if column is columns[0] else 1  # a test needs less than training does
        if pc.count_distinct(labels).as_py() < min_distinct:
            raise EvenhandError(
                f"{column.where} has one outcome or none. Choose another column with {option('label')}."
            )
        if labels.null_count:
            first_place = column.table.place(casts.first(labels.is_null()))
            notes.add(
                f"{column.where}: the outcome is missing in {counted(labels.null_count, 'row')}, first on"
                f" {first_place}. Those are predicted, but not learned from."
            )
    return np.asarray(pa.concat_arrays(arrays).cast(pa.float64()).to_numpy(zero_copy_only=False))


def _sensitive_attributes(options: DataOptions, attributes: dict[str, pa.Array], data: Table) -> list[str]:
    if not options.sensitive:
        raise EvenhandError(
            f"{data.name}: name the attributes that make the groups with {option('sensitive')}. Choose from:"
            f" {listing(attributes, 30)}."
        )
    return named_attributes(options.sensitive, attributes, f"{data.name}, for {option('sensitive')}")


def _refuse_new_groups(groups: Groups, training_size: int, test: Table) -> None:
    known = np.unique(groups.codes[:training_size])
    tested = groups.codes[training_size:]
    is_new = ~np.isin(tested, known)
    if is_new.mean() > MAX_SHARE_IN_NEW_GROUPS:
        raise test.fault(
            int(is_new.argmax()),
            f"{percent(is_new.mean())} of its rows are in groups that no training row is in"
            f" ({listing(groups.names[np.unique(tested[is_new])], 5)}). Spell them as in training"
            f" ({listing(groups.names[known], 5)}), or join them with {option('merge')}.",
        )


def _note_overlap(training_ids: pa.Array, test_ids: pa.Array, *, test: Table, notes: Notes) -> None:
    if shared := pc.is_in(test_ids, training_ids).true_count:
        notes.add(
            f"{test.name}: {counted(shared, 'id is', 'ids are')} also among the training rows. If they are"
            " the same people, the test flatters every model."
        )
