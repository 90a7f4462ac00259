import hashlib
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import evenhand
from evenhand_warehouse.store import parts
from evenhand_warehouse.store.manifest import FORMAT_VERSION
from tests.formats.freeze import answers, fill
from tests.support import applicants

HERE = Path(__file__).parent
SAMPLES = sorted(path.parent.name for path in HERE.glob("*/answers.json"))
SENTENCES = {"findings", "warnings", "remarks", "undefined", "absent", "sentence"}
# Format 1's answers were frozen before two rates were compared by mid-p limits, and two groups were one test.
BY_AN_EARLIER_METHOD = {
    "1": r"(within_)?p_adjusted|(impact_ratio|gap|demographic_parity_ratio|\w+_difference)_(low|high)",
}


def leaves(value, skipping=(), path=()):
    """Returns each plain value within nested JSON, by its path."""
    if not isinstance(value, dict | list):
        return {path: value}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    by_path = {}
    for key, child in children:
        if key not in skipping:
            by_path |= leaves(child, skipping, (*path, key))
    return by_path


def without_fields(figures, pattern):
    return {path: figure for path, figure in figures.items() if not re.fullmatch(pattern, str(path[-1]))}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def format_of(folder):
    with closing(sqlite3.connect(folder / "catalog.sqlite")) as catalog:
        return catalog.execute("PRAGMA user_version").fetchone()[0]


def copy_of(sample, tmp_path):
    return shutil.copytree(HERE / sample / "warehouse", tmp_path / "audits")


@pytest.fixture
def first_format(tmp_path):
    return copy_of("1", tmp_path)


def test_every_format_has_a_sample():
    formats = {int(sample.partition("-")[0]) for sample in SAMPLES}
    assert formats == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_gives_the_answers_that_it_gave(tmp_path, sample):
    expected = leaves(json.loads((HERE / sample / "answers.json").read_text("utf-8")), SENTENCES)
    figures = leaves(answers(evenhand.open(copy_of(sample, tmp_path))), SENTENCES)
    assert expected.keys() <= figures.keys()  # later versions may add fields
    if sample in BY_AN_EARLIER_METHOD:
        expected = without_fields(expected, BY_AN_EARLIER_METHOD[sample])
    assert {path: figures[path] for path in expected} == pytest.approx(expected)


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_counts_the_groups_that_it_was_built_from(tmp_path, sample):
    groups = evenhand.open(copy_of(sample, tmp_path))["hiring@1"].groups("sex")
    people = applicants(90)
    selected = people[people.age >= 40].sex.value_counts().to_dict()
    assert {row["sex"]: row["selected"] for row in groups} == selected


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_takes_a_new_run_and_stays_whole(tmp_path, sample):
    warehouse = evenhand.open(copy_of(sample, tmp_path))
    assert warehouse.classify("hiring", data=applicants(), prediction="hired").run == 4
    assert list(warehouse.verify()) == []


@pytest.mark.slow
def test_every_kind_answers_alike_from_many_parts_and_from_one(tmp_path, monkeypatch):
    times = r"\w+_seconds\w*|created"
    whole = answers(fill(evenhand.open(tmp_path / "whole")))
    monkeypatch.setattr(parts, "ROWS_PER_PART", 7)
    in_parts = answers(fill(evenhand.open(tmp_path / "in_parts")))
    assert list((tmp_path / "in_parts").rglob("model0.12.parquet"))
    expected = without_fields(leaves(whole), times)
    assert without_fields(leaves(in_parts), times) == pytest.approx(expected, abs=1e-12)


@pytest.mark.slow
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


def test_a_note_that_was_stored_as_an_object_stays_private(tmp_path):
    run = evenhand.open(copy_of("2-parts", tmp_path))._store.run("nobody")
    assert [note.private for note in run.manifest.provenance.notes] == [True]


@pytest.fixture
def with_plain_notes(first_format):
    """A run of format 1 whose notes are two that tell of outcomes, and one that gives advice."""
    run = evenhand.open(first_format)._store.run("hiring")
    path = run.folder / "manifest.json"
    manifest = json.loads(path.read_text("utf-8"))
    manifest["provenance"]["notes"] = [
        "screen is negative for everyone.",
        "Groups too small to stratify were pooled for the split only (2 rows): x.",
        "The ids are in badge. Choose another column with --id.",
    ]
    path.write_text(json.dumps(manifest), "utf-8")
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    with closing(sqlite3.connect(first_format / "catalog.sqlite")) as catalog, catalog:
        catalog.execute("UPDATE runs SET manifest_sha256 = ? WHERE id = ?", (sha256, run.entry.id))
    return evenhand.open(first_format)["hiring"]


@pytest.mark.parametrize("suppress", [1, 2])
def test_plain_notes_on_outcomes_are_reported_only_where_nobody_is_hidden(
    with_plain_notes, report_text, suppress
):
    text = report_text(with_plain_notes, "sex", suppress=suppress)
    for words in ("negative for everyone", "too small to stratify"):
        assert (words in text) == (suppress <= 1)


def test_a_plain_note_is_reported_without_its_advice(with_plain_notes, report_text):
    text = report_text(with_plain_notes, "sex")
    assert "The ids are in badge." in text
    assert "Choose another column" not in text
