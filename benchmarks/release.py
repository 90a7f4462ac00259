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


def output_of(module: str, folder: Path) -> str:
    """What `python -m module` prints when evenhand is the one in `folder`."""
    paths = [folder, *(folder / source for source in SOURCES[1:]), ROOT]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    command = [sys.executable, "-m", module]
    return subprocess.run(
        command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout
