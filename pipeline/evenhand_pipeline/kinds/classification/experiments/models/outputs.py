"""What a model returned, checked. Nothing unclear is ever counted as a rejection."""

from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError

THRESHOLD = 0.5


def read_predictions(returned: Any, size: int, task: str) -> Any:
    remedy = f"Return {'a finite number' if task == 'regression' else '0 or 1'} for each row, in order."
    index = getattr(returned, "index", None)
    if hasattr(index, "is_unique") and index is not None and sorted(index) == list(range(size)):
        returned = returned.sort_index()  # a series says whose each prediction is
    try:
        values = np.asarray(returned, dtype=float)
    except (TypeError, ValueError) as error:
        raise EvenhandError(f"Its predictions are not numbers ({error}). {remedy}") from error
    if values.shape not in ((size,), (size, 1)):
        raise EvenhandError(f"Its predictions have shape {values.shape} for {size:,} rows. {remedy}")
    values = values.ravel()
    wrong = ~np.isfinite(values) if task == "regression" else ~np.isin(values, (0, 1))
    if wrong.any():
        raise EvenhandError(f"It predicted {values[wrong][0]:g}. {remedy}")
    return values if task == "regression" else values == 1


def read_scores(returned: Any, predictions: Any) -> Any:
    """Probabilities are kept only if they give the predictions, so that a what-if starts from the truth."""
    try:
        scores = np.asarray(returned, dtype=float)
    except (TypeError, ValueError):
        return None
    scores = scores[:, 1] if scores.shape == (len(predictions), 2) else scores
    usable = scores.shape == predictions.shape and ((scores >= 0) & (scores <= 1)).all()
    return scores if usable and np.array_equal(scores > THRESHOLD, predictions) else None
