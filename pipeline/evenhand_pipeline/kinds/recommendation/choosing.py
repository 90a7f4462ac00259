"""An audit's models as the user named them, each with the model whose scores it uses."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand_pipeline import extras
from evenhand_pipeline.choosing import require_new_label
from evenhand_pipeline.grids import Point
from evenhand_pipeline.kinds.recommendation.models import MODELS
from evenhand_pipeline.kinds.recommendation.models.imported import Imported
from evenhand_pipeline.kinds.recommendation.models.own import OwnRecommender
from evenhand_pipeline.kinds.recommendation.models.recommender import Recommender, Reranker
from evenhand_pipeline.specs import Spec
from evenhand_warehouse.errors import EvenhandError, choose, listing

DEFAULT_BASE = "ease"


@dataclass(frozen=True, eq=False, kw_only=True)
class NamedModel:
    """One of an audit's models.

    Attributes:
        label: What it is called in results.
        place: How an error about it begins.
        method: A built-in's name, an import path, or "imported".
        model: What makes its lists.
        parameters: As the run keeps them.
    """

    label: str
    place: str
    method: str
    model: Recommender | OwnRecommender | Imported | Reranker
    parameters: dict[str, Any] = field(default_factory=dict)

    @property
    def has_scores(self) -> bool:
        """False for imported lists that have only ranks."""
        return not isinstance(self.model, Imported) or self.model.scores is not None


@dataclass(frozen=True)
class Family:
    """A source of scores, and the audit's models that use it. It need not be among them itself."""

    source: NamedModel
    members: list[NamedModel]


def name_models(models: Sequence[Any]) -> list[NamedModel]:
    """Finds the models as the user gave them, with one for each combination of values to try."""
    named = []
    for model in models:
        found = MODELS.find(model)
        for point in found.given.points():
            if found.own is None:
                named.append(_built_in(found.name, point.spec))
            else:
                named.append(_users_own(found.own, point))
    return named


def _built_in(name: str, spec: Spec) -> NamedModel:
    model = MODELS.built_in[name].from_spec(spec)
    if isinstance(model, Recommender) and model.extra:
        extras.require(model.extra, spec.place)
    return NamedModel(
        label=spec.label, place=spec.place, method=name, model=model, parameters=model.model_dump(mode="json")
    )


def _users_own(class_or_object: Any, point: Point) -> NamedModel:
    spec = point.spec
    has_methods = hasattr(class_or_object, "fit") and hasattr(class_or_object, "score")
    can_take_parameters = inspect.isclass(class_or_object)
    if not has_methods or (spec.options and not can_take_parameters):
        raise EvenhandError(
            f"{spec.place}: give a class with the methods fit(interactions) and score(users)."
        )
    model = OwnRecommender(class_or_object, point.values)
    return NamedModel(
        label=spec.label, place=spec.place, method=spec.name, model=model, parameters=point.recorded
    )


def group_into_families(models: Sequence[NamedModel], usual_base: str = DEFAULT_BASE) -> list[Family]:
    """Puts each re-ranker with its base, so that the base scores the users only once."""
    families: list[Family] = []
    labels: list[str] = []
    for named in models:
        require_new_label(named.label, named.place, labels)
        labels.append(named.label)
        source = named
        if isinstance(named.model, Reranker):
            earlier = {family.source.label: family.source for family in families}
            source = _base_of(named.model, named.place, earlier, usual_base)
            named.parameters["base"] = source.label
        _family_of(source, families).members.append(named)
    return families


def _family_of(source: NamedModel, families: list[Family]) -> Family:
    """Returns the family of a source, and adds it to `families` if it is new."""
    for family in families:
        # A label is not enough: another model may have the name of a base that is not in the audit.
        if family.source.label == source.label and family.source.model == source.model:
            return family
    families.append(Family(source, []))
    return families[-1]


def _base_of(reranker: Reranker, place: str, earlier: dict[str, NamedModel], usual_base: str) -> NamedModel:
    """Returns the model that it re-ranks: one of the `earlier` sources, or a built-in with its defaults."""
    built_in = [name for name, model in MODELS.built_in.items() if issubclass(model, Recommender)]
    choices = dict.fromkeys([*earlier, *built_in])
    wanted = reranker.base or (_default_base(place, earlier) if earlier else usual_base)
    label = choose(wanted, choices, what="base with scores called", place=place)
    if label not in earlier:
        return _built_in(label, Spec.parse(label))
    if not earlier[label].has_scores:
        raise EvenhandError(f"{place} needs scores, and {label} has only ranks. Add a column called score.")
    return earlier[label]


def _default_base(place: str, earlier: dict[str, NamedModel]) -> str:
    with_scores = [label for label, source in earlier.items() if source.has_scores]
    if not with_scores:
        raise EvenhandError(
            f"{place} needs scores, and the lists have only ranks. Add a column called score."
        )
    if len(with_scores) > 1:
        raise EvenhandError(f"{place}: say which model it re-ranks with base=, from: {listing(with_scores)}.")
    return with_scores[0]
