"""Makes one log of TREC runs. A query's pool is every document that some model returned for it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evenhand_pipeline.kinds.queries.log import Log, Ranking
from evenhand_pipeline.kinds.queries.orders import Order
from evenhand_pipeline.kinds.queries.pools import PERSON_BITS, Numbers, Pools, first_repeat, pair_keys
from evenhand_pipeline.kinds.queries.positions import Positions
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.numbering import numbered
from evenhand_pipeline.reading.spool import Spool
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, TooLargeError, listing
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.repeated import Repeated

MAX_TAGS = 200


@dataclass(frozen=True, kw_only=True)
class RunFile:
    """The lines of one file.

    Attributes:
        head: Its name, and where each line is.
        name: What the user calls its model, if not by its tag.
    """

    head: Table
    name: str | None
    queries: Repeated
    documents: Repeated
    tags: Repeated
    ranks: Floats
    scores: Floats

    @classmethod
    def read(cls, spool: Spool, name: str | None) -> Self:
        def whole(role: str) -> Column:
            return spool.whole(spool.head.column(role, "results"))

        def names(role: str) -> Repeated:
            numbers, distinct = numbered([casts.as_ids(whole(role), role)])
            return Repeated(distinct, numbers)

        tags = names("tag")
        if len(tags.values) > MAX_TAGS:
            raise TooLargeError(
                f"{spool.head.name} has {len(tags.values):,} tags, and the limit is {MAX_TAGS}. A line's last"
                " field names its model, so give all of one model's lines the same."
            )
        return cls(
            head=spool.head,
            name=name,
            queries=names("query"),
            documents=names("id"),
            tags=tags,
            ranks=casts.as_numbers(whole("rank"), "rank", "Fix it."),
            scores=casts.as_numbers(whole("score"), "score", "Fix it."),
        )


@dataclass(frozen=True)
class _Model:
    """The lines of a file that have one tag, and the pool and the document of each as one key."""

    label: str
    file: RunFile
    lines: NDArray[np.intp]
    keys: NDArray[np.int64]


def log_of_runs(files: Sequence[RunFile]) -> Log:
    notes = Notes(note for file in files for note in file.head.notes)
    pool_numbers, queries = _numbered_across([file.queries for file in files])
    person_numbers, documents = _numbered_across([file.documents for file in files])
    models = []
    for file, pool, person in zip(files, pool_numbers, person_numbers, strict=True):
        models += _models_in(file, pair_keys(pool, person))
    models = _with_distinct_labels(models, notes)

    keys = np.sort(np.concatenate([model.keys for model in models]))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    pools = Pools((keys >> PERSON_BITS).astype(np.int32))
    if any(len(model.keys) < len(keys) for model in models):
        notes.add(
            "The models did not return the same documents. A query's pool is all that any of them returned,"
            " so each model's figures depend on which others are audited with it."
        )
    return Log(
        pools=pools,
        queries=queries,
        ids=Repeated(documents, (keys % 2**PERSON_BITS).astype(np.int32)),
        attributes={},
        rankings=[_ranking(model, np.searchsorted(keys, model.keys), pools, notes) for model in models],
        relevance=None,
        notes=notes,
    )


def _numbered_across(columns: Sequence[Repeated]) -> tuple[list[Numbers], pa.Array]:
    """Returns the number of each line of each file among all the files' names, and those names."""
    numbers, names = numbered([column.values for column in columns])
    of_files = np.split(numbers, np.cumsum([len(column.values) for column in columns])[:-1])
    return [own[column.index] for own, column in zip(of_files, columns, strict=True)], names


def _models_in(file: RunFile, keys: NDArray[np.int64]) -> list[_Model]:
    tags = file.tags.values.to_pylist()
    models = []
    for number, tag in enumerate(tags):
        lines = np.flatnonzero(file.tags.index == number)
        if repeat := first_repeat(keys[lines]):
            earlier, again = lines[list(repeat)].tolist()
            raise file.head.fault(
                again,
                f'the document "{file.documents[again : again + 1][0]}" is twice in the query'
                f' "{file.queries[again : again + 1][0]}", here and on {file.head.place(earlier)}. Keep one'
                " line, or give each model a tag of its own.",
            )
        label = tag
        if file.name:
            label = file.name if len(tags) == 1 else f"{file.name} {tag}"
        models.append(_Model(label, file, lines, keys[lines]))
    return models


def _with_distinct_labels(models: list[_Model], notes: Notes) -> list[_Model]:
    """Names a model for its file where another has its tag, since a tool tags all of its runs alike."""
    uses = Counter(model.label.casefold() for model in models)
    labelled: dict[str, _Model] = {}
    renamed = []
    for model in models:
        label = model.label
        if uses[label.casefold()] > 1:
            label = PurePath(model.file.head.name.removesuffix(".gz")).name
            label = label.removesuffix(".txt").removesuffix(".trec").removesuffix(".run")
            renamed.append(label)
        if label.casefold() in labelled:
            raise EvenhandError(
                f'{model.file.head.name}: another model has the tag "{model.label}". Give each run once, with'
                " a tag or a file's name of its own."
            )
        labelled[label.casefold()] = replace(model, label=label)
    if renamed:
        notes.add(
            f"Several files have the same tag, so each is a model named for its file: {listing(renamed)}.",
            advice="If they are parts of one run, join them into one file.",
        )
    return list(labelled.values())


def _ranking(model: _Model, rows: NDArray[np.intp], pools: Pools, notes: Notes) -> Ranking:
    """Orders a model's documents by their scores, as trec_eval does. `rows` is where its lines are."""
    file = model.file
    scores, ranks = np.full((2, len(pools.of_row)), np.nan)
    scores[rows] = file.scores[model.lines]
    ranks[rows] = file.ranks[model.lines]

    def place(row: int) -> str:
        return file.head.place(int(model.lines[np.argmax(rows == row)]))

    order = Order(
        label=model.label, file=file.head.name, place=place, values=scores, pools=pools, notes=notes
    )
    if np.nanmin(scores) == np.nanmax(scores) and np.nanmin(ranks) < np.nanmax(ranks):
        notes.add(f"{order.file}: all the scores of {model.label} are the same, so its ranks order it.")
        return replace(order, values=ranks).as_ranks()

    ranking = order.as_scores(may_be_ranks=False)
    disagrees = _have_no_place_in_common(ranking.positions, Positions.by(pools, ranks))
    if disagrees.any():
        notes.add(
            f"{order.file}: the ranks of {model.label} disagree with its scores, as on"
            f" {place(int(disagrees.argmax()))}. The scores order it, the highest first, as in trec_eval."
        )
    return ranking


def _have_no_place_in_common(one: Positions, other: Positions) -> NDArray[np.bool_]:
    ahead = one.first.astype(np.int32) - other.first
    return np.asarray((one.rank > 0) & ((ahead >= other.tied) | (-ahead >= one.tied)))
