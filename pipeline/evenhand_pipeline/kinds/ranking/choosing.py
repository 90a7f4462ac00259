"""A ranking audit's models as the user named them, with each swept parameter spread out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand_pipeline import own_code
from evenhand_pipeline.grids import Point
from evenhand_pipeline.kinds.ranking.models import MODELS
from evenhand_pipeline.kinds.ranking.own_ranker import OwnRanker
from evenhand_pipeline.kinds.ranking.ranker import Ranker
from evenhand_pipeline.model_table import Found
from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.messages import option


@dataclass(frozen=True, kw_only=True)
class Chosen:
    """One model to run.

    Attributes:
        label: Its name in the audit.
        place: Where the user named it, for messages.
        method: A built-in's name, or the import path of the user's function.
        parameters: As the manifest keeps them.
        ranker: What scores the nodes.
    """

    label: str
    place: str
    method: str
    parameters: dict[str, Any]
    ranker: Ranker | OwnRanker


def choose_rankers(models: Sequence[Any], sweeps: Sequence[str] = ()) -> list[Chosen]:
    """Returns the models to run.

    Args:
        models: Each as text, a dictionary or the user's function.
        sweeps: Rules like `alpha=0.1,1`. Each is for the models that have the parameter and do not set it.
    """
    swept = dict(_parse_sweep(text) for text in sweeps)
    if len(swept) < len(sweeps):
        raise EvenhandError(f"{option('sweep')} names one parameter twice. Join its values with commas.")
    unused = list(swept)
    chosen = []
    for model in models:
        found = _find_ranker(model)
        unset = _unset_parameters(found)
        added = {key: values for key, values in swept.items() if key in unset}
        unused = [key for key in unused if key not in added]
        spec = replace(found.given.spec, options=found.given.spec.options | added)
        for point in replace(found.given, spec=spec).points():
            chosen.append(_chosen_at(found, point))
    if unused:
        raise EvenhandError(
            f"{option('sweep')}: no model has a parameter {unused[0]} that it leaves unset. Add one with"
            f" {option('models')}; `evenhand models` lists them."
        )
    return chosen


def _find_ranker(model: Any) -> Found:
    found = MODELS.find(model)
    if found.own is not None and not callable(found.own):
        raise EvenhandError(
            f"{found.given.spec.place}: a {type(found.own).__name__} is no ranker. Give a model's name, or a"
            " function f(adjacency, nodes)."
        )
    return found


def _unset_parameters(found: Found) -> list[str]:
    given = found.given
    parameters: Collection[str]
    if found.own is None:
        parameters = MODELS.built_in[found.name].takes(given.spec.options)
    else:
        parameters = list(own_code.parameters_of(found.own))[2:]  # those after the adjacency and the nodes
    return [name for name in parameters if not find(name, given.spec.options | given.objects)]


def _chosen_at(found: Found, point: Point) -> Chosen:
    """Returns the model with one value for each of its parameters."""
    method = found.name
    ranker: Ranker | OwnRanker
    if found.own is None:
        ranker = MODELS.built_in[found.name].from_spec(point.spec)
        parameters = ranker.model_dump(mode="json")
    else:
        ranker = OwnRanker(found.own, point.values)
        parameters = point.spec.options
        if found.given.own is not None:  # it came as itself, and not by its import path
            method = f"{found.own.__module__}.{found.name}"
    return Chosen(
        label=point.spec.label,
        place=found.given.spec.place,
        method=method,
        parameters=parameters,
        ranker=ranker,
    )


def _parse_sweep(text: str) -> tuple[str, str]:
    """Returns a sweep's parameter, and its values as a model's own text writes them: `0.1|1`."""
    key, _, written = text.partition("=")
    values = [value.strip() for value in written.split(",")]
    if len(values) < 2 or not all(values):
        raise EvenhandError(
            f"{option('sweep', text)}: give a parameter and two or more values, like alpha=0.1,0.5,2."
        )
    return key.strip(), "|".join(values)
