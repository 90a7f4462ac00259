"""The facts that a ranking's manifest keeps."""

import json
from pathlib import Path

import pytest

from evenhand_warehouse.kinds.ranking.facts import MethodFacts, ModelFacts, RunFacts
from evenhand_warehouse.store.manifest import Manifest

FORMATS = Path(__file__).parents[3] / "formats"


@pytest.fixture(params=["1", "2"])
def manifest(request):
    texts = [path.read_text("utf-8") for path in (FORMATS / request.param).rglob("manifest.json")]
    [text] = [text for text in texts if json.loads(text)["kind"] == "ranking"]
    return Manifest.from_json(text)


def test_a_stored_runs_facts_would_be_written_alike(manifest):
    assert RunFacts.of(manifest).stored() == manifest.facts


def test_a_stored_models_facts_would_be_written_alike(manifest):
    for model in manifest.models:
        assert ModelFacts.of(model).stored() == model.facts


def test_a_run_without_a_graph_stores_no_edges():
    assert RunFacts(similarity=None).stored() == {"similarity": None}


def test_inform_stores_that_it_had_no_bias_to_cut():
    assert MethodFacts(alpha=0.5).stored() == {"bias_cut": None, "alpha": 0.5}
