import shutil
from pathlib import Path

import pytest

import evenhand

STORED = Path(__file__).parents[2] / "formats" / "2" / "warehouse"

# One question for each class of result: an audit, a verb and its options.
QUESTIONS = {
    "Groups": ("staff", "groups", {"by": "grade", "min_size": 30}),
    "Scan": ("hiring", "scan", {"over": "sex,race", "min_size": 5}),
    "Comparison": ("network", "compare", {"best": "ndkl"}),
    "Check": ("hiring", "check", {"require": ["impact_ratio>=0.8", "fnr<=0.5"], "min_size": 1000}),
    "History": ("hiring", "history", {}),
    "Explanation": ("network", "explain", {}),
    "Explanation of a node": ("network", "explain", {"node": 1, "model": "fair"}),
    "Items": ("shop", "items", {}),
    "Trials": ("trial", "trials", {}),
    "Rows": ("network", "clusters", {"delta": 0.001}),
}


def ask_everything(warehouse):
    results = {}
    for name, (audit, verb, options) in QUESTIONS.items():
        results[name] = getattr(warehouse[audit], verb)(**options)
    return results


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """A small audit of every kind, which costs nothing to build."""
    return evenhand.open(shutil.copytree(STORED, tmp_path_factory.mktemp("stored") / "audits"))


@pytest.fixture(scope="session")
def results(stored):
    return ask_everything(stored)


@pytest.fixture(params=QUESTIONS)
def result(results, request):
    return results[request.param]
