import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import evenhand
from evenhand_warehouse.store.manifest import FORMAT_VERSION
from tests.formats.freeze import answers
from tests.support import applicants

SENTENCES = {"findings", "warnings", "remarks", "undefined", "absent"}
# Format 1's answers were frozen before two rates were compared by mid-p limits, and two groups were one test.
BY_AN_EARLIER_METHOD = {
    1: r"(within_)?p_adjusted|(impact_ratio|gap|demographic_parity_ratio|\w+_difference)_(low|high)",
}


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


def without_fields(figures, pattern):
    return {path: figure for path, figure in figures.items() if not re.fullmatch(pattern, str(path[-1]))}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_warehouse_of_every_format_opens_whole_and_takes_new_runs(tmp_path, version):
    kept = Path(__file__).with_name(str(version))
    warehouse = evenhand.open(shutil.copytree(kept / "warehouse", tmp_path / "audits"))
    expected, found = (
        leaves(json.loads((kept / "answers.json").read_text("utf-8"))),
        leaves(answers(warehouse)),
    )
    assert expected.keys() <= found.keys()  # later versions may add fields
    if version in BY_AN_EARLIER_METHOD:
        expected = without_fields(expected, BY_AN_EARLIER_METHOD[version])
    assert {path: found[path] for path in expected} == pytest.approx(expected)
    assert warehouse.classify("hiring", data=applicants(), prediction="hired").run == 4
    assert list(warehouse.verify()) == []


@pytest.fixture
def first_format(tmp_path):
    return shutil.copytree(Path(__file__).with_name("1") / "warehouse", tmp_path / "audits")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def format_of(folder):
    with closing(sqlite3.connect(folder / "catalog.sqlite")) as catalog:
        return catalog.execute("PRAGMA user_version").fetchone()[0]


def test_reading_an_earlier_format_changes_no_file(first_format):
    before = contents(first_format)
    answers(evenhand.open(first_format))
    assert contents(first_format) == before


def test_removing_a_run_keeps_the_format(first_format):
    evenhand.open(first_format).remove("network")
    assert format_of(first_format) == 1


def test_a_new_run_raises_the_format(first_format):
    evenhand.open(first_format).classify("hiring", data=applicants(), prediction="hired")
    assert format_of(first_format) == FORMAT_VERSION
