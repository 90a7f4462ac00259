"""Turns finished trials into a run for each data set."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import pyarrow as pa

from evenhand_pipeline.kinds.classification.experiments.candidates import Candidate
from evenhand_pipeline.kinds.classification.experiments.schedule import Schedule
from evenhand_pipeline.kinds.classification.experiments.trial import Result, Trial, facts_of_scores
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.exporting import strict
from evenhand_warehouse.kinds.classification.experiments import trials
from evenhand_warehouse.kinds.classification.facts import ExperimentFacts, RunFacts
from evenhand_warehouse.messages import Notes
from evenhand_warehouse.store.manifest import Input, Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes
from evenhand_warehouse.wording import counted


class Finished(NamedTuple):
    trial: Trial
    result: Result


def audit_names(name: str, schedule: Schedule) -> dict[str, str]:
    """Returns the name of each data set's audit. With several data sets, each adds its own to `name`."""
    if len(schedule.examples) == 1:
        return dict.fromkeys(schedule.examples, name)
    return {dataset: f"{name}_{dataset}" for dataset in schedule.examples}


def draft_experiment(
    schedule: Schedule, results: Mapping[str, Result], *, names: dict[str, str], plan_files: list[Input]
) -> dict[str, Draft]:
    """Returns a draft for each audit, by its name.

    Each holds the whole plan's trials, so that it can show them whatever becomes of the others.

    Args:
        schedule: What was to be run.
        results: Each trial's result, by its key.
        names: The name of each data set's audit.
        plan_files: Any file that the plan was read from, to be recorded among the inputs.
    """
    finished = [Finished(trial, results[key]) for key, trial in schedule.trials.items()]
    if all(result.failure for _, result in finished):
        raise EvenhandError("Every trial failed, so nothing was stored.", *_remarks(finished))
    dataset_order = {dataset: position for position, dataset in enumerate(names)}
    model_order = {candidate.label: position for position, candidate in enumerate(schedule.candidates)}
    finished.sort(
        key=lambda done: (dataset_order[done.trial.dataset], model_order[done.trial.candidate.label])
    )

    table = _table_of_trials(finished, names, trials.schema(schedule.plan.task))
    drafts = {}
    for dataset, name in names.items():
        of_dataset = [done for done in finished if done.trial.dataset == dataset]
        drafts[name] = _draft(schedule, dataset, of_dataset, table_of_trials=table, plan_files=plan_files)
    return drafts


def _table_of_trials(finished: list[Finished], names: dict[str, str], schema: pa.Schema) -> pa.Table:
    records = []
    for trial, result in finished:
        identity = {
            "dataset": trial.dataset,
            "audit": names[trial.dataset],
            "model": trial.candidate.label,
            "method": trial.candidate.method,
            "parameters": json.dumps(strict(trial.candidate.parameters)),
            "seed": trial.seed,
            "fold": trial.fold,
            "fraction": trial.fraction,
        }
        records += [identity | split for split in result.splits]
    return pa.Table.from_pylist(records, schema)


def _draft(
    schedule: Schedule,
    dataset: str,
    finished: list[Finished],
    *,
    table_of_trials: pa.Table,
    plan_files: list[Input],
) -> Draft:
    """Drafts one data set's run, whose subjects are the rows that the first seed's trials tested."""
    plan = schedule.plan
    examples = schedule.examples[dataset]
    material = schedule.materials[dataset]
    notes = Notes(examples.notes)
    for remark in _remarks(finished):
        notes.add(remark)

    models = []
    unscored = []
    for candidate in schedule.candidates:
        of_candidate = [done for done in finished if done.trial.candidate is candidate]
        if any(trial.stored and result.failure for trial, result in of_candidate):
            unscored.append(candidate.label)
            notes.add(
                f"{candidate.label} has no predictions in this audit, since a trial that was to give them"
                " failed."
            )
        else:
            models.append(_model_outcomes(candidate, of_candidate, max(plan.fractions)))

    rows = material.splitter.tested(plan.seeds[0])
    labels = material.stored_labels(rows)
    persons = examples.persons.take(pa.array(rows)) if examples.persons else None
    facts = RunFacts(
        task=plan.task,
        adverse=examples.source.options.adverse,
        labelled=len(rows) - labels.null_count,
        weighted=False,
        persons=persons.facts if persons else None,
        experiment=_experiment_facts(schedule, dataset, unscored),
    )
    groups = examples.groups
    attributes = groups.regrouped | examples.attributes
    truth = {"label": labels, "weight": pa.nulls(len(rows), pa.float64())}
    if persons:
        truth |= persons.columns
    return Draft(
        kind="classification",
        ids=examples.ids.take(rows),
        attributes={name: values.take(rows) for name, values in attributes.items()},
        derived=examples.source.derived | set(groups.regrouped),
        sensitive=groups.attributes,
        models=models,
        tables={"truth": pa.table(truth), "trials": table_of_trials},
        facts=facts.stored(),
        provenance=Provenance(
            inputs=[*examples.inputs, *plan_files],
            options=plan.recorded() | examples.source.options.recorded() | {"features": examples.features},
            notes=list(notes),
            origin=examples.source.origin,
        ),
        libraries=schedule.libraries,
    )


def _experiment_facts(schedule: Schedule, dataset: str, unscored: list[str]) -> ExperimentFacts:
    sensitive = {}
    set_aside = {}
    for name, material in schedule.materials.items():
        sensitive[name] = material.groups.attributes
        set_aside[name] = material.groups.names[~material.gap_groups["test"]].tolist()
    return ExperimentFacts(
        dataset=dataset,
        min_size=schedule.plan.min_size,
        unscored=unscored,
        sensitive=sensitive,
        set_aside=set_aside,
    )


def _model_outcomes(candidate: Candidate, finished: list[Finished], largest_fraction: float) -> ModelOutcomes:
    """Pools a model's held-out predictions over the folds."""
    stored = [result for trial, result in finished if trial.stored]
    table = pa.concat_tables(result.predictions for result in stored).sort_by("row").drop_columns("row")
    if table["score"].null_count:  # scores for only some folds are of no use
        table = table.set_column(0, "score", pa.nulls(len(table), pa.float64()))
    tests = [
        result.test for trial, result in finished if trial.fraction == largest_fraction and not result.failure
    ]
    facts = replace(
        facts_of_scores(table),
        fit_seconds=fmean(test["fit_seconds"] for test in tests),
        predict_seconds=fmean(test["predict_seconds"] for test in tests),
        needs_sensitive=any(test["needs_sensitive"] for test in tests),
        # Folds that each give one answer, but not the same, would look mixed once they are pooled.
        one_class=fmean(result.test["one_class"] for result in stored) >= 0.5,
    )
    return ModelOutcomes(
        label=candidate.label,
        method=candidate.method,
        table=table,
        parameters=strict(candidate.parameters),
        facts=facts.stored(),
    )


def _remarks(finished: list[Finished]) -> list[str]:
    """Returns how many of each model's trials failed or warned, with the first message."""
    trial_counts = Counter(trial.candidate.label for trial, _ in finished)
    failures = defaultdict(list)
    warnings = defaultdict(list)
    for trial, result in finished:
        if result.failure:
            failures[trial.candidate.label].append(result.failure)
        if result.warning:
            warnings[trial.candidate.label].append(result.warning)

    labels_by_remark = defaultdict(list)  # models that fared alike share a sentence
    for verb, messages_by_label in (("failed", failures), ("warned", warnings)):
        for label, messages in messages_by_label.items():
            remark = f"{verb} in {len(messages):,} of {counted(trial_counts[label], 'trial')}: {messages[0]}"
            labels_by_remark[remark].append(label)
    return [f"{listing(labels)} {remark}" for remark, labels in labels_by_remark.items()]
