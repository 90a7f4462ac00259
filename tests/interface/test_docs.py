"""The manual's examples run, and it leaves out no command, flag, model or measure."""

import os
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import nbclient
import nbformat
import pytest
import typer.main

import evenhand
from evenhand.cli import create_app as create_command_line

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def examples(page):
    found = re.findall(r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.S)
    return [(language, code) for language, code in found if not code.startswith("make")]


def commands(group, prefix="evenhand"):
    for name, command in group.commands.items():
        yield from (
            commands(command, f"{prefix} {name}")
            if hasattr(command, "commands")
            else [(f"{prefix} {name}", command)]
        )


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, demo):
    if "evenhand demo --no-serve" in page.read_text("utf-8"):  # it then finds nothing left to build
        shutil.copytree(demo.folder, tmp_path / "audits")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "EVENHAND_WAREHOUSE": "audits"}
    for language, code in examples(page):
        program = ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(program, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_the_notebook_runs_and_shows_tables_and_figures(tmp_path):
    notebook = nbclient.execute(nbformat.read(ROOT / "docs" / "tour.ipynb", 4), cwd=tmp_path, timeout=300)
    shown = [
        kind
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        for kind in output.get("data", ())
    ]
    assert (shown.count("application/vnd.plotly.v1+json"), shown.count("text/html") >= 4) == (2, True)


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / (path or page.name)
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else []
            assert target.exists(), (page.name, path)
            assert anchor in ["", *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings)], (
                page.name,
                anchor,
            )


def declared_measures():
    """Those that any file of any kind lists for its tables."""
    for path in (ROOT / "warehouse" / "evenhand_warehouse" / "kinds").rglob("*.py"):
        module = import_module(".".join(path.relative_to(ROOT / "warehouse").with_suffix("").parts))
        yield from getattr(module, "GROUP_MEASURES", ())
        yield from getattr(module, "SUMMARY_MEASURES", ())


def test_nothing_is_undocumented():
    names = [f"`{name}" for name in evenhand.__all__]
    for name, command in commands(typer.main.get_command(create_command_line())):
        names += [
            f"`{name}",
            *(f"`{flag}" for parameter in command.params for flag in parameter.opts if flag[0] == "-"),
        ]
    packages = [ROOT / name for name in ("evenhand", "pipeline", "warehouse", "dashboard")]
    source = "".join(path.read_text("utf-8") for package in packages for path in package.rglob("*.py"))
    names += [f"`{setting}`" for setting in re.findall(r"EVENHAND_[A-Z_]+", source)]
    names += [
        f"`{name}`" for kind in (evenhand.Warehouse, evenhand.Audit) for name in dir(kind) if name[0] != "_"
    ]
    for model in evenhand.models():
        names += [f"`{model['name']}`", *(parameter["name"] for parameter in model["parameters"])]
    names += [f"`{measure.name}`" for measure in declared_measures()]
    assert [name for name in names if name not in MANUAL] == []
