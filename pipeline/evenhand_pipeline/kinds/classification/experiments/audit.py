"""Turns finished trials into a run for each data set."""

import json
from collections import Counter
from collections.abc import Mapping
from statistics import fmean
from typing import Any

import pyarrow as pa

from evenhand_pipeline.kinds.classification.experiments.candidates import Candidate
from evenhand_pipeline.kinds.classification.experiments.schedule import Schedule
from evenhand_pipeline.kinds.classification.experiments.trial import Result, Trial, score_facts, stored_labels
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.exporting import strict
from evenhand_warehouse.kinds.classification.experiments import trials
from evenhand_warehouse.kinds.classification.experiments.measures import TIMES
from evenhand_warehouse.messages import Message, Notes
from evenhand_warehouse.store.manifest import Input, Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes
from evenhand_warehouse.wording import counted

Finished = list[tuple[Trial, Result]]


def audit_names(name: str, schedule: Schedule) -> dict[str, str]:
    several = len(schedule.examples) > 1
    return {dataset: f"{name}_{dataset}" if several else name for dataset in schedule.examples}


def draft_experiment(
    name: str, schedule: Schedule, results: Mapping[str, Result], spec: list[Input]
) -> dict[str, Draft]:
    """Each run holds the whole plan's trials, so that it can show them whatever becomes of the others."""
    finished = [(trial, results[key]) for key, trial in schedule.trials.items()]
    if all(result.failure for _, result in finished):
        raise EvenhandError("Every trial failed, so nothing was stored.", *_remarks(finished))
    names = audit_names(name, schedule)
    place = {c.label: index for index, c in enumerate(schedule.candidates)}
    finished.sort(key=lambda pair: (list(names).index(pair[0].dataset), place[pair[0].candidate.label]))
    records = [
        {"dataset": trial.dataset, "audit": names[trial.dataset], "model": trial.candidate.label}
        | {"method": trial.candidate.method, "parameters": json.dumps(strict(trial.candidate.parameters))}
        | {"seed": trial.seed, "fold": trial.fold, "fraction": trial.fraction, **split}
        for trial, result in finished
        for split in result.splits
    ]
    table = pa.Table.from_pylist(records, trials.schema(schedule.plan.task))
    return {
        audit: _draft(
            schedule, dataset, [pair for pair in finished if pair[0].dataset == dataset], table, spec
        )
        for dataset, audit in names.items()
    }


def _draft(schedule: Schedule, dataset: str, finished: Finished, table: pa.Table, spec: list[Input]) -> Draft:
    plan, examples, material = schedule.plan, schedule.examples[dataset], schedule.materials[dataset]
    splitter, options, groups = material.splitter, examples.source.options, examples.groups
    rows = splitter.tested(plan.seeds[0])
    notes, models = Notes([*examples.notes, *map(Message, _remarks(finished))]), []
    for candidate in schedule.candidates:
        own = [pair for pair in finished if pair[0].candidate is candidate]
        if any(result.failure for trial, result in own if trial.stored):
            notes.add(
                f"{candidate.label} has no predictions in this audit, since a trial that was to give them"
                f" failed."
            )
        else:
            models.append(_outcomes(candidate, own, max(plan.fractions)))
    labels = stored_labels(material, rows)
    experiment = {
        "dataset": dataset,
        "min_size": plan.min_size,
        "unscored": [
            c.label for c in schedule.candidates if c.label not in [model.label for model in models]
        ],
        "sensitive": {name: each.groups.attributes for name, each in schedule.materials.items()},
        "set_aside": {
            name: m.groups.names[~m.gap_groups["test"]].tolist() for name, m in schedule.materials.items()
        },
    }
    how = plan.model_dump(exclude={"datasets", "models", "jobs"}) | options.model_dump(
        exclude={"data", "test"}
    )
    return Draft(
        kind="classification",
        ids=examples.ids.take(rows),
        attributes={
            name: values.take(rows) for name, values in (groups.regrouped | examples.attributes).items()
        },
        derived=examples.source.derived | set(groups.regrouped),
        sensitive=groups.attributes,
        models=models,
        tables={
            "truth": pa.table({"label": labels, "weight": pa.nulls(len(rows), pa.float64())}),
            "trials": table,
        },
        facts={"task": plan.task, "adverse": options.adverse, "labelled": len(rows) - labels.null_count}
        | {"weighted": False, "experiment": experiment},
        provenance=Provenance(
            [*examples.inputs, *spec],
            how | {"features": examples.features},
            list(notes),
            examples.source.origin,
        ),
        libraries=schedule.libraries,
    )


def _outcomes(candidate: Candidate, finished: Finished, fraction: float) -> ModelOutcomes:
    table = pa.concat_tables(result.predictions for trial, result in finished if trial.stored)
    table = table.sort_by("row").drop_columns("row")
    if table["score"].null_count:  # scores for some folds only are of no use
        table = table.set_column(0, "score", pa.nulls(len(table), pa.float64()))
    tests = [
        result.splits[-1] for trial, result in finished if trial.fraction == fraction and not result.failure
    ]
    facts: dict[str, Any] = {time.name: fmean(test[time.name] for test in tests) for time in TIMES}
    facts |= score_facts(table) | {"needs_sensitive": any(test["needs_sensitive"] for test in tests)}
    # Folds that each give one answer, but not the same, would look mixed once they are pooled.
    facts["one_class"] = fmean(r.splits[-1]["one_class"] for trial, r in finished if trial.stored) >= 0.5
    return ModelOutcomes(candidate.label, candidate.method, table, strict(candidate.parameters), facts)


def _remarks(finished: Finished) -> list[str]:
    """How many of a model's trials failed or warned, and the first message."""
    totals = Counter(trial.candidate.label for trial, _ in finished)
    remarks: dict[str, list[str]] = {}
    for field, verb in (("failure", "failed"), ("warning", "warned")):
        said: dict[str, list[str]] = {}
        for trial, result in finished:
            if message := result.splits[0].get(field):
                said.setdefault(trial.candidate.label, []).append(message)
        for label, messages in said.items():
            remark = f"{verb} in {len(messages):,} of {counted(totals[label], 'trial')}: {messages[0]}"
            remarks.setdefault(remark, []).append(label)
    return [f"{listing(labels)} {remark}" for remark, labels in remarks.items()]
