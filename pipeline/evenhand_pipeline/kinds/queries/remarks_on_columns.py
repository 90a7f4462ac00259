"""Tells whose attribute a column of a log is, and notes those that may not be what they are taken for."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand_pipeline.kinds.queries.columns import GRADES, IDS, LIKE_AN_ID, RANKS, SCORES
from evenhand_pipeline.kinds.queries.log import Log
from evenhand_pipeline.reading.table import Place
from evenhand_warehouse.errors import listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Flags
from evenhand_warehouse.store.repeated import Repeated
from evenhand_warehouse.wording import counted, personal

Owners = NDArray[np.integer[Any]]

RESPONSES = re.compile(
    r"(?i)(is_|was_)?(click(s|ed)?|viewed|applied|contacted|hired|purchased|booked|converted|dwell(_time)?)"
)
ROLES_BY_NAME = {
    **dict.fromkeys(RANKS, "rank"),
    **dict.fromkeys(SCORES, "score"),
    **dict.fromkeys(GRADES, "relevance"),
}
MAX_SHARE_OF_SLIPS = 0.2  # of the people who recur; where more have two values, that is the column's nature
MIN_MISSING_MATCHES = 5  # chance leaves out so many in under one log of a hundred


def is_constant_in(owner: Owners, attribute: Repeated) -> bool:
    """Says whether all the rows of each query, or of each person, have one value."""
    return not _differs_from_last(owner, attribute).any()


def remark_on_columns(log: Log, *, file: str, place: Place) -> None:
    """Adds notes on the attributes that the log's own table gave. `place` says where a row is in it."""
    people_recur = len(log.ids.values) < len(log.ids)
    of_rows = []
    for name, attribute in log.attributes.items():
        if is_constant_in(log.pools.of_row, attribute):
            continue
        is_number = attribute.values.type in ("int64", "double")
        if is_number and (role := ROLES_BY_NAME.get(name.casefold())):
            log.notes.add(
                f"{file}: {name} was read as an attribute of the candidates, and not as their {role}.",
                advice=f"To use it as that, give {option(role, name)}.",
            )
        elif RESPONSES.fullmatch(name):
            log.notes.add(
                f"{file}: {name} was read as an attribute. If it records what happened once a list was shown,"
                " it follows from the ranking: a gap by it is no sign of bias, and comparing within it can"
                " hide one."
            )
        elif not people_recur:
            _note_a_possible_id(log, name, file)
        elif not is_constant_in(log.ids.index, attribute) and not _note_slips(log, name, file, place):
            of_rows.append(name)
    if of_rows:
        log.notes.add(
            f"{file}: one person's rows differ in {listing(of_rows)}. Such a column describes a candidate in"
            " one query, so the same person may be in several of its groups."
        )


def _differs_from_last(owner: Owners, attribute: Repeated) -> Flags:
    """Flags the rows whose value is not that of their owner's last row. The values must be distinct."""
    last = np.empty(int(owner.max()) + 1, attribute.index.dtype)
    last[owner] = attribute.index
    return np.asarray(last[owner] != attribute.index)


def _note_a_possible_id(log: Log, name: str, file: str) -> None:
    attribute = log.attributes[name]
    distinct = len(attribute.values.drop_null())
    repeats = distinct < len(attribute) - attribute.null_count
    could_fill_a_pool = distinct >= log.pools.sizes.max()
    if not (repeats and could_fill_a_pool):
        return
    if name.casefold() in IDS or LIKE_AN_ID.search(name) or _is_drawn_like_people(log, attribute):
        log.notes.add(
            f"{file}: every row was taken for a different person, but {name} looks like an id, and has only"
            f" {distinct:,} values in {len(attribute):,} rows. If it names people who recur, the tests will"
            " often find a gap where there is none.",
            advice=f"If so, give {option('id', name)}.",
        )


def _is_drawn_like_people(log: Log, attribute: Repeated) -> bool:
    """Says whether no query has a value twice, though chance would often see to that.

    A place on the page is never there twice either, but has no more values than a pool has candidates.
    """
    sizes = log.pools.sizes.astype(float)
    counts = np.bincount(attribute.index).astype(float)
    rows = float(len(attribute))
    chance_of_a_match = (counts @ (counts - 1)) / (rows * (rows - 1))
    expected_matches = chance_of_a_match * (sizes @ (sizes - 1)) / 2
    if len(attribute.values) <= sizes.max() or expected_matches < MIN_MISSING_MATCHES:
        return False
    return log.pools.first_repeat(attribute.index) is None


def _note_slips(log: Log, name: str, file: str, place: Place) -> bool:
    """Notes the few people who have two values of what is a person's for the rest. Says if they are few."""
    person = log.ids.index
    differs = _differs_from_last(person, log.attributes[name])
    with_two = len(np.unique(person[differs]))
    if with_two > max(MAX_SHARE_OF_SLIPS * np.count_nonzero(np.bincount(person) > 1), 1):
        return False
    row = int(differs.argmax())
    last_row = int(np.flatnonzero(person == person[row])[-1])
    log.notes.add(
        f"{file}: {name} is the same in all of a person's rows, except for"
        f" {counted(with_two, 'person', 'people')}, such as {personal(log.ids.values[person[row]])} on"
        f" {place(row)} and {place(last_row)}. Each row counts in the group that it names.",
        advice=f"If that is an error, correct it, or give each person one row in {option('subjects')}.",
    )
    return True
