"""An audit's models as the user named them, each with the model whose scores it uses."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand_pipeline import extras
from evenhand_pipeline.choosing import Given, require_new_label
from evenhand_pipeline.grids import Point
from evenhand_pipeline.kinds.recommendation.lists import Imported
from evenhand_pipeline.kinds.recommendation.models import MODELS, RECOMMENDERS
from evenhand_pipeline.kinds.recommendation.models.own import OwnRecommender
from evenhand_pipeline.kinds.recommendation.models.recommender import Recommender, Reranker
from evenhand_pipeline.specs import Spec
from evenhand_warehouse.errors import EvenhandError, choose, listing

Source = Recommender | OwnRecommender | Imported


@dataclass(frozen=True, eq=False)
class Named:
    label: str
    place: str
    method: str
    model: Source | Reranker
    parameters: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Family:
    """A source of scores, and the audit's models that use it. It need not be among them itself."""

    source: Named
    members: list[Named]


def name_models(models: Sequence[Any]) -> list[Named]:
    named = []
    for given in map(Given.of, models):
        own = MODELS.own_model(given.spec) if given.own is None else given.own
        named += [_built_in(point.spec) if own is None else _own(own, point) for point in given.points()]
    return named


def _built_in(spec: Spec) -> Named:
    name = choose(spec.name, RECOMMENDERS, what="model", place=spec.place)
    built = RECOMMENDERS[name].from_spec(spec)
    if isinstance(built, Recommender) and built.extra:
        extras.require(built.extra, spec.place)
    return Named(spec.label, spec.place, name, built, built.model_dump(mode="json"))


def _own(maker: Any, point: Point) -> Named:
    spec = point.spec
    if not all(hasattr(maker, method) for method in ("fit", "score")) or (
        spec.options and not inspect.isclass(maker)
    ):
        raise EvenhandError(
            f"{spec.place}: give a class with the methods fit(interactions) and score(users)."
        )
    return Named(spec.label, spec.place, spec.name, OwnRecommender(maker, point.values), point.recorded)


def families(models: Sequence[Named]) -> list[Family]:
    found: dict[str, Family] = {}
    labels: list[str] = []
    for named in models:
        require_new_label(named.label, named.place, labels)
        labels.append(named.label)
        source = _base(named, found) if isinstance(named.model, Reranker) else named
        key = source.label
        if key in found and found[key].source.model != source.model:  # an unlisted base had this name
            key = f"{key} {len(labels)}"
        found.setdefault(key, Family(source, [])).members.append(named)
    return list(found.values())


def _base(named: Named, earlier: dict[str, Family]) -> Named:
    assert isinstance(named.model, Reranker)
    sources = {family.source.label: family.source for family in earlier.values()}
    scored = [
        label
        for label, s in sources.items()
        if not isinstance(s.model, Imported) or s.model.scores is not None
    ]
    if named.model.base is None and sources and not scored:
        raise EvenhandError(
            f"{named.place} needs scores, and the lists have only ranks. Add a column called score."
        )
    if named.model.base is None and len(scored) > 1:
        raise EvenhandError(
            f"{named.place}: say which model it re-ranks with base=, from: {listing(scored)}."
        )
    built_in = [name for name, kind in RECOMMENDERS.items() if issubclass(kind, Recommender)]
    label = choose(
        named.model.base or [*scored, "ease"][0],
        dict.fromkeys([*sources, *built_in]),
        what="base with scores called",
        place=named.place,
    )
    if label in sources and label not in scored:
        raise EvenhandError(
            f"{named.place} needs scores, and {label} has only ranks. Add a column called score."
        )
    named.parameters["base"] = label
    return sources.get(label) or _built_in(Spec.parse(label))
