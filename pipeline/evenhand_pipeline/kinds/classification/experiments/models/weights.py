"""Gets sample weights to the estimator that learns, through pipelines and searches.

Importing this takes a second or two.
"""

import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

import sklearn
from sklearn.base import BaseEstimator
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object

from evenhand_pipeline.own_code import parameters_of
from evenhand_warehouse.errors import EvenhandError

GRIDS = ("param_grid", "param_distributions")
HOLDERS = ("estimator", "estimators", "final_estimator", *GRIDS)  # parameters that hold what learns


class WeightsToLastStep:
    """Mixed into a pipeline, so that a search can give it weights, and score with the same ones."""

    steps: list[tuple[str, Any]]

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, **params: Any) -> Any:
        if sample_weight is not None:
            params[f"{self.steps[-1][0]}__sample_weight"] = sample_weight
        return super().fit(X, y, **params)  # type: ignore[misc]


def fit_with_weights(model: Any, inputs: Any, labels: Any, weights: Any) -> None:
    """Fits a model by its own metadata routing, if that is complete, or else weighs its last step.

    scikit-learn's global setting plays no part, since a trial in another process would not have it.
    """
    if not isinstance(model, Pipeline) and not _is_scikit_learns(model):
        model.fit(inputs, labels, sample_weight=weights)
        return
    routed = _routes_weights(model)
    if not routed:
        if True in _requests(model):
            warnings.warn(
                "Its metadata routing is incomplete, so the weights went only to the final estimator and to"
                " any scoring.",
                stacklevel=1,
            )
        for part in _learners(model):
            if isinstance(part, Pipeline) and not isinstance(part, WeightsToLastStep):
                part.__class__ = _with_weights(part.__class__)
    with sklearn.config_context(enable_metadata_routing=routed):
        model.fit(inputs, labels, sample_weight=weights)


def require_weights(model: Any, place: str) -> None:
    """Refuses a model in which the weights would not reach every estimator that learns."""
    routed = isinstance(model, BaseEstimator) and _routes_weights(model)
    for part in _learners(model):
        if fault := _fault(part, routed=routed):
            raise EvenhandError(
                f"{place} weighs the rows, but {fault}. Or choose a remedy that needs no weights, such as"
                " hardt."
            )


def _fault(part: Any, *, routed: bool) -> str | None:
    """Returns why weights cannot pass through this part, and the remedy; or None if they can."""
    name = getattr(part, "__name__", type(part).__name__)
    if isinstance(part, Pipeline):
        for step, estimator in part.steps:
            if hasattr(estimator, "fit_resample"):
                return f'the step "{step}" of its base changes which rows there are. Remove that step'
        return None
    if isinstance(part, BaggingClassifier) and not part.bootstrap:
        return f"{name} follows weights only when it draws rows with replacement. Give it bootstrap=True"
    if "sample_weight" in parameters_of(part.fit):
        if _declines_weights(part):
            return f"{name} declines sample_weight. Call its set_fit_request(sample_weight=True)"
        return None
    if not (_is_scikit_learns(part) and _held_by(part)):
        return f"{name} takes no sample_weight in fit. Add that, or use an estimator that does"
    is_search = any(hasattr(part, key) for key in GRIDS)
    if routed or is_search or isinstance(part, VotingClassifier | StackingClassifier):
        return None
    return (
        f"{name} passes weights on only by metadata routing. Call set_fit_request(sample_weight=True) on its"
        " estimator, and give True or False to each other step and scorer that takes weights"
    )


def _is_scikit_learns(part: Any) -> bool:
    return isinstance(part, BaseEstimator) and part.fit.__module__.startswith("sklearn.")


def _learners(model: Any) -> Iterator[Any]:
    """Yields a model, and all within it that weights must reach."""
    yield model
    for part in _held_by(model):
        yield from _learners(part)


def _held_by(model: Any) -> list[Any]:
    """Returns the estimators to which a model hands its weights."""
    if isinstance(model, Pipeline):
        _, last_step = model.steps[-1]
        return [last_step] if hasattr(last_step, "fit") else []  # it may be "passthrough"
    if not _is_scikit_learns(model) or isinstance(model, BaggingClassifier):  # it draws rows by weight
        return []
    parameters = model.get_params(deep=False)
    return list(_predictors_among([parameters.get(key) for key in HOLDERS]))


def _predictors_among(value: Any) -> Iterator[Any]:
    """Yields the estimators in a parameter's value, however deep in lists and grids."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for member in value:
            yield from _predictors_among(member)
    elif hasattr(value, "fit") and hasattr(value, "predict"):
        yield value


@cache
def _with_weights(pipeline_class: type) -> type:
    return type(pipeline_class.__name__, (WeightsToLastStep, pipeline_class), {})


def _routes_weights(model: Any) -> bool:
    """Returns whether something in it asks for weights, and all that could take them say if they do."""
    requests = _requests(model)
    return True in requests and None not in requests


def _declines_weights(part: Any) -> bool:
    if not isinstance(part, BaseEstimator):
        return False
    routing = _routing_of(part)
    if not isinstance(routing, MetadataRequest):
        return False
    return routing.fit.requests.get("sample_weight") not in (True, None)


def _requests(model: Any) -> set[Any]:
    """Returns all that its parts have said of weights in fitting: True, False, an alias, or None."""
    return set(_requests_within(_routing_of(model), "fit"))


def _routing_of(model: Any) -> Any:
    try:
        return get_routing_for_object(model)
    except NotImplementedError:  # as AdaBoost's is
        return get_routing_for_object(None)


def _requests_within(routing: Any, method: str) -> Iterator[Any]:
    """Yields what each method that this one calls has said of sample_weight. None is unsaid."""
    if isinstance(routing, MetadataRequest):
        yield getattr(routing, method).requests.get("sample_weight", False)
        return
    for _, route in routing:
        for pair in route.mapping:
            if pair.caller == method:
                yield from _requests_within(route.router, pair.callee)
