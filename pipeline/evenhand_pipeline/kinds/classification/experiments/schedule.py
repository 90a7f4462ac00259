"""A plan, checked whole and laid out as trials. Each has a key that changes if its result could."""

import hashlib
import json
import re
import sys
import sysconfig
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.extras import EXTRAS
from evenhand_pipeline.kinds.classification.experiments.candidates import Candidate, choose_candidates
from evenhand_pipeline.kinds.classification.experiments.examples import Examples, read_examples
from evenhand_pipeline.kinds.classification.experiments.models.own import OwnModel
from evenhand_pipeline.kinds.classification.experiments.plan import Plan
from evenhand_pipeline.kinds.classification.experiments.sources import find_source
from evenhand_pipeline.kinds.classification.experiments.splits import Splitter
from evenhand_pipeline.kinds.classification.experiments.trial import Material, Trial
from evenhand_warehouse.errors import EvenhandError, TooLargeError, choose, find, listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.writing import versions

MAX_TRIALS = 100_000
CLASS_TAG = rb"\x8c [0-9a-f]{32}"  # cloudpickle gives each class a random one in each process


@dataclass(frozen=True)
class Schedule:
    plan: Plan
    candidates: list[Candidate]
    examples: dict[str, Examples]  # by data set
    materials: dict[str, Material]
    trials: dict[str, Trial]
    libraries: tuple[str, ...]


def schedule(plan: Plan) -> Schedule:
    candidates = choose_candidates(plan.models, plan.task)  # before the reading, which can be slow
    examples: dict[str, Examples] = {}
    for place, options in enumerate(plan.datasets, 1):
        source = find_source(options, place)
        if find(source.options.name or "", examples):
            raise EvenhandError(
                f'Two data sets are called "{source.options.name}". Rename a file, add label= to a'
                f" {option('dataset')}, or give each a name in {option('spec')}."
            )
        progress.report(f"Reading {source.options.name}")
        read = read_examples(source, plan.task)
        examples[read.name] = read
    if (plan.holdout or plan.folds) and all(read.first_test_row for read in examples.values()):
        raise EvenhandError(
            f"{option('test')} is a split of its own, as is split=published. Leave out {option('folds')} and {option('holdout')}."
        )
    materials = {name: _material(read, plan, candidates) for name, read in examples.items()}
    count = (
        sum(m.splitter.folds for m in materials.values())
        * len(candidates)
        * len(plan.seeds)
        * len(plan.fractions)
    )
    if count > MAX_TRIALS:
        raise TooLargeError(
            f"The plan has {count:,} trials, and the limit is {MAX_TRIALS:,}. Try fewer values."
        )

    extras = (library for c in candidates for library in EXTRAS.get(c.learner.needs.extra or "", ()))
    libraries = tuple(dict.fromkeys(("scikit-learn", "fairlearn", "pandas", *extras)))
    installed, models = versions(libraries), {c.label: _fingerprint(c) for c in candidates}
    trials = {}
    for name, material in materials.items():
        shared = _digest(installed, name, _contents(examples[name], material))
        # Models take turns, so that the time left is judged on all of them.
        for seed, fold, fraction, candidate in product(
            plan.seeds, range(material.splitter.folds), sorted(plan.fractions), candidates
        ):
            stored = seed == plan.seeds[0] and fraction == max(plan.fractions)
            key = _digest(shared, models[candidate.label], seed, fold, fraction, stored)
            trials[key] = Trial(name, candidate, seed, fold, fraction, stored)
    return Schedule(plan, candidates, examples, materials, trials, libraries)


def _material(examples: Examples, plan: Plan, candidates: list[Candidate]) -> Material:
    groups, splitter = examples.groups, Splitter.of(examples, plan)
    rows = splitter.rows(plan.seeds[0], 0, 1)[0]
    for candidate in candidates:
        try:
            groups.for_learning(rows, plan.min_size, candidate.learner.needs)
        except EvenhandError as error:
            raise EvenhandError(f"{candidate.place}, on {examples.name}: {error}") from error
        for name in getattr(candidate.learner, "features", None) or ():
            if (meant := choose(name, examples.features, what="feature", place=candidate.place)) != name:
                raise EvenhandError(f"{candidate.place}: {name} is spelled {meant}.")
        _require_named_columns(candidate, examples)
    features = pa.table({name: examples.attributes[name] for name in examples.features})
    # Judged fold by fold, a group of 50 would drop out of every test, however badly it fared.
    pools = {"train": np.arange(len(splitter.strata)), "test": splitter.tested(plan.seeds[0])}
    gap_groups = {split: groups.large(pool, plan.min_size) for split, pool in pools.items()}
    return Material(
        features=features,
        restored=examples.restored if any(candidate.frame_reader for candidate in candidates) else {},
        labels=examples.labels,
        groups=groups,
        splitter=splitter,
        task=plan.task,
        min_size=plan.min_size,
        use_sensitive=examples.source.options.use_sensitive,
        gap_groups=gap_groups,
    )


def _require_named_columns(candidate: Candidate, examples: Examples) -> None:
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
                f"Take it out of the pipeline, or let it in: a sensitive column needs {option('use_sensitive')}, text"
                f" that differs in most rows needs {option('categorical')}, and {option('drop')} must not name it."
            )
        raise EvenhandError(
            f'{candidate.place}: its pipeline picks the column "{name}", which is no feature of'
            f" {examples.name}. {remedy}"
        )


def _contents(examples: Examples, material: Material) -> list[Any]:
    options = examples.source.options.model_dump(exclude={"data", "test"})
    splitter = material.splitter
    strata = hashlib.sha256(splitter.strata.tobytes()).hexdigest()
    return [
        [i.sha256 for i in examples.inputs],
        options,
        strata,
        splitter.folds,
        splitter.holdout,
        material.task,
        material.min_size,
        material.gap_groups["test"].tolist(),
    ]


def _fingerprint(candidate: Candidate) -> str:
    """The user's own model is known by its code, so that an edit is never answered from a checkpoint."""
    try:
        cloudpickle.dumps((candidate.learner, candidate.base))
    except Exception as error:
        raise EvenhandError(
            f"{candidate.place} cannot be sent to another process ({error}). Give its class, or its import"
            f" path."
        ) from error
    own = [model for model in (candidate.learner, candidate.base) if isinstance(model, OwnModel)]
    if not own:
        return _digest(candidate.label, candidate.method, candidate.parameters, repr(candidate.base))
    content = hashlib.sha256(re.sub(CLASS_TAG, b"", cloudpickle.dumps(own))).hexdigest()
    return _digest(candidate.label, candidate.method, candidate.parameters, content, _own_code())


def _own_code() -> list[str]:
    """A hash of each file that has been imported and is no library's."""
    files = {
        getattr(module, "__dict__", {}).get("__file__")
        for name, module in list(sys.modules.items())
        if not name.startswith("evenhand")
    }
    libraries = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "scripts"))
    paths = [
        Path(file)
        for file in files
        if isinstance(file, str) and "-packages" not in file and not file.startswith(libraries)
    ]
    return sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in paths if path.is_file())


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()
