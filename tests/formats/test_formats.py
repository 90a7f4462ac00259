import json
import shutil
from pathlib import Path

import pytest

import evenhand
from evenhand_warehouse.store.manifest import FORMAT_VERSION
from tests.formats.freeze import answers
from tests.team.conftest import applicants

SENTENCES = {"findings", "warnings", "remarks", "undefined", "absent"}


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {
        p: leaf
        for key, part in parts
        if key not in SENTENCES
        for p, leaf in leaves(part, (*path, key)).items()
    }


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_warehouse_of_every_format_opens_whole_and_takes_new_runs(tmp_path, version):
    kept = Path(__file__).with_name(str(version))
    warehouse = evenhand.open(shutil.copytree(kept / "warehouse", tmp_path / "audits"))
    expected, found = (
        leaves(json.loads((kept / "answers.json").read_text("utf-8"))),
        leaves(answers(warehouse)),
    )
    assert {path: found[path] for path in expected} == pytest.approx(
        expected
    )  # later versions may add fields
    assert warehouse.classify("hiring", data=applicants(), prediction="hired").run == 4
    assert list(warehouse.verify()) == []
