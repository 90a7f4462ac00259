"""The models that a builder offers, and how a model as the user named it is found among them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Generic, TypeVar

from evenhand_pipeline.choosing import Given
from evenhand_pipeline.own_code import import_own, parameters_of
from evenhand_pipeline.specs import Parameters, Spec
from evenhand_warehouse.errors import EvenhandError, choose, find

M = TypeVar("M", bound=Parameters)
Importer = Callable[[Spec], Any]


@dataclass(frozen=True)
class Found:
    """A model as it was given, and what it turned out to be.

    Attributes:
        given: Its name, label and parameters.
        name: A built-in's name as the table spells it; else the name as it was given.
        own: The user's function, class or object. None for a built-in model.
    """

    given: Given
    name: str
    own: Any


@dataclass(frozen=True)
class ModelTable(Generic[M]):
    """A builder's models.

    Attributes:
        built_in: Its own, by name.
        entry_point_group: Where an operator's installed models are listed, if it takes any. They go by a
            plain name too.
    """

    built_in: Mapping[str, type[M]]
    entry_point_group: str | None

    def find(self, model: Any, import_by_path: Importer = import_own) -> Found:
        """Finds a model that was given as text, a dictionary, or the user's own code."""
        given = Given.of(model)
        spec = given.spec
        own = self.own_model(spec, import_by_path) if given.own is None else given.own
        if own is not None:
            return Found(given, spec.name, own)
        return Found(given, choose(spec.name, self.built_in, what="model", place=spec.place), None)

    def own_model(self, spec: Spec, import_by_path: Importer = import_own) -> Any:
        """Returns what a spec names by its import path or as installed, or None for a built-in model."""
        if "." in spec.name:
            return import_by_path(spec)
        if find(spec.name, self.built_in):
            return None
        installed = self.installed()
        name = choose(spec.name, [*self.built_in, *installed], what="model", place=spec.place)
        return _load(installed[name], spec)

    def installed(self) -> dict[str, EntryPoint]:
        """A built-in model keeps its name, and a name with a dot would be taken for an import path."""
        if self.entry_point_group is None:
            return {}
        return {
            point.name: point
            for point in entry_points(group=self.entry_point_group)
            if point.name.lower() not in self.built_in and "." not in point.name
        }

    def describe(self, command: str) -> list[dict[str, Any]]:
        """Returns a row for each model in the list of models."""
        rows = []
        for name, model in self.built_in.items():
            rows.append({"name": name, "command": command, **_describe_built_in(model), "built_in": True})
        for name, point in self.installed().items():
            rows.append({"name": name, "command": command, **_describe_installed(point), "built_in": False})
        return rows


def _load(point: EntryPoint, spec: Spec) -> Any:
    try:
        return point.load()
    except (Exception, SystemExit) as error:
        raise EvenhandError(
            f"{spec.place}: the installed model cannot be loaded ({type(error).__name__}: {error}). Install"
            " its package again."
        ) from error


def _summary(model: Any) -> str:
    return str(model.__doc__ or "").strip().partition("\n")[0]


def _describe_built_in(model: type[Parameters]) -> dict[str, Any]:
    parameters = []
    for name, field in model.model_fields.items():
        has_default = not field.is_required() and field.default is not None
        default = str(field.default) if has_default else None
        parameters.append({"name": name, "default": default, "meaning": field.description or ""})
    return {"description": _summary(model), "parameters": parameters}


def _describe_installed(point: EntryPoint) -> dict[str, Any]:
    """Only parameters that are numbers or truth values are listed, since text could be a path or a URL."""
    try:
        model = _load(point, Spec.parse(point.name))
    except EvenhandError as error:
        return {"description": str(error), "parameters": []}
    parameters = [
        {"name": name, "default": str(parameter.default), "meaning": "A parameter of the installed model."}
        for name, parameter in parameters_of(model).items()
        if isinstance(parameter.default, int | float)
    ]
    return {"description": _summary(model) or "An installed model.", "parameters": parameters}
