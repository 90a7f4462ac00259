"""Which columns of a data set the models learn from."""

from collections.abc import Collection, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.classification.experiments.plan import DataOptions
from evenhand_pipeline.kinds.classification.request import LABELS, PREDICTIONS
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError, choose, find, listing
from evenhand_warehouse.groups.attributes import MAX_USEFUL_VALUES
from evenhand_warehouse.messages import Notes, option

OUTPUT_NAMES = (*LABELS, *PREDICTIONS, "y_score")  # a plain "score" may well be a feature
AMOUNT = r"^[+-]?[1-9][0-9]*([.,][0-9]+)*$"  # in any locale; a leading zero would make it a code


def named_attributes(names: Sequence[str], attributes: Collection[str], place: str) -> list[str]:
    """Returns the attributes of these names, each once and as the table spells it."""
    return list(dict.fromkeys(choose(name, attributes, what="attribute", place=place) for name in names))


def attributes_among(
    names: Sequence[str], attributes: Collection[str], *, data: Table, given_by: str
) -> list[str]:
    """Like `named_attributes`, but passes over a column of `data` that is no attribute, such as the id.

    `given_by` is the option that names them.
    """
    wanted = [name for name in names if find(name, attributes) or not find(name, data.names)]
    return named_attributes(wanted, attributes, f"{data.name}, for {option(given_by)}")


def choose_features(
    attributes: dict[str, pa.Array], *, data: Table, options: DataOptions, sensitive: list[str], notes: Notes
) -> list[str]:
    """Returns the names of the attributes that are features, and notes which they are."""
    left_out = attributes_among(options.drop, attributes, data=data, given_by="drop")
    if not options.use_sensitive:
        left_out += sensitive
    candidates = [name for name in attributes if name not in left_out]
    texts = [
        name
        for name in candidates
        if pa.types.is_string(attributes[name].type) and not find(name, options.categorical)
    ]

    max_distinct = max(MAX_USEFUL_VALUES, len(data) / 2)
    free_texts = [name for name in texts if pc.count_distinct(attributes[name]).as_py() > max_distinct]
    for name in free_texts:
        _refuse_spoiled_amounts(attributes[name], name, data)
    if free_texts:
        notes.add(f"{data.name}: text that differs in most rows is no feature: {listing(free_texts)}.")
    outputs = [name for name in candidates if name.casefold() in OUTPUT_NAMES]
    if outputs:
        notes.add(f"{data.name}: a label or another model's output is no feature: {listing(outputs)}.")

    features = [name for name in candidates if name not in free_texts and name not in outputs]
    if not features:
        raise EvenhandError(
            f"{data.name}: no column is left to learn from. Drop fewer, or add {option('use_sensitive')}."
        )
    notes.add(f"The features of {options.name} are: {listing(features, 40)}.")
    mostly_numbers = [name for name in features if name in texts and _are_mostly_numbers(attributes[name])]
    if mostly_numbers:
        notes.add(
            "Models will take these numbers for unordered categories, since each column also holds text:"
            f" {listing(mostly_numbers)}.",
            advice=f"If that text means missing, give it to {option('missing')}.",
        )
    return features


def _refuse_spoiled_amounts(texts: pa.Array, name: str, data: Table) -> None:
    """An amount that was read as text would otherwise leave the features unnoticed."""
    is_amount = pc.match_substring_regex(texts, AMOUNT)
    if is_amount.true_count <= 2 * is_amount.false_count:
        return
    row = casts.first(pc.invert(pc.match_substring_regex(texts, NUMBER)))
    if row >= 0:
        raise data.fault(
            row,
            f'{name} is "{texts[row]}", which is no number. Write it like 1234.5, name it with'
            f" {option('missing')}, or give {option('drop', name)}.",
        )


def _are_mostly_numbers(texts: pa.Array) -> bool:
    """Returns whether over two thirds of the distinct values are numbers, but not all."""
    is_number = pc.match_substring_regex(pc.unique(texts), NUMBER)
    return bool(is_number.false_count > 0 and is_number.true_count > 2 * is_number.false_count)
