"""The user's own model: a class with `fit(X, y)` and `predict(X)`, or a scikit-learn estimator."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from evenhand_pipeline import own_code
from evenhand_pipeline.kinds.classification.experiments.models.fitting import encoding_for
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    UNMITIGATED,
    Needs,
    People,
    Predicted,
    Predictor,
    Training,
)
from evenhand_pipeline.own_code import parameters_of
from evenhand_warehouse.errors import EvenhandError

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
        if getattr(self.maker, "__module__", "").partition(".")[0] not in TAKE_NUMBERS:
            return False
        from sklearn.pipeline import Pipeline

        parts = [self.maker, *self.parameters.values()]
        if self.ready_made and hasattr(self.maker, "get_params"):
            parts += self.maker.get_params().values()
        return not any(isinstance(part, Pipeline) for part in parts)

    def specimen(self, place: str) -> Any:
        """Returns a model to check before anything trains. The user's own class stands for its instances."""
        if inspect.isclass(self.maker) and not self.maker.__module__.startswith("sklearn."):
            return self.maker
        try:
            with own_code.running("it must give an unfitted model"):
                return self.make(0)
        except EvenhandError as error:
            raise EvenhandError(f"{place}: {error}") from error

    def make(self, seed: int) -> Any:
        if self.ready_made:
            copy = deepcopy(self.maker)
            return copy.set_params(**deepcopy(self.parameters)) if self.parameters else copy
        seeds = {name: seed for name in SEED_NAMES if name in parameters_of(self.maker)}
        return self.maker(**seeds | deepcopy(self.parameters))

    def estimator(self, task: str, seed: int) -> Any:
        from evenhand_pipeline.kinds.classification.experiments.models.wrappers import OwnBase

        if self.encoded:
            model = self.make(seed)
            if not {"estimator", "estimators"} & set(parameters_of(type(model))):  # weights reach it directly
                return model
        return OwnBase(partial(self.make, seed))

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
