"""A new kind needs its own folders and one line: it is added so to a copy of the source, and tried."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
TOY = Path(__file__).with_name("toy")
PACKAGES = (
    "evenhand",
    "pipeline/evenhand_pipeline",
    "warehouse/evenhand_warehouse",
    "dashboard/evenhand_dashboard",
)


@pytest.fixture(scope="module")
def with_toy(tmp_path_factory):
    """Runs Python on a copy of the source that has the toy kind."""
    source = tmp_path_factory.mktemp("source")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, source / Path(package).name)
    for name in ("pipeline", "warehouse"):
        shutil.copytree(TOY / name, source / f"evenhand_{name}" / "kinds" / "waiting")
    registry = source / "evenhand_warehouse" / "registry.py"
    registry.write_text(
        re.sub(r"(?m)^KINDS = \(", 'KINDS = ("waiting", ', registry.read_text("utf-8")), "utf-8"
    )
    shutil.copytree(ROOT / "tests", source / "tests", ignore=shutil.ignore_patterns("formats", "browser"))
    shutil.copy(ROOT / "pyproject.toml", source)
    environment = os.environ | {"PYTHONPATH": str(source), "EVENHAND_WAREHOUSE": str(source / "audits")}

    def run(*words, status=0):
        done = subprocess.run(
            [sys.executable, *words], cwd=source, env=environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    (source / "calls.csv").write_text("area,wait\n" + "city,10\ncity,40\ncountry,40\ncountry,50\n" * 20)
    run("-m", "evenhand", "waits", "calls", "--data", "calls.csv", "--minutes", "wait")
    return run


def test_it_keeps_the_contract(with_toy):
    done = with_toy("-m", "pytest", "tests/contract/test_every_kind.py", "-k", "waits", "-q")
    assert re.search(r"\b[4-9]\d passed", done.stdout)


def test_it_keeps_to_the_rules_on_imports(with_toy):
    assert "0 broken" in with_toy("-c", "from importlinter.cli import lint_imports; lint_imports()").stdout


@pytest.mark.parametrize(("flags", "shares"), [([], [0.5, 1.0]), (["--patience", "45"], [0.0, 0.5])])
def test_its_option_is_a_flag(with_toy, flags, shares):
    printed = with_toy("-m", "evenhand", "groups", "calls", *flags, "--format", "json").stdout
    assert [row["long_waits"] for row in json.loads(printed)["groups"]] == shares


def test_its_option_is_checked(with_toy):
    refusal = with_toy("-m", "evenhand", "scan", "calls", "--patience", "0", status=2).stderr
    assert "--patience 0: give a whole number, 1 or more." in refusal


def test_its_option_is_in_pythons_help(with_toy):
    shown = with_toy("-c", "import evenhand; help(evenhand.Audit.groups)").stdout
    assert "patience: A wait of over so many minutes is long." in shown


def test_its_option_is_a_key_in_toml(with_toy):
    script = """
import evenhand, pathlib
pathlib.Path("gate.toml").write_text('require = "long_waits<=0.9"\\npatience = 45')
print(evenhand.open()["calls"].check(spec="gate.toml").passed)
"""
    assert with_toy("-c", script).stdout == "True\n"
