"""Whatever breaks, earlier runs stay whole, no half-written run shows, and the next command clears up."""

import hashlib
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

import evenhand
from evenhand import EvenhandError

pytestmark = pytest.mark.skipif(
    sys.platform == "win32", reason="these faults are made with Unix's signals and limits"
)

TABLE = "team,hired\n" + "a,1\nb,0\nb,1\n" * 2000
BUILD = "sys.argv = 'evenhand classify a --data t.csv --prediction hired'.split(); main()"
# Every sync, and the moments before and after the catalog's commit.
AT_STEP = """
from evenhand_warehouse.store import database
steps, sync, connect = iter(range(99)), os.fsync, sqlite3.connect
def step(*_):
    if next(steps) == {step}:
        os.kill(os.getpid(), signal.{signal})
class Connection(sqlite3.Connection):
    def execute(self, sql, *values):
        if sql == "COMMIT":
            step()
        result = super().execute(sql, *values)
        if sql == "COMMIT":
            step()
        return result
os.fsync = lambda descriptor: (step(), sync(descriptor))
sqlite3.connect = lambda *words, **options: connect(*words, **options, factory=Connection)
"""


def python(folder, code, **options):
    start = "import os, resource, signal, sqlite3, sys, evenhand\nfrom evenhand.cli import main\n"
    environment = os.environ | {"EVENHAND_WAREHOUSE": "audits"}
    return subprocess.Popen(
        [sys.executable, "-c", start + code],
        cwd=folder,
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        **options,
    )


def finished(folder, code):
    with python(folder, code) as process:
        errors = process.communicate()[1]
    assert "Traceback" not in errors, errors
    return process.returncode, errors


@pytest.fixture
def built(warehouse, write):
    warehouse.classify("a", data=write("t.csv", TABLE), prediction="hired")
    return warehouse.folder


def whole_runs(folder):
    warehouse = evenhand.open(folder)
    runs = [row["run"] for row in warehouse.sql("FROM runs")]
    assert list(warehouse.verify()) == []
    assert list(folder.glob("unfinished/*")) == []
    assert len(list(folder.glob("runs/*"))) == len(runs)
    for run in runs:
        assert [row["selected"] for row in warehouse[f"a@{run}"].groups("team")] == [2000] * 2
    return len(runs)


def fingerprint(folder):
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in folder.rglob("*") if path.is_file()}


def test_a_writer_is_killed_at_each_step_of_publishing(built):
    seen = []
    for step in count():
        if finished(built.parent, AT_STEP.format(step=step, signal="SIGKILL") + BUILD)[0] == 0:
            break
        assert len(list(built.glob("unfinished/*"))) == 1
        seen.append(whole_runs(built))
    assert seen == [1] * 8 + [2]


@pytest.mark.parametrize(("step", "runs"), [(1, 1), (7, 1), (8, 2)])
def test_ctrl_c_leaves_nothing_half_done(built, step, runs):
    assert finished(built.parent, AT_STEP.format(step=step, signal="SIGINT") + BUILD)[0] == 130
    assert len(list(built.glob("runs/*"))) == runs  # before any other command has cleared up
    assert whole_runs(built) == runs


@pytest.mark.parametrize("failing", ["the run", "the catalog"])
def test_a_full_disk_is_named_and_harms_nothing(built, write, failing):
    if failing == "the catalog":
        write("t.csv", "team,hired\na,1\nb,0\n")
    status, errors = finished(
        built.parent, f"resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)); {BUILD}"
    )
    assert status == 2
    assert re.search(f"{failing} cannot be.*free space", errors)
    assert whole_runs(built) == 1


def test_two_writers_beside_a_reader(built):
    code = "for _ in range(12): evenhand.open().classify('a', data='t.csv', prediction='hired')"
    with python(built.parent, code) as first, python(built.parent, code) as second:
        while first.poll() is None or second.poll() is None:
            assert [row["selected"] for row in evenhand.open(built)["a"].groups("team")] == [2000] * 2
    assert first.returncode == second.returncode == 0
    assert whole_runs(built) == 25


@pytest.mark.parametrize("name", ["model0.0.parquet", "manifest.json"])
def test_one_flipped_bit_is_noticed_and_spoils_no_other_run(built, warehouse, command, name):
    command("verify")
    [path] = built.glob(f"runs/*/{name}")
    content = bytearray(path.read_bytes())
    content[len(content) // 4] ^= 1
    path.write_bytes(content)
    warehouse.classify("a", data=built.parent / "t.csv", prediction="hired")
    assert "a@1" in command("verify", status=1).stdout
    with pytest.raises(EvenhandError, match="a@1 is damaged"):
        evenhand.open(built)["a@1"].groups("team")
    assert len(evenhand.open(built)["a@2"].groups("team")) == 2


def test_runs_that_a_lost_catalog_listed_are_never_taken_for_debris(built, warehouse):
    (built / "catalog.sqlite").write_bytes(b"not a database" * 99)
    assert [row["kind"] for row in evenhand.open(built).verify()] == ["catalog"]
    (built / "catalog.sqlite").unlink()
    assert [row["kind"] for row in evenhand.open(built).verify()] == ["catalog"]
    evenhand.open(built).classify("a", data=built.parent / "t.csv", prediction="hired")
    assert [row["kind"] for row in warehouse.verify()] == ["folder"]
    assert len(list(built.glob("runs/*"))) == 2


def test_a_newer_format_is_refused_untouched(built, command):
    with closing(sqlite3.connect(built / "catalog.sqlite")) as catalog:
        catalog.execute("PRAGMA user_version = 99")
    (built / "unfinished" / "runs.abc").touch()
    before = fingerprint(built)
    for words in ("list", "verify", "purge --all", "classify a --data t.csv --prediction hired"):
        assert "format 99" in command(*words.split(), status=2).stderr
    assert fingerprint(built) == before


def test_a_read_only_copy_opens_for_someone_who_is_not_root(built):
    code = """
def ask(folder):
    warehouse = evenhand.open(folder)
    return len(warehouse["a"].groups("team")), len(warehouse.sql("FROM a.subjects")), len(warehouse.verify())
expected = ask("audits")  # which also imports what another user may not be able to read
evenhand.open().classify("a", data={{"y": [0, 1]}}, prediction="y")
if os.getuid() == 0:
    os.setuid(65534)
assert ask("{0}") == expected
try:
    evenhand.open("{0}").classify("a", data={{"y": [0, 1]}}, prediction="y")
except evenhand.EvenhandError as error:
    sys.exit(str(error))
"""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(built, Path(scratch, "copy"))
        (copy / "unfinished" / "runs.abc").touch()
        for path in (*copy.rglob("*"), copy, copy.parent):
            path.chmod(0o555)
        assert "cannot be written (Permission denied)" in finished(built.parent, code.format(copy))[1]
