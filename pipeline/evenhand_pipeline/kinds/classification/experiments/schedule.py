"""A plan, checked whole and laid out as trials."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.extras import EXTRAS
from evenhand_pipeline.kinds.classification.experiments import fingerprints
from evenhand_pipeline.kinds.classification.experiments.candidates import Candidate, choose_candidates
from evenhand_pipeline.kinds.classification.experiments.examples import Examples, read_examples
from evenhand_pipeline.kinds.classification.experiments.plan import Plan
from evenhand_pipeline.kinds.classification.experiments.sources import find_source
from evenhand_pipeline.kinds.classification.experiments.splits import Splitter
from evenhand_pipeline.kinds.classification.experiments.trial import Material, Trial
from evenhand_warehouse.errors import EvenhandError, TooLargeError, choose, find, listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.store.writing import versions

MAX_TRIALS = 100_000


@dataclass(frozen=True)
class Schedule:
    """Everything that is needed to run a plan.

    Attributes:
        plan: What was asked for.
        candidates: Its models, with their grids spread out.
        examples: Its data sets as they were read, by name.
        materials: What the trials need of each data set, by name.
        trials: In the order to run them, each by a key that changes if its result could.
        libraries: Those whose versions bear on the results.
    """

    plan: Plan
    candidates: list[Candidate]
    examples: dict[str, Examples]
    materials: dict[str, Material]
    trials: dict[str, Trial]
    libraries: tuple[str, ...]


def make_schedule(plan: Plan) -> Schedule:
    """Reads the data sets and lays out the trials. Whatever can be refused is refused here."""
    candidates = choose_candidates(plan.models, plan.task)  # before the reading, which can be slow
    examples = _read_data_sets(plan)
    materials = {name: _material(examples[name], plan, candidates) for name in examples}
    folds = sum(material.splitter.folds for material in materials.values())
    count = folds * len(candidates) * len(plan.seeds) * len(plan.fractions)
    if count > MAX_TRIALS:
        raise TooLargeError(
            f"The plan has {count:,} trials, and the limit is {MAX_TRIALS:,}. Try fewer values."
        )

    libraries = _libraries(candidates)
    installed = versions(libraries)
    model_keys = {candidate.label: fingerprints.of_model(candidate) for candidate in candidates}
    trials = {}
    for name, material in materials.items():
        data_key = fingerprints.digest(installed, name, fingerprints.of_data(examples[name], material, plan))
        # Models take turns, so that the time left is judged on all of them.
        turns = product(plan.seeds, range(material.splitter.folds), sorted(plan.fractions), candidates)
        for seed, fold, fraction, candidate in turns:
            stored = seed == plan.seeds[0] and fraction == max(plan.fractions)
            key = fingerprints.digest(data_key, model_keys[candidate.label], seed, fold, fraction, stored)
            trials[key] = Trial(
                dataset=name, candidate=candidate, seed=seed, fold=fold, fraction=fraction, stored=stored
            )
    return Schedule(
        plan=plan,
        candidates=candidates,
        examples=examples,
        materials=materials,
        trials=trials,
        libraries=libraries,
    )


def _read_data_sets(plan: Plan) -> dict[str, Examples]:
    examples: dict[str, Examples] = {}
    for number, options in enumerate(plan.datasets, 1):
        source = find_source(options, number)
        if find(source.name, examples):
            raise EvenhandError(
                f'Two data sets are called "{source.name}". Rename a file, add label= to a'
                f" {option('dataset')}, or give each a name in {option('spec')}."
            )
        progress.report(f"Reading {source.name}")
        examples[source.name] = read_examples(source, plan.task)
    all_have_test_tables = all(data_set.first_test_row for data_set in examples.values())
    if all_have_test_tables and (plan.holdout or plan.folds):
        raise EvenhandError(
            f"{option('test')} is a split of its own, as is split=published. Leave out {option('folds')} and"
            f" {option('holdout')}."
        )
    return examples


def _libraries(candidates: list[Candidate]) -> tuple[str, ...]:
    libraries = ["scikit-learn", "fairlearn", "pandas"]
    for candidate in candidates:
        if extra := candidate.learner.needs.extra:
            libraries += EXTRAS[extra]
    return tuple(dict.fromkeys(libraries))


def _material(examples: Examples, plan: Plan, candidates: list[Candidate]) -> Material:
    """Checks that every model can learn from a data set, and returns what their trials share."""
    groups = examples.groups
    splitter = Splitter.of(examples, plan)
    training_rows, _ = splitter.rows(plan.seeds[0], fold=0, fraction=1)
    for candidate in candidates:
        try:
            groups.for_learning(training_rows, plan.min_size, candidate.learner.needs)
        except EvenhandError as error:
            raise EvenhandError(f"{candidate.place}, on {examples.name}: {error.lines[0]}") from error
        _require_named_features(candidate, examples)
        _require_picked_columns(candidate, examples)

    # Judged fold by fold, a group of 50 would drop out of every test, however badly it fared.
    rows_by_split = {"train": np.arange(len(splitter.person)), "test": splitter.tested(plan.seeds[0])}
    gap_groups = {
        split: groups.may_set_a_gap(_one_for_each_member(rows, examples), plan.min_size)
        for split, rows in rows_by_split.items()
    }
    some_read_the_frame = any(candidate.frame_reader for candidate in candidates)
    return Material(
        features=pa.table({name: examples.attributes[name] for name in examples.features}),
        restored=examples.restored if some_read_the_frame else {},
        labels=examples.labels,
        groups=groups,
        splitter=splitter,
        task=plan.task,
        min_size=plan.min_size,
        use_sensitive=examples.source.options.use_sensitive,
        gap_groups=gap_groups,
    )


def _one_for_each_member(rows: Integers, examples: Examples) -> Integers:
    """Keeps one of a person's rows in each group, since a group is large or small by its people."""
    if examples.persons is None:
        return rows
    pairs = np.column_stack([examples.persons.numbers[rows], examples.groups.codes[rows]])
    _, firsts = np.unique(pairs, axis=0, return_index=True)
    return rows[firsts]


def _require_named_features(candidate: Candidate, examples: Examples) -> None:
    """Refuses a built-in model whose parameter `features` names what is no feature."""
    for name in getattr(candidate.learner, "features", None) or ():
        meant = choose(name, examples.features, what="feature", place=candidate.place)
        if meant != name:
            raise EvenhandError(f"{candidate.place}: {name} is spelled {meant}.")


def _require_picked_columns(candidate: Candidate, examples: Examples) -> None:
    """Refuses a pipeline that picks a column which it will not be given."""
    if candidate.frame_reader is None:
        return
    from evenhand_pipeline.kinds.classification.experiments.models.named_columns import named_columns

    for name in named_columns(candidate.frame_reader.specimen(candidate.place)):
        if name in examples.features:
            continue
        remedy = f"Take it out of the pipeline. The features are: {listing(examples.features, 40)}."
        if name in examples.attributes:
            remedy = (
                "Take it out of the pipeline, or let it in: a sensitive column needs"
                f" {option('use_sensitive')}, text that differs in most rows needs {option('categorical')},"
                f" and {option('drop')} must not name it."
            )
        raise EvenhandError(
            f'{candidate.place}: its pipeline picks the column "{name}", which is no feature of'
            f" {examples.name}. {remedy}"
        )
