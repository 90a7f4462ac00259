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
from evenhand_warehouse.messages import option

RATES = ("selection", "true_positive", "false_positive", "true_negative", "false_negative")
THRESHOLD_CONSTRAINTS = ("demographic_parity", "equalized_odds", *(f"{rate}_rate_parity" for rate in RATES))


def import_model(spec: Spec) -> Any:
    from_aif360 = spec.name.startswith("aif360.")
    if from_aif360:
        extras.require("aif360", spec.place)
    with aif360_adapter.quietly() if from_aif360 else redirect_stdout(sys.stderr):
        return own_code.import_own(spec)


def is_a_librarys_remedy(maker: Any) -> bool:
    module = getattr(maker, "__module__", "")
    return module.startswith("aif360.") or (module.startswith("fairlearn.") and inspect.isclass(maker))


def librarys_remedy(maker: Any, parameters: dict[str, Any], spec: Spec) -> FairlearnModel | Aif360Model:
    module, taken = maker.__module__, list(parameters_of(maker))
    if not inspect.isclass(maker) or module.startswith("aif360.sklearn") or not hasattr(maker, "fit"):
        raise EvenhandError(
            f"{spec.place}: name a class of fairlearn or of aif360.algorithms, with its parameters after a"
            f" colon."
        )
    if remedy := aif360_adapter.UNUSABLE.get(maker.__name__):
        raise EvenhandError(f"{spec.place} cannot be trained and then applied to new rows here. {remedy}.")
    from_aif360, reduction = module.startswith("aif360."), "reduction" in module
    supplied = aif360_adapter.SUPPLIED if from_aif360 else fairlearn_adapter.SUPPLIED
    bounds = fairlearn_adapter.BOUNDS if reduction and not from_aif360 else ()
    for key in parameters:
        _check_name(key, [*(name for name in taken if name not in supplied), *bounds, "base"], spec)
    if reduction:
        fairlearn_adapter.moment_named(parameters, spec.place)
    elif module.startswith("fairlearn.postprocessing") and "constraints" in parameters:
        choose(str(parameters["constraints"]), THRESHOLD_CONSTRAINTS, what="constraint", place=spec.place)
    return (Aif360Model if from_aif360 else FairlearnModel)(maker, parameters)


def own_model(maker: Any, parameters: dict[str, Any], spec: Spec, task: str) -> OwnModel:
    own = OwnModel(maker, parameters)
    made = own.ready_made or inspect.isclass(maker)
    if not (all(hasattr(maker, name) for name in ("fit", "predict")) if made else callable(maker)):
        raise EvenhandError(f"{spec.place}: a model needs the methods fit(X, y) and predict(X).")
    taken = {} if own.ready_made else parameters_of(maker)
    named = {n: p for n, p in taken.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
    settable = maker.get_params() if own.ready_made and hasattr(maker, "set_params") else ()
    if not any(p.kind is p.VAR_KEYWORD for p in taken.values()):
        for key in parameters:
            _check_name(key, [*named, *settable], spec)
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in (*parameters, *SEED_NAMES):
            raise EvenhandError(f"{spec.place}: it needs {name}. Write it like {spec.name}:{name}=1.")
    if made and getattr(maker, "__module__", "").startswith("sklearn."):
        _check_estimator(own.make(0), spec, task)
    return own


def _check_estimator(estimator: Any, spec: Spec, task: str) -> None:
    from sklearn.base import is_classifier, is_regressor

    if is_classifier(estimator) if task == "regression" else is_regressor(estimator):
        kind = "classes" if task == "regression" else "amounts"
        raise EvenhandError(
            f"{spec.place} predicts {kind}, and the task is {task}. Change one, with {option('models')} or {option('task')}."
        )
    try:
        getattr(estimator, "_validate_params", lambda: None)()
    except (ValueError, TypeError) as error:
        raise EvenhandError(f"{spec.place}: {error} To try several values, join them with |.") from error
    except AttributeError:  # it declares no limits
        return


def _check_name(key: str, known: Sequence[str], spec: Spec) -> None:
    if (meant := choose(key, [*known, "label"], what="parameter", place=spec.place)) != key:
        raise EvenhandError(f"{spec.place}: {key} is spelled {meant}.")
