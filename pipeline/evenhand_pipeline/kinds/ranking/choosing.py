"""A ranking audit's models as the user named them, each swept parameter spread out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand_pipeline import own_code
from evenhand_pipeline.choosing import Given
from evenhand_pipeline.kinds.ranking.models import MODELS, RANKERS
from evenhand_pipeline.kinds.ranking.own_ranker import OwnRanker
from evenhand_pipeline.kinds.ranking.ranker import Ranker
from evenhand_warehouse.errors import EvenhandError, choose, find
from evenhand_warehouse.messages import option


@dataclass(frozen=True)
class Chosen:
    label: str
    place: str
    method: str
    parameters: dict[str, Any]
    ranker: Ranker | OwnRanker


def choose_rankers(models: Sequence[Any], sweeps: Sequence[str] = ()) -> list[Chosen]:
    """A sweep, `alpha=0.1,1`, is for each model that has the parameter and does not set it."""
    tried, used, chosen = dict(map(_sweep, sweeps)), set(), []
    if len(tried) < len(sweeps):
        raise EvenhandError(f"{option('sweep')} names one parameter twice. Join its values with commas.")
    for given in map(Given.of, models):
        spec = given.spec
        function = given.own if callable(given.own) else MODELS.own_model(spec)
        name = spec.name if function else choose(spec.name, RANKERS, what="model", place=spec.place)
        taken = list(own_code.parameters_of(function))[2:] if function else RANKERS[name].takes(spec.options)
        swept = {
            key: values
            for key, values in tried.items()
            if key in taken and not find(key, spec.options | given.objects)
        }
        used |= set(swept)
        for point in replace(given, spec=replace(spec, options=spec.options | swept)).points():
            if function:
                method = f"{function.__module__}.{name}" if given.own else name
                own = OwnRanker(function, point.values)
                chosen.append(Chosen(point.spec.label, spec.place, method, point.spec.options, own))
            else:
                ranker = RANKERS[name].from_spec(point.spec)
                chosen.append(
                    Chosen(point.spec.label, spec.place, name, ranker.model_dump(mode="json"), ranker)
                )
    for key in tried.keys() - used:
        raise EvenhandError(
            f"{option('sweep')}: no {option('models')} has a parameter {key} that it leaves unset. Add one; `evenhand models`"
            " lists them."
        )
    return chosen


def _sweep(text: str) -> tuple[str, str]:
    key, _, written = text.partition("=")
    values = [value.strip() for value in written.split(",")]
    if len(values) < 2 or not all(values):
        raise EvenhandError(
            f"{option('sweep', text)}: give a parameter and two or more values, like alpha=0.1,0.5,2."
        )
    return key.strip(), "|".join(values)
