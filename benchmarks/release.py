"""Runs a benchmark's module on the first release's code, which it takes from git."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

COMMIT = "020df6d"
ROOT = Path(__file__).parents[1]
SOURCES = ("evenhand", "pipeline", "warehouse", "dashboard")


def unpack(scratch: Path) -> Path | None:
    """The release's folder, or None if this copy of the project has no history."""
    archive, folder = scratch / "release.zip", scratch / "release"
    done = subprocess.run(
        ["git", "archive", "--output", archive, COMMIT, *SOURCES], cwd=ROOT, capture_output=True
    )
    if done.returncode:
        return None
    with zipfile.ZipFile(archive) as files:
        files.extractall(folder)
    return folder


def environment(folder: Path) -> dict[str, str]:
    """The variables with which Python takes evenhand from `folder`, and not from the working directory."""
    paths = [folder, *(folder / source for source in SOURCES[1:]), ROOT]
    return {"PYTHONPATH": os.pathsep.join(map(str, paths)), "PYTHONSAFEPATH": "1"}


def output_of(module: str, folder: Path) -> str:
    """What `python -m module` prints when evenhand is the one in `folder`."""
    command = [sys.executable, "-m", module]
    return subprocess.run(
        command, env=os.environ | environment(folder), check=True, stdout=subprocess.PIPE, text=True
    ).stdout
