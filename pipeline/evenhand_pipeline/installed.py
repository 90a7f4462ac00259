"""Models that an operator has installed as entry points. They go by a plain name, as built-in ones do."""

from collections.abc import Callable, Collection
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from evenhand_pipeline.own_code import import_own, parameters_of
from evenhand_pipeline.specs import Spec
from evenhand_warehouse.errors import EvenhandError, choose, find

GROUPS = {
    "rank": "evenhand.rankers",
    "experiment": "evenhand.classifiers",
    "recommend": "evenhand.recommenders",
}


def models(command: str, built_in: Collection[str]) -> dict[str, EntryPoint]:
    """A built-in model keeps its name, and a name with a dot would be taken for an import path."""
    points = entry_points(group=GROUPS[command])
    return {p.name: p for p in points if p.name.lower() not in built_in and "." not in p.name}


def load(point: EntryPoint, spec: Spec) -> Callable[..., Any]:
    try:
        model: Callable[..., Any] = point.load()
    except (Exception, SystemExit) as error:
        raise EvenhandError(
            f"{spec.place}: the installed model cannot be loaded ({type(error).__name__}: {error}). Install"
            " its package again."
        ) from error
    return model


def describe(built_in: Collection[str], command: str) -> list[dict[str, Any]]:
    """Only parameters that are numbers or truth values are listed, since text could be a path or a URL."""
    described = []
    for name, point in models(command, built_in).items():
        try:
            model = load(point, Spec.parse(name))
        except EvenhandError as error:
            description, defaults = str(error), {}
        else:
            description = next(iter((model.__doc__ or "").strip().splitlines()), "An installed model.")
            defaults = {key: parameter.default for key, parameter in parameters_of(model).items()}
        parameters = [
            {"name": key, "default": str(default), "meaning": "A parameter of the installed model."}
            for key, default in defaults.items()
            if isinstance(default, int | float)
        ]
        described.append(
            {"name": name, "command": command, "description": description, "parameters": parameters}
        )
    return described


def own_model(
    spec: Spec,
    command: str,
    built_in: Collection[str],
    by_path: Callable[[Spec], Callable[..., Any]] = import_own,
) -> Callable[..., Any] | None:
    """What a spec names, by its import path or as installed. None if that is a built-in model."""
    if "." in spec.name:
        return by_path(spec)
    if find(spec.name, built_in):
        return None
    points = models(command, built_in)
    return load(points[choose(spec.name, [*built_in, *points], what="model", place=spec.place)], spec)
