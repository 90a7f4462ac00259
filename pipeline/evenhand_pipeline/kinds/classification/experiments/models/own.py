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
    Predicted,
    Predictor,
    Sample,
    Training,
)
from evenhand_pipeline.own_code import parameters_of
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.classification.facts import Task

SENSITIVE_NAMES = ("sensitive_features", "sensitive", "sensitive_attribute", "sensitive_attributes")
SEED_NAMES = ("random_state", "seed")
LIBRARIES_THAT_TAKE_NUMBERS = ("sklearn", "xgboost", "lightgbm", "catboost", "fairlearn")


def _parameter_for_groups(method: Any) -> str | None:
    """Returns the parameter by which a method asks for each person's group, if it has one."""
    if getattr(method, "__module__", "").startswith("fairlearn.reductions") and method.__name__ == "fit":
        return SENSITIVE_NAMES[0]  # among its **kwargs
    parameters = parameters_of(method)
    return next((name for name in SENSITIVE_NAMES if name in parameters), None)


@dataclass(frozen=True)
class OwnModel:
    """The user's model, alone or as a remedy's base.

    Attributes:
        maker: A class, a function that makes a model, or an unfitted model to copy.
        parameters: What to make it with, or to set on the copy.
    """

    maker: Any
    parameters: dict[str, Any]

    @property
    def needs(self) -> Needs:
        return UNMITIGATED

    @property
    def ready_made(self) -> bool:
        """Whether `maker` is itself a model."""
        return not inspect.isclass(self.maker) and hasattr(self.maker, "fit")

    @property
    def learns_from_groups(self) -> bool:
        return _parameter_for_groups(getattr(self.maker, "fit", None)) is not None

    @property
    def encoded(self) -> bool:
        """Whether it needs a matrix of numbers, as a library's estimator does unless a pipeline encodes."""
        library = getattr(self.maker, "__module__", "").partition(".")[0]
        if library not in LIBRARIES_THAT_TAKE_NUMBERS:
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
            first_line, *other_lines = error.lines
            raise EvenhandError(f"{place}: {first_line}", *other_lines) from error

    def make(self, seed: int) -> Any:
        """Returns a new, unfitted model."""
        parameters = deepcopy(self.parameters)
        if not self.ready_made:
            seeds = {name: seed for name in SEED_NAMES if name in parameters_of(self.maker)}
            return self.maker(**(seeds | parameters))
        model = deepcopy(self.maker)
        if parameters:
            return model.set_params(**parameters)
        return model

    def estimator(self, task: Task, seed: int) -> Any:
        """Returns the model as a remedy needs its base: one that can be cloned and given weights."""
        from evenhand_pipeline.kinds.classification.experiments.models.wrappers import OwnBase

        if self.encoded:
            model = self.make(seed)
            holds_others = parameters_of(type(model)).keys() & {"estimator", "estimators"}
            if not holds_others:  # so weights reach it directly
                return model
        return OwnBase(partial(self.make, seed))

    def fit(self, training: Training) -> Predictor:
        import pandas as pd

        model = self.make(training.seed)
        encode = encoding_for(self, training.people.features)

        def call(method: Callable[..., Any], people: Sample, *labels: Any) -> Any:
            """Gives a method copies, so that the model cannot change what it is measured on."""
            groups = {}
            if parameter := _parameter_for_groups(method):
                groups[parameter] = people.sensitive.copy()
            return method(encode(people.features.copy()), *labels, **groups)

        call(model.fit, training.people, pd.Series(training.labels, name="label", copy=True))
        has_scores = training.task == "classification" and hasattr(model, "predict_proba")
        needs_sensitive = _parameter_for_groups(model.predict) is not None

        def predict(people: Sample) -> Predicted:
            predictions = call(model.predict, people)
            scores = call(model.predict_proba, people) if has_scores else None
            return Predicted(predictions, scores, needs_sensitive)

        return predict
