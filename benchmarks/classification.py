"""The group table, its intervals, the search and ExpGrad, each against its peer."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import evenhand
from benchmarks import data
from benchmarks.peers import DRAWS
from benchmarks.timing import Line, peer, ratio, seconds, within
from evenhand_pipeline.kinds.classification.datasets.public_data import DATASETS
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.sources import read_table
from evenhand_warehouse.groups.cells import count_cells, key_columns
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.kinds.classification.options import DecisionQuestion
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.space import explore, z_scores

ROWS = 1_000_000
# The peer gets only the measures that it has. evenhand computes its whole table, intervals and tests too.
MEASURES = ["selection_rate", "tpr", "tnr", "fpr", "fnr", "precision", "accuracy", "f1"]


def run(scratch: Path) -> Iterator[Line]:
    def audit() -> evenhand.Audit:
        return evenhand.open(scratch)["people"]  # opened anew, so nothing is cached

    def store(rows: int) -> None:
        pq.write_table(people := data.people(rows), scratch / "people.parquet")
        evenhand.open(scratch).classify("people", data=people)

    store(ROWS)
    [ours], (table, theirs) = seconds(lambda: audit().groups("race,sex")), peer("metric_frame", scratch)
    yield ratio(f"Group table with intervals, {ROWS:,} rows", ours, "MetricFrame without", theirs, 200)
    yield within(
        "largest difference",
        np.abs(audit().groups("race,sex").to_pandas()[MEASURES].to_numpy() - table).max(),
        1e-12,
    )

    [ours], (rates, theirs) = seconds(lambda: _search(audit())), peer("divexplorer", scratch)
    yield ratio(
        f"Exact search without shuffles, 8 attributes, {len(rates):,} groups over 1%",
        ours,
        "DivExplorer",
        theirs,
        30,
    )
    yield within("largest difference", np.abs(np.sort(_search(audit())) - np.sort(rates)).max(), 1e-12)

    store(ROWS // 10)
    [ours], (limits, theirs) = seconds(lambda: audit().groups("sex").summary), peer("bootstrap", scratch)
    yield ratio(
        f"Intervals for gaps, {ROWS // 10:,} rows, by formula",
        ours,
        f"{DRAWS:,} draws of MetricFrame",
        theirs,
        1000,
    )
    upper = audit().groups("sex").summary["demographic_parity_difference_high"]
    yield within("difference in the upper limit", abs(upper - limits[1]), 1e-3)
    if not DATASETS["adult"].present:
        for work in ("The default scan of Adult", "ExpGrad on Adult"):
            yield Line(work, "skipped: get the data first, with `evenhand demo --real --no-serve`")
        return
    yield from _scan_of_adult(scratch)
    yield from _expgrad(scratch)


def _search(audit: evenhand.Audit) -> np.ndarray:
    run, question = audit._run, DecisionQuestion()
    outcomes = outcomes_of(run, question)
    cells = count_cells(
        outcomes, [Grouping(run, question).of(a) for a in run.manifest.attributes], [outcomes.tested], None
    )
    space = explore(cells, cells[outcomes.tested], SearchOptions(depth=8), ROWS // 100)
    return space.tally.mean[np.argsort(z_scores(space.tally, cells[outcomes.tested].pooled()))]


def _scan_of_adult(scratch: Path) -> Iterator[Line]:
    def audit() -> evenhand.Audit:
        return evenhand.open(scratch)["census"]  # opened anew, so nothing is cached

    evenhand.open(scratch).experiment("census", dataset="adult", models="logistic", jobs=1)
    [ours] = seconds(lambda: audit().scan())

    # The peer is handed the same people and decisions with the bins already made.
    searched = audit().scan()._scan
    outcomes, measure = searched.outcomes, searched.measure
    grouping = Grouping(outcomes.run, outcomes.question)
    partitions = [grouping.of(outcomes.run.attribute(name, "--over")) for name in searched.over]
    rows = outcomes.select(f"{key_columns(partitions)}, ({measure.value})::INT AS prediction")
    binned = {
        partition.attribute.name: partition.codes(rows[f"key{place}"])
        for place, partition in enumerate(partitions)
    }
    pq.write_table(pa.table(binned | {"prediction": rows["prediction"]}), scratch / "binned.parquet")
    their_groups, theirs = peer("divexplorer_on_adult", scratch)
    work = f"The default scan of Adult, significance included, {searched.summary['searched']:,} groups"
    yield ratio(work, ours, "DivExplorer", theirs, 3)

    cells = count_cells(outcomes, partitions, [measure], None)
    groups = explore(cells, cells[measure], SearchOptions(), outcomes.question.min_size).tally
    our_groups = np.column_stack([groups.count, groups.mean])
    difference = np.subtract(sorted(our_groups.tolist()), sorted(their_groups.tolist()))
    yield within("largest difference in a group's size or rate", np.abs(difference).max(), 1e-12)


def _expgrad(scratch: Path) -> Iterator[Line]:
    for role, source in DATASETS["adult"].obtain().items():
        pq.write_table(
            pa.table(read_attributes(read_table(source, role).columns, Notes())), scratch / f"{role}.parquet"
        )
    warehouse = evenhand.open(scratch)
    warehouse.experiment("adult", dataset="adult:split=published", models="expgrad:solver=columns", jobs=1)
    trained, tested = warehouse.sql("FROM adult.trials ORDER BY split DESC")
    [accuracy], theirs = peer("expgrad", scratch)
    yield ratio("ExpGrad on Adult, by column generation", tested["fit_seconds"], "Fairlearn", theirs, 5)
    yield within("difference in test accuracy", abs(tested["accuracy"] - accuracy), 0.003)
    yield within(
        "parity gap in training, which eps=0.01 bounds", trained["demographic_parity_difference"], 0.02
    )
