"""The columns that a scikit-learn pipeline picks by name. Importing this takes a second or two."""

from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline


def named_columns(model: Any) -> list[str]:
    """Returns the names that a model's first step asks of the frame. Later steps may ask for new ones."""
    if isinstance(model, Pipeline):
        return named_columns(model.steps[0][1])
    if type(model).__module__.startswith("sklearn.") and hasattr(model, "estimator"):  # such as a search
        return named_columns(model.estimator)
    if not isinstance(model, ColumnTransformer):
        return []
    names = []
    for _, _, picked in model.transformers:
        names += [name for name in np.ravel(picked).tolist() if isinstance(name, str)]
    return names
