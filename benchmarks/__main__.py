"""Runs every benchmark, or those named: python -m benchmarks ranking."""

import logging
import os
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

BENCHMARKS = (
    "ranking",
    "classification",
    "views",
    "growth",
    "recommendation",
    "items",
    "links",
    "queries",
    "strata",
    "dashboard",
    "home",
    "wide",
    "load",
    "simulation",
    "people",
    "amounts",
    "stages",
    "parts",
    "controlled_rates",
    "pools",
    "list_measures",
    "power",
    "search_in_pools",
    "controls",
    "search_after_controls",
)
logging.getLogger("evenhand").setLevel(logging.ERROR)

print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for name in sys.argv[1:] or BENCHMARKS:
    with tempfile.TemporaryDirectory() as scratch:
        for line in import_module(f"benchmarks.{name}").run(Path(scratch)):
            verdict = f"  target {line.target}: {'met' if line.met else 'MISSED'}" if line.target else ""
            print(f"{line.work:<71} {line.result}{verdict}", flush=True)
