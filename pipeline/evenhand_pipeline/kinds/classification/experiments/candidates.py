"""A plan's models, found and checked before anything trains."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from evenhand_pipeline import extras
from evenhand_pipeline.choosing import Given, require_new_label
from evenhand_pipeline.grids import Point
from evenhand_pipeline.kinds.classification.experiments import imported
from evenhand_pipeline.kinds.classification.experiments.models import LEARNERS, MODELS
from evenhand_pipeline.kinds.classification.experiments.models.learner import Base, Learner
from evenhand_pipeline.kinds.classification.experiments.models.own import OwnModel
from evenhand_pipeline.kinds.classification.experiments.models.unmitigated import Logistic, Unmitigated
from evenhand_pipeline.kinds.classification.experiments.models.zafar import Zafar
from evenhand_warehouse.errors import EvenhandError, choose, find
from evenhand_warehouse.kinds.classification.facts import Task
from evenhand_warehouse.messages import option

# The built-in models' parameters for which a list is one value, and not several to try.
LIST_PARAMETERS = ("features",)


@dataclass(frozen=True)
class Candidate:
    """One model to train: a point of a grid.

    Attributes:
        label: Its name in the audit.
        place: Where it was given, for a refusal.
        method: A built-in's name, or the name of the user's code.
        parameters: As a manifest records them.
        learner: What trains it.
        base: The unmitigated model that it builds on, if it is a remedy.
    """

    label: str
    place: str
    method: str
    parameters: dict[str, Any]
    learner: Learner
    base: Base = field(default_factory=Logistic)

    @property
    def own_models(self) -> list[OwnModel]:
        """The user's code in it, alone or as the base."""
        return [model for model in (self.learner, self.base) if isinstance(model, OwnModel)]

    @property
    def frame_reader(self) -> OwnModel | None:
        """The user's model, if it takes the data frame as it was given."""
        return next((model for model in self.own_models if not model.encoded), None)


def choose_candidates(models: Sequence[Any], task: Task) -> list[Candidate]:
    """Returns a candidate for each point of each model's grid, or refuses one that could not be trained."""
    if not models:
        raise EvenhandError(
            f"There is nothing to train. Give a model, such as {option('models', 'logistic')}, or see"
            " `evenhand models`."
        )
    chosen: dict[str, Candidate] = {}
    for model in models:
        for candidate in _grid_of(model, chosen, task):
            require_new_label(candidate.label, candidate.place, chosen)
            _check_needs(candidate, task)
            chosen[candidate.label] = candidate
    return list(chosen.values())


def _grid_of(model: Any, earlier: Mapping[str, Candidate], task: Task) -> list[Candidate]:
    found = MODELS.find(model, imported.import_model)
    if found.own is not None:
        return [_imported(point, found.own, earlier=earlier, task=task) for point in found.given.points()]
    points = _built_in_points(found.given, found.name)
    return [_built_in(point, found.name, earlier=earlier, task=task) for point in points]


def _built_in_points(given: Given, name: str) -> list[Point]:
    objects = dict(given.objects)
    for key in LIST_PARAMETERS:
        if isinstance(objects.get(key), list):
            objects[key] = tuple(objects[key])
    single_valued = [key for key in LEARNERS[name].model_fields if key not in LIST_PARAMETERS]
    return replace(given, objects=objects).points(single_valued)


def _built_in(point: Point, name: str, *, earlier: Mapping[str, Candidate], task: Task) -> Candidate:
    spec = point.spec
    options = {key: text for key, text in spec.options.items() if point.values[key] is not None}
    learner = LEARNERS[name].from_spec(replace(spec, options=options))
    base = _base(point, earlier, task)
    if isinstance(learner, Zafar) and not isinstance(base, Logistic):
        raise EvenhandError(f"{spec.place}: zafar is a logistic regression. For another base, use expgrad.")
    return Candidate(
        label=spec.label,
        place=spec.place,
        method=name,
        parameters=learner.model_dump(mode="json"),
        learner=learner,
        base=base,
    )


def _imported(point: Point, maker: Any, *, earlier: Mapping[str, Candidate], task: Task) -> Candidate:
    spec = point.spec
    learner: Learner
    base: Base = Logistic()
    if imported.is_a_librarys_remedy(maker):
        parameters = {key: value for key, value in point.values.items() if key != "base"}
        learner = imported.librarys_remedy(maker, parameters, spec)
        base = _base(point, earlier, task)
    else:
        learner = imported.own_model(maker, point.values, spec=spec, task=task)
    return Candidate(
        label=spec.label,
        place=spec.place,
        method=spec.name,
        parameters=point.recorded,
        learner=learner,
        base=base,
    )


def _base(point: Point, earlier: Mapping[str, Candidate], task: Task) -> Base:
    """Returns the model that a remedy's `base` names: a built-in, an earlier one, or the user's code."""
    key = find("base", point.values)
    if key is None:
        return Logistic()
    name = point.spec.options[key]
    place = f"{point.spec.place}, for base"
    known = _possible_bases(earlier)

    spec = replace(point.spec, name=name, options={})
    is_listed = find(name, [*known, *earlier])
    own_model = None
    if hasattr(point.values[key], "fit"):
        own_model = point.values[key]
    elif not is_listed and ("." in name or find(name, MODELS.installed())):
        own_model = MODELS.own_model(spec, imported.import_model)
    if own_model is None:
        base = known[choose(name, known, what="unmitigated model", place=place)]
    else:
        base = _imported(Point(spec, {}), own_model, earlier={}, task=task).learner

    if isinstance(base, Unmitigated) or (isinstance(base, OwnModel) and not base.learns_from_groups):
        return base
    raise EvenhandError(f"{place}: {name} uses the groups itself. Choose an unmitigated model.")


def _possible_bases(earlier: Mapping[str, Candidate]) -> dict[str, Learner]:
    bases: dict[str, Learner] = {}
    for name, model in LEARNERS.items():
        if issubclass(model, Unmitigated):
            bases[name] = model()
    for label, candidate in earlier.items():
        if isinstance(candidate.learner, Unmitigated | OwnModel):
            bases[label] = candidate.learner
    return bases


def _check_needs(candidate: Candidate, task: Task) -> None:
    needs = candidate.learner.needs
    place = candidate.place
    if needs.classes and task == "regression":
        raise EvenhandError(
            f"{place} is a remedy for classifiers. With {option('task', 'regression')}, use logistic,"
            " boosting, forest or your own model."
        )
    if needs.extra:
        extras.require(needs.extra, place)
    if needs.numbers and not candidate.base.encoded:
        raise EvenhandError(
            f"{place} replaces the columns with new ones, which its base would not know. Give it a built-in"
            " base, or a library's estimator outside any Pipeline."
        )
    if not isinstance(candidate.base, OwnModel):
        return
    specimen = candidate.base.specimen(place)
    if not hasattr(specimen, "fit"):
        raise EvenhandError(f"{place}: its base needs the methods fit(X, y) and predict(X).")
    if needs.weights:
        from evenhand_pipeline.kinds.classification.experiments.models.weights import require_weights

        require_weights(specimen, place)
    if needs.scores and not hasattr(specimen, "predict_proba"):
        raise EvenhandError(f"{place}: its base must have predict_proba. Add that, or choose another.")
