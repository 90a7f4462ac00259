"""What a model returned, checked. Nothing unclear is ever counted as a rejection."""

from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.classification.facts import Task

THRESHOLD = 0.5


def read_predictions(returned: Any, size: int, task: Task) -> Any:
    """Returns an array of `size` truth values or amounts, or refuses what the model returned."""
    wanted = "a finite number" if task == "regression" else "0 or 1"
    remedy = f"Return {wanted} for each row, in order."
    if _is_indexed_by_row(returned, size):  # then it says whose each prediction is, in whatever order
        returned = returned.sort_index()
    try:
        values = np.asarray(returned, dtype=float)
    except (TypeError, ValueError) as error:
        raise EvenhandError(f"Its predictions are not numbers ({error}). {remedy}") from error
    if values.shape not in ((size,), (size, 1)):
        raise EvenhandError(f"Its predictions have shape {values.shape} for {size:,} rows. {remedy}")
    values = values.ravel()

    if task == "regression":
        valid = np.isfinite(values)
        predictions = values
    else:
        valid = np.isin(values, (0, 1))
        predictions = values == 1
    if not valid.all():
        raise EvenhandError(f"It predicted {values[~valid][0]:g}. {remedy}")
    return predictions


def _is_indexed_by_row(returned: Any, size: int) -> bool:
    return hasattr(returned, "sort_index") and sorted(returned.index) == list(range(size))


def read_scores(returned: Any, predictions: Any) -> Any:
    """Returns each row's chance of a 1, or None.

    They are kept only if they give the predictions, so that a what-if starts from what the model did.
    """
    try:
        scores = np.asarray(returned, dtype=float)
    except (TypeError, ValueError):
        return None
    if scores.shape == (len(predictions), 2):
        scores = scores[:, 1]
    are_chances = scores.shape == predictions.shape and ((scores >= 0) & (scores <= 1)).all()
    if are_chances and np.array_equal(scores > THRESHOLD, predictions):
        return scores
    return None
