"""The typed facts of stored runs, and the measures that are declared for each task."""

import pickle
from pathlib import Path

import pytest

from evenhand_warehouse.kinds.classification.facts import ModelFacts, RunFacts
from evenhand_warehouse.kinds.classification.measure_sets import MEASURE_SETS
from evenhand_warehouse.store.manifest import Manifest

FORMATS = Path(__file__).parents[3] / "formats"


@pytest.fixture(scope="module", params=["1", "2"])
def manifests(request):
    paths = (FORMATS / request.param).glob("warehouse/runs/*/manifest.json")
    every = [Manifest.from_json(path.read_text("utf-8")) for path in paths]
    return [manifest for manifest in every if manifest.kind == "classification"]


def test_a_runs_facts_are_written_as_they_were_stored(manifests):
    assert [RunFacts.of(manifest).stored() for manifest in manifests] == [each.facts for each in manifests]


def test_a_models_facts_are_written_as_they_were_stored(manifests):
    models = [manifest.models[0] for manifest in manifests]
    assert [ModelFacts.of(model).stored() for model in models] == [model.facts for model in models]


def test_only_the_run_that_has_trials_is_an_experiment(manifests):
    pairs = {(RunFacts.of(manifest).is_experiment, "trials" in manifest.tables) for manifest in manifests}
    assert pairs == {(True, True), (False, False)}


@pytest.mark.parametrize("task", MEASURE_SETS)
def test_every_measure_can_be_pickled(task):
    assert pickle.loads(pickle.dumps(MEASURE_SETS[task])) == MEASURE_SETS[task]
