"""The questions that turn a table of people into an experiment, and what its job will find."""

import numpy as np

from evenhand_pipeline import usual_prompts
from evenhand_pipeline.interview import Interview
from evenhand_pipeline.kinds.classification.experiments.request import ExperimentRequest
from evenhand_pipeline.kinds.classification.rehearsal import harm_in_words
from evenhand_pipeline.kinds.classification.request import LABELS
from evenhand_pipeline.kinds.classification.yes_prompts import (
    ask_for_positive,
    ask_whether_good,
)
from evenhand_pipeline.outcome_values import (
    holds_amounts,
    require_known_values,
    values_of,
)
from evenhand_pipeline.reading.table import Column
from evenhand_pipeline.rehearsal import census_of
from evenhand_pipeline.usual_prompts import usable_columns
from evenhand_warehouse.errors import listing
from evenhand_warehouse.messages import Message
from evenhand_warehouse.requests.prompts import Census
from evenhand_warehouse.wording import counted, percent

# An audit opens on its last model.
PROPOSED_MODELS = {"classification": ("hardt", "reweighing", "logistic"), "regression": ("boosting",)}


def interview_on_training(interview: Interview) -> None:
    interview.take_dropped_as("data")
    table = usual_prompts.ask_about_header(interview, "data")
    if table is None:
        return
    label = usual_prompts.ask_for_column(
        interview,
        "label",
        "Which column should the models learn to predict?",
        usable_columns(table),
        proposed=table.usual_column(LABELS),
        hint="They learn from all the other columns, except the sensitive ones and any that you leave out.",
    )
    if label is None:
        return
    task = _ask_about_label(interview, label)
    interview.propose("models", {name: {} for name in PROPOSED_MODELS[task]})
    usual_prompts.propose_id(interview, table)
    usual_prompts.ask_about_persons(interview, table, but=[label.name])
    used = [label.name, interview.values.get("id"), interview.values.get("person")]
    usual_prompts.ask_for_groups(interview, usable_columns(table, but=used))


def _ask_about_label(interview: Interview, label: Column) -> str:
    """Returns the task."""
    values = values_of(label)
    require_known_values(label, values)
    if holds_amounts(values) and interview.values.get("task") != "classification":
        interview.values["task"] = "regression"
        ask_whether_good(interview, label, f"a higher “{label.name}”")
        return "regression"
    hint = "Every other value counts as a no."
    if positive := ask_for_positive(interview, label, values, hint=hint):
        ask_whether_good(interview, label, f"“{positive.written}” in “{label.name}”")
    return "classification"


def rehearse_experiment(request: ExperimentRequest) -> Census:
    """Lays out the trials as the job will, and runs none."""
    from evenhand_pipeline.kinds.classification.experiments.plan import read_plan
    from evenhand_pipeline.kinds.classification.experiments.schedule import make_schedule

    schedule = make_schedule(read_plan(request))
    is_yes_or_no = schedule.plan.task == "classification"
    counts = []
    notes: list[Message] = []
    for examples in schedule.examples.values():
        people = examples.persons.count if examples.persons else len(examples.ids)
        counts.append((people, f"people are in {examples.name}"))
        if people < len(examples.ids):
            counts.append((len(examples.ids), "rows in all"))
        if is_yes_or_no:
            known = int(np.count_nonzero(~np.isnan(examples.labels)))
            if known < len(examples.ids):
                counts.append((known, "of them have a known outcome"))
            yeses = int(np.nansum(examples.labels))
            counts.append((yeses, f"of them have a yes ({percent(yeses / known)})"))
        notes += examples.notes
    first = next(iter(schedule.examples.values()))
    models = listing(candidate.label for candidate in schedule.candidates)
    remarks = [
        harm_in_words("A yes" if is_yes_or_no else "A higher amount", adverse=first.source.options.adverse),
        f"It trains {models}, in {counted(len(schedule.trials), 'trial')}.",
        f"They learn from {listing(first.features)}.",
    ]
    attributes = first.groups.regrouped | first.attributes
    return census_of(
        counts, attributes=attributes, sensitive=first.groups.attributes, notes=notes, remarks=remarks
    )
