"""The user's own model: a class with `fit(X, y)` and `predict(X)`, or a scikit-learn estimator."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from evenhand_pipeline.experiments.models.fitting import encoding_for
from evenhand_pipeline.experiments.models.learner import (
    UNMITIGATED,
    Needs,
    People,
    Predicted,
    Predictor,
    Training,
)
from evenhand_pipeline.own_code import parameters_of

SENSITIVE_NAMES = ("sensitive_features", "sensitive", "sensitive_attribute", "sensitive_attributes")
SEED_NAMES = ("random_state", "seed")
TAKE_NUMBERS = ("sklearn", "xgboost", "lightgbm", "catboost", "fairlearn")


def asks_for_groups(method: Any) -> str | None:
    if getattr(method, "__module__", "").startswith("fairlearn.reductions") and method.__name__ == "fit":
        return SENSITIVE_NAMES[0]  # among its **kwargs
    return next((name for name in SENSITIVE_NAMES if name in parameters_of(method)), None)


@dataclass(frozen=True)
class OwnModel:
    maker: Any  # a class, a function that makes a model, or an unfitted model to copy
    parameters: dict[str, Any]

    @property
    def needs(self) -> Needs:
        return UNMITIGATED

    @property
    def ready_made(self) -> bool:
        return not inspect.isclass(self.maker) and hasattr(self.maker, "fit")

    @property
    def encoded(self) -> bool:
        """A library's estimator cannot read text. A pipeline brings its own encoding."""
        inner = (
            self.maker.get_params().values() if self.ready_made and hasattr(self.maker, "get_params") else ()
        )
        modules = [getattr(part, "__module__", "") for part in (self.maker, *inner)]
        return modules[0].partition(".")[0] in TAKE_NUMBERS and "sklearn.pipeline" not in modules

    def make(self, seed: int) -> Any:
        if self.ready_made:
            copy = deepcopy(self.maker)
            return copy.set_params(**deepcopy(self.parameters)) if self.parameters else copy
        seeds = {name: seed for name in SEED_NAMES if name in parameters_of(self.maker)}
        return self.maker(**seeds | deepcopy(self.parameters))

    def estimator(self, task: str, seed: int) -> Any:
        from evenhand_pipeline.experiments.models.wrappers import OwnBase

        return self.make(seed) if self.encoded else OwnBase(partial(self.make, seed))

    def fit(self, training: Training) -> Predictor:
        import pandas as pd

        model, encode = self.make(training.seed), encoding_for(self, training.people.features)

        def call(method: Callable[..., Any], people: People, *labels: Any) -> Any:
            name = asks_for_groups(method)
            # Copies, so that a model cannot change what it is measured on.
            return method(
                encode(people.features.copy()), *labels, **({name: people.sensitive.copy()} if name else {})
            )

        call(model.fit, training.people, pd.Series(training.labels, name="label", copy=True))
        scored = training.task != "regression" and hasattr(model, "predict_proba")
        return lambda people: Predicted(
            call(model.predict, people),
            call(model.predict_proba, people) if scored else None,
            needs_sensitive=bool(asks_for_groups(model.predict)),
        )
