"""The stages that a request names among the values of one column."""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from evenhand_pipeline.kinds.funnel.cells import Entry, Named, key_of
from evenhand_pipeline.kinds.funnel.journeys import NOT_KNOWN
from evenhand_pipeline.kinds.funnel.request import JOINER
from evenhand_pipeline.kinds.funnel.words import (
    fixed_place,
    is_a_declined_offer,
    is_a_rejection,
    is_a_withdrawal,
)
from evenhand_pipeline.reading.yes_no import BLANK
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option


class Stage(NamedTuple):
    """A stage, with the keys of the values that stand for it."""

    name: str
    keys: list[str]


def stages_named(names: Sequence[str], entries: Sequence[Entry]) -> list[Stage]:
    """Returns the stages as the file spells them. A + joins values, unless it is part of one."""
    spellings = {entry.key: " ".join(entry.written.split()) for entry in entries if entry.key != BLANK}
    stages = []
    for name in names:
        values = _values_in(name, spellings)
        keys = [key_of(value) for value in values]
        stages.append(Stage(spellings.get(keys[0], values[0].strip()), keys))
    all_keys = [key for stage in stages for key in stage.keys]
    if repeated := [key for key in all_keys if all_keys.count(key) > 1]:
        raise EvenhandError(f'{option("stages")} names "{repeated[0]}" twice. Give each once.')
    return stages


def _values_in(name: str, known: Collection[str]) -> list[str]:
    """Splits "C++ test+Quiz" into the longest pieces that are known. One with no known piece stays whole."""
    parts = name.split(JOINER)
    values = []
    while parts:
        sizes = [size for size in range(1, len(parts) + 1) if key_of(JOINER.join(parts[:size])) in known]
        size = max(sizes, default=1)
        values.append(JOINER.join(parts[:size]))
        del parts[:size]
    if not any(key_of(value) in known for value in values):
        return [name]
    return [value for value in values if value.strip()]


def place_of(entry: Entry, stages: Sequence[Stage], named: Named) -> int:
    if entry.is_among(named.positive):
        return len(stages) - 1
    for place, stage in enumerate(stages):
        if entry.is_among(stage.keys):
            return place
    return NOT_KNOWN


def refuse_unlikely_stages(stages: Sequence[Stage]) -> None:
    """The rows cannot show a wrong order here, so only the names can."""
    for earlier, later in combinations(stages, 2):
        first, second = fixed_place(earlier.name), fixed_place(later.name)
        is_after_a_hire = key_of(earlier.name) == "hired" and earlier is stages[0]
        if is_after_a_hire or (first is not None and second is not None and first > second):
            raise EvenhandError(
                f"{option('stages')} has {earlier.name} before {later.name}. Put the stages in the order in"
                " which applicants meet them."
            )
    for stage in stages:
        if is_a_withdrawal(stage.name) and not is_a_declined_offer(stage.name):
            raise EvenhandError(
                f'{option("stages")}: "{stage.name}" is no stage, and would be counted as a rejection. Give'
                f" it to {option('exclude')} instead."
            )
    for stage in stages[1:]:
        if key_of(stage.name) == "rejected" or (stage is stages[-1] and is_a_rejection(stage.name)):
            raise EvenhandError(
                f'{option("stages")}: "{stage.name}" is no stage, and reaching it would be counted as a pass.'
                " Join it with + to the last stage that those applicants reached."
            )
