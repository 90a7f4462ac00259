"""Keeps a trial apart from whatever else the process does, so that its numbers and its times repeat."""

import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module

import numpy as np

from evenhand_pipeline.kinds.classification.experiments.models.aif360_adapter import quietly
from evenhand_pipeline.kinds.classification.experiments.models.learner import Needs

IMPORTS_OF_EVERY_MODEL = (
    "sklearn.compose",
    "sklearn.ensemble",
    "sklearn.impute",
    "sklearn.linear_model",
    "sklearn.model_selection",
)
IMPORTS_OF_REMEDIES = ("fairlearn.postprocessing", "fairlearn.preprocessing", "fairlearn.reductions")
IMPORTS_BY_EXTRA = {
    "aif360": ("cvxpy", "aif360.algorithms.inprocessing", "aif360.algorithms.postprocessing"),
    "adversarial": ("torch",),
}


def import_libraries(needs: Needs) -> None:
    """Imports what a model may use before its clock starts, or the first trial would pay for that."""
    for module in IMPORTS_OF_EVERY_MODEL:
        import_module(module)
    if needs.groups != "any":
        for module in IMPORTS_OF_REMEDIES:
            import_module(module)
    if needs.extra:
        with quietly(), warnings.catch_warnings(action="ignore"):
            for module in IMPORTS_BY_EXTRA[needs.extra]:
                import_module(module)


@contextmanager
def isolated(seed: int) -> Iterator[list[warnings.WarningMessage]]:
    """Runs on one thread with the global generators seeded, and yields the warnings as they are caught."""
    from threadpoolctl import threadpool_limits

    numpys_state = np.random.get_state()
    pythons_state = random.getstate()
    np.random.seed(seed)
    random.seed(seed)
    try:
        with (
            threadpool_limits(1),
            redirect_stdout(sys.stderr),  # standard output is for results
            warnings.catch_warnings(record=True) as caught,
        ):
            warnings.simplefilter("always")
            yield caught
    finally:
        np.random.set_state(numpys_state)
        random.setstate(pythons_state)
