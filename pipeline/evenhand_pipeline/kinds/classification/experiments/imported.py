"""A model that is named by its import path, or given as an object, checked before anything trains."""

import inspect
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

from evenhand_pipeline import extras, own_code
from evenhand_pipeline.kinds.classification.experiments.models import aif360_adapter, fairlearn_adapter
from evenhand_pipeline.kinds.classification.experiments.models.aif360_adapter import Aif360Model
from evenhand_pipeline.kinds.classification.experiments.models.fairlearn_adapter import FairlearnModel
from evenhand_pipeline.kinds.classification.experiments.models.own import SEED_NAMES, OwnModel
from evenhand_pipeline.own_code import parameters_of
from evenhand_pipeline.specs import Spec
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.kinds.classification.facts import Task
from evenhand_warehouse.messages import option

RATES = ("selection", "true_positive", "false_positive", "true_negative", "false_negative")
THRESHOLD_CONSTRAINTS = ("demographic_parity", "equalized_odds", *(f"{rate}_rate_parity" for rate in RATES))


def import_model(spec: Spec) -> Any:
    """Imports what a spec names, and keeps whatever that prints out of the results."""
    if spec.name.startswith("aif360."):
        extras.require("aif360", spec.place)
        with aif360_adapter.quietly():
            return own_code.import_own(spec)
    with redirect_stdout(sys.stderr):
        return own_code.import_own(spec)


def is_a_librarys_remedy(maker: Any) -> bool:
    """Returns whether it is AIF360's, or a class of Fairlearn's, and so is given its groups and its base."""
    module = getattr(maker, "__module__", "")
    return module.startswith("aif360.") or (module.startswith("fairlearn.") and inspect.isclass(maker))


def librarys_remedy(maker: Any, parameters: dict[str, Any], spec: Spec) -> FairlearnModel | Aif360Model:
    """Checks a class of Fairlearn or AIF360 and the parameters given for it, and returns its adapter."""
    module = maker.__module__
    if not inspect.isclass(maker) or module.startswith("aif360.sklearn") or not hasattr(maker, "fit"):
        raise EvenhandError(
            f"{spec.place}: name a class of fairlearn or of aif360.algorithms, with its parameters after a"
            " colon."
        )
    if remedy := aif360_adapter.UNUSABLE.get(maker.__name__):
        raise EvenhandError(f"{spec.place} cannot be trained and then applied to new rows here. {remedy}.")

    model: FairlearnModel | Aif360Model
    if module.startswith("aif360."):
        model = Aif360Model(maker, parameters)
    else:
        model = FairlearnModel(maker, parameters)
    for name in parameters:
        _check_name(name, [*model.settable, "base"], spec)
    if "reduction" in module:
        fairlearn_adapter.moment_named(parameters, spec.place)
    elif module.startswith("fairlearn.postprocessing") and "constraints" in parameters:
        choose(str(parameters["constraints"]), THRESHOLD_CONSTRAINTS, what="constraint", place=spec.place)
    return model


def own_model(maker: Any, parameters: dict[str, Any], *, spec: Spec, task: Task) -> OwnModel:
    """Checks the user's class, function or unfitted model, and the parameters given for it."""
    model = OwnModel(maker, parameters)
    is_function = not model.ready_made and not inspect.isclass(maker)
    has_methods = hasattr(maker, "fit") and hasattr(maker, "predict")
    is_usable = callable(maker) if is_function else has_methods
    if not is_usable:
        raise EvenhandError(f"{spec.place}: a model needs the methods fit(X, y) and predict(X).")

    if model.ready_made:
        settable = list(maker.get_params()) if hasattr(maker, "set_params") else []
        for name in parameters:
            _check_name(name, settable, spec)
    else:
        _check_arguments(maker, parameters, spec)
    if not is_function and getattr(maker, "__module__", "").startswith("sklearn."):
        _check_estimator(model.make(0), spec, task)
    return model


def _check_arguments(maker: Any, given: dict[str, Any], spec: Spec) -> None:
    """Refuses an argument that a class or function does not take, or the lack of one that it needs."""
    signature = parameters_of(maker).values()
    variadic = (inspect.Parameter.VAR_KEYWORD, inspect.Parameter.VAR_POSITIONAL)
    named = [parameter for parameter in signature if parameter.kind not in variadic]
    takes_any_keyword = any(parameter.kind is parameter.VAR_KEYWORD for parameter in signature)
    if not takes_any_keyword:
        for name in given:
            _check_name(name, [parameter.name for parameter in named], spec)
    for parameter in named:
        name = parameter.name
        if parameter.default is parameter.empty and name not in given and name not in SEED_NAMES:
            raise EvenhandError(f"{spec.place}: it needs {name}. Write it like {spec.name}:{name}=1.")


def _check_estimator(estimator: Any, spec: Spec, task: Task) -> None:
    """Refuses an estimator of scikit-learn's that is for the other task, or has a value out of range."""
    from sklearn.base import is_classifier, is_regressor

    remedy = f"and the task is {task}. Change one, with {option('models')} or {option('task')}."
    if task == "regression" and is_classifier(estimator):
        raise EvenhandError(f"{spec.place} predicts classes, {remedy}")
    if task == "classification" and is_regressor(estimator):
        raise EvenhandError(f"{spec.place} predicts amounts, {remedy}")
    try:
        estimator._validate_params()
    except (ValueError, TypeError) as error:
        raise EvenhandError(f"{spec.place}: {error} To try several values, join them with |.") from error
    except AttributeError:  # it declares no limits
        return


def _check_name(name: str, known: Sequence[str], spec: Spec) -> None:
    meant = choose(name, [*known, "label"], what="parameter", place=spec.place)
    if meant != name:
        raise EvenhandError(f"{spec.place}: {name} is spelled {meant}.")
