"""A plan's models, found and checked before anything trains."""

import inspect
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from typing import Any

from evenhand_pipeline import extras, specs
from evenhand_pipeline.experiments.grids import spread
from evenhand_pipeline.experiments.models import LEARNERS, aif360_adapter, fairlearn_adapter
from evenhand_pipeline.experiments.models.aif360_adapter import Aif360Model
from evenhand_pipeline.experiments.models.fairlearn_adapter import FairlearnModel
from evenhand_pipeline.experiments.models.learner import Base, Learner
from evenhand_pipeline.experiments.models.own import SEED_NAMES, OwnModel, asks_for_groups, parameters_of
from evenhand_pipeline.experiments.models.unmitigated import Logistic, Unmitigated
from evenhand_pipeline.experiments.models.zafar import Zafar
from evenhand_pipeline.specs import Spec
from evenhand_warehouse.errors import EvenhandError, choose, find

LISTS = ("features",)


@dataclass(frozen=True)
class Candidate:
    label: str
    place: str
    method: str
    parameters: dict[str, Any]
    learner: Learner
    base: Base = Logistic()  # noqa: RUF009 (it is frozen)


def choose_candidates(models: Sequence[Any], task: str) -> list[Candidate]:
    """A model is text, a dictionary with a `name`, or a class or an unfitted object."""
    if not models:
        raise EvenhandError(
            "There is nothing to train. Give --model logistic --model hardt, or see `evenhand models`."
        )
    chosen: dict[str, Candidate] = {}
    for model in models:
        for candidate in _each(model, chosen):
            if find(candidate.label, chosen):
                raise EvenhandError(
                    f'{candidate.place}: another model is called "{candidate.label}". Remove one, or name it'
                    f" with label=."
                )
            _check_needs(candidate, task)
            chosen[candidate.label] = candidate
    return list(chosen.values())


def _each(model: Any, earlier: Mapping[str, Candidate]) -> list[Candidate]:
    if not isinstance(model, str | Mapping):
        model = {"name": model}
    maker = None
    if isinstance(model, Mapping):
        options = dict(model)
        if (name := options.pop("name", None)) is None:
            raise EvenhandError(f'--model {options}: give the model a name, such as name = "logistic".')
        if not isinstance(name, str):
            maker, name = name, getattr(name, "__name__", type(name).__name__)
        written = ",".join(f"{key}={_as_text(value)}" for key, value in options.items())
        model = f"{name}{',' if ':' in name else ':'}{written}" if written else name
    spec = Spec.parse(model)
    if maker is not None or "." in spec.name:
        maker = _import(spec) if maker is None else maker
        return [_imported(each, maker, earlier) for each in spread(spec, ())]
    name = choose(spec.name, LEARNERS, what="model", place=spec.place)
    single = [key for key in LEARNERS[name].model_fields if key not in LISTS]
    return [_built_in(name, each, earlier) for each in spread(spec, single)]


def _as_text(value: Any) -> str:
    """A list is the values to try, and a list within it one value."""
    tried = value if isinstance(value, list | tuple) else [value]
    return "|".join(
        "+".join(map(str, each)) if isinstance(each, list | tuple) else str(each) for each in tried
    )


def _built_in(name: str, spec: Spec, earlier: Mapping[str, Candidate]) -> Candidate:
    learner = LEARNERS[name].from_spec(spec)
    base = _base(getattr(learner, "base", None), spec, earlier)
    if isinstance(learner, Zafar) and not isinstance(base, Logistic):
        raise EvenhandError(f"{spec.place}: zafar is a logistic regression. For another base, use expgrad.")
    return Candidate(spec.label, spec.place, name, learner.model_dump(mode="json"), learner, base)


def _import(spec: Spec) -> Any:
    from_aif360 = spec.name.startswith("aif360.")
    if from_aif360:
        extras.require("aif360", spec.place)
    with aif360_adapter.quietly() if from_aif360 else redirect_stdout(sys.stderr):
        return specs.import_own(spec)


def _imported(spec: Spec, maker: Any, earlier: Mapping[str, Candidate]) -> Candidate:
    parameters = {key: specs.guess_type(text) for key, text in spec.options.items()}
    module = getattr(maker, "__module__", "")
    if not module.startswith(("fairlearn.", "aif360.")):
        own = OwnModel(maker, parameters)
        _check_own(own, spec)
        return Candidate(spec.label, spec.place, spec.name, parameters, own)
    if not inspect.isclass(maker) or module.startswith("aif360.sklearn") or not hasattr(maker, "fit"):
        raise EvenhandError(
            f"{spec.place}: name a class of fairlearn or of aif360.algorithms, with its parameters after a"
            f" colon."
        )
    given = {key: value for key, value in parameters.items() if key != "base"}
    learner: FairlearnModel | Aif360Model
    if module.startswith("aif360."):
        learner, supplied = Aif360Model(maker, given), aif360_adapter.SUPPLIED
    else:
        learner, supplied = FairlearnModel(maker, given), fairlearn_adapter.SUPPLIED
        if learner.family == "reductions":
            learner.moment(spec.place)
    known = [name for name in parameters_of(maker) if name not in supplied]
    for key in given:
        _check_parameter(key, [*known, "base"], spec)
    base = _base(spec.options.get("base"), spec, earlier)
    return Candidate(spec.label, spec.place, spec.name, parameters, learner, base)


def _check_parameter(key: str, known: Sequence[str], spec: Spec) -> None:
    if (meant := choose(key, [*known, "label"], what="parameter", place=spec.place)) != key:
        raise EvenhandError(f"{spec.place}: {key} is spelled {meant}.")


def _check_own(own: OwnModel, spec: Spec) -> None:
    made = own.ready_made or inspect.isclass(own.maker)
    if not (all(hasattr(own.maker, name) for name in ("fit", "predict")) if made else callable(own.maker)):
        raise EvenhandError(f"{spec.place}: a model needs the methods fit(X, y) and predict(X).")
    taken = {} if own.ready_made else parameters_of(own.maker)
    named = {n: p for n, p in taken.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
    if not any(p.kind is p.VAR_KEYWORD for p in taken.values()):
        for key in own.parameters:
            _check_parameter(key, list(named), spec)
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in (*own.parameters, *SEED_NAMES):
            raise EvenhandError(f"{spec.place}: it needs {name}. Write it like {spec.name}:{name}=1.")


def _base(name: str | None, spec: Spec, earlier: Mapping[str, Candidate]) -> Base:
    if name is None:
        return Logistic()
    place = f"{spec.place}, for base"
    known: dict[str, Any] = {key: kind() for key, kind in LEARNERS.items() if issubclass(kind, Unmitigated)}
    known |= {
        label: c.learner for label, c in earlier.items() if isinstance(c.learner, Unmitigated | OwnModel)
    }
    if "." in name and not find(name, [*known, *earlier]):
        path = replace(spec, name=name, options={})
        known[name] = _imported(path, _import(path), {}).learner
    base = known[choose(name, known, what="unmitigated model", place=place)]
    if not isinstance(base, Unmitigated | OwnModel) or asks_for_groups(
        getattr(getattr(base, "maker", None), "fit", None)
    ):
        raise EvenhandError(f"{place}: {name} uses the groups itself. Choose an unmitigated model.")
    return base


def _check_needs(candidate: Candidate, task: str) -> None:
    needs, base, place = candidate.learner.needs, candidate.base, candidate.place
    if needs.classes and task == "regression":
        raise EvenhandError(
            f"{place} mends a classifier. With --task regression, use logistic, boosting, forest or your own"
            f" model."
        )
    if needs.extra:
        extras.require(needs.extra, place)
    if not isinstance(base, OwnModel) or not hasattr(base.maker, "fit"):
        return
    taken = parameters_of(base.maker.fit)
    if needs.weights and "sample_weight" not in taken:
        raise EvenhandError(f"{place}: its base must take sample_weight in fit. Add that, or choose another.")
    if needs.scores and not hasattr(base.maker, "predict_proba"):
        raise EvenhandError(f"{place}: its base must have predict_proba. Add that, or choose another.")
