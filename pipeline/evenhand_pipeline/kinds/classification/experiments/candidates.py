"""A plan's models, found and checked before anything trains."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand_pipeline import extras
from evenhand_pipeline.choosing import Given, require_new_label
from evenhand_pipeline.grids import Point
from evenhand_pipeline.kinds.classification.experiments import imported
from evenhand_pipeline.kinds.classification.experiments.models import LEARNERS, MODELS
from evenhand_pipeline.kinds.classification.experiments.models.learner import Base, Learner
from evenhand_pipeline.kinds.classification.experiments.models.own import OwnModel, asks_for_groups
from evenhand_pipeline.kinds.classification.experiments.models.unmitigated import Logistic, Unmitigated
from evenhand_pipeline.kinds.classification.experiments.models.zafar import Zafar
from evenhand_pipeline.specs import Spec
from evenhand_warehouse.errors import EvenhandError, choose, find
from evenhand_warehouse.messages import option

LISTS = ("features",)


@dataclass(frozen=True)
class Candidate:
    label: str
    place: str
    method: str
    parameters: dict[str, Any]
    learner: Learner
    base: Base = Logistic()  # noqa: RUF009 (it is frozen)

    @property
    def frame_reader(self) -> OwnModel | None:
        """The user's model, alone or as the base, if it takes the data frame as it was given."""
        for model in (self.learner, self.base):
            if isinstance(model, OwnModel) and not model.encoded:
                return model
        return None


def choose_candidates(models: Sequence[Any], task: str) -> list[Candidate]:
    if not models:
        raise EvenhandError(
            f"There is nothing to train. Give {option('models')} logistic {option('models')} hardt, or see `evenhand models`."
        )
    chosen: dict[str, Candidate] = {}
    for model in models:
        for candidate in _each(model, chosen, task):
            require_new_label(candidate.label, candidate.place, chosen)
            _check_needs(candidate, task)
            chosen[candidate.label] = candidate
    return list(chosen.values())


def _each(model: Any, earlier: Mapping[str, Candidate], task: str) -> list[Candidate]:
    given = Given.of(model)
    spec, maker = given.spec, _own(given.spec) if given.own is None else given.own
    if maker is not None:
        return [_imported(point, maker, earlier, task) for point in given.points()]
    name = choose(spec.name, LEARNERS, what="model", place=spec.place)
    single = [key for key in LEARNERS[name].model_fields if key not in LISTS]
    objects = {
        key: tuple(v) if key in LISTS and isinstance(v, list) else v for key, v in given.objects.items()
    }
    return [_built_in(name, point, earlier, task) for point in replace(given, objects=objects).points(single)]


def _own(spec: Spec) -> Any:
    return MODELS.own_model(spec, imported.import_model)


def _built_in(name: str, point: Point, earlier: Mapping[str, Candidate], task: str) -> Candidate:
    spec = point.spec
    given = {key: text for key, text in spec.options.items() if point.values[key] is not None}
    learner = LEARNERS[name].from_spec(replace(spec, options=given))
    base = _base(point, earlier, task)
    if isinstance(learner, Zafar) and not isinstance(base, Logistic):
        raise EvenhandError(f"{spec.place}: zafar is a logistic regression. For another base, use expgrad.")
    return Candidate(spec.label, spec.place, name, learner.model_dump(mode="json"), learner, base)


def _imported(point: Point, maker: Any, earlier: Mapping[str, Candidate], task: str) -> Candidate:
    spec, plain = point.spec, point.recorded
    if not imported.is_a_librarys_remedy(maker):
        return Candidate(
            spec.label, spec.place, spec.name, plain, imported.own_model(maker, point.values, spec, task)
        )
    learner = imported.librarys_remedy(maker, {k: v for k, v in point.values.items() if k != "base"}, spec)
    return Candidate(spec.label, spec.place, spec.name, plain, learner, _base(point, earlier, task))


def _base(point: Point, earlier: Mapping[str, Candidate], task: str) -> Base:
    if (key := find("base", point.values)) is None:
        return Logistic()
    name, place = point.spec.options[key], f"{point.spec.place}, for base"
    known: dict[str, Any] = {each: kind() for each, kind in LEARNERS.items() if issubclass(kind, Unmitigated)}
    known |= {
        label: c.learner for label, c in earlier.items() if isinstance(c.learner, Unmitigated | OwnModel)
    }
    is_object = hasattr(point.values[key], "fit")
    is_own = "." in name or find(name, MODELS.installed())
    if is_object or (is_own and not find(name, [*known, *earlier])):
        path = replace(point.spec, name=name, options={})
        maker = point.values[key] if is_object else _own(path)
        known[name] = _imported(Point(path, {}), maker, {}, task).learner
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
            f"{place} mends a classifier. With {option('task', 'regression')}, use logistic, boosting, forest or your own"
            f" model."
        )
    if needs.extra:
        extras.require(needs.extra, place)
    if needs.numbers and not base.encoded:
        raise EvenhandError(
            f"{place} replaces the columns with new ones, which its base would not know. Give it a built-in"
            " base, or a library's estimator outside any Pipeline."
        )
    if not isinstance(base, OwnModel):
        return
    specimen = base.specimen(place)
    if not hasattr(specimen, "fit"):
        raise EvenhandError(f"{place}: its base needs the methods fit(X, y) and predict(X).")
    if needs.weights:
        from evenhand_pipeline.kinds.classification.experiments.models.weights import require_weights

        require_weights(specimen, place)
    if needs.scores and not hasattr(specimen, "predict_proba"):
        raise EvenhandError(f"{place}: its base must have predict_proba. Add that, or choose another.")
