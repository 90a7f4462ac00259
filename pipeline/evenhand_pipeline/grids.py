"""One model as written, spread into a model for each combination of its values."""

import json
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

from evenhand_pipeline.specs import Spec, guess_type
from evenhand_warehouse.errors import TooLargeError

MAX_POINTS = 10_000
BAR = re.compile(r"\|")
BAR_OR_PLUS = re.compile(r"\||(?<![0-9.][eE])\+")  # but not the plus of 1e+3


@dataclass(frozen=True)
class Point:
    """One model of a grid.

    Attributes:
        spec: Its label, and one value for each parameter, as text.
        values: The same parameters as Python's own values.
    """

    spec: Spec
    values: dict[str, Any]

    @property
    def recorded(self) -> dict[str, Any]:
        """Its parameters as a manifest keeps them. What JSON cannot hold goes by its name."""
        recorded = dict(self.values)
        for key, value in self.values.items():
            if not _survives_json(value):
                recorded[key] = self.spec.options[key]
        return recorded


class _Choice(NamedTuple):
    """One value to try for a parameter."""

    text: str
    value: Any


def spread(spec: Spec, objects: Mapping[str, Any], single: Collection[str]) -> list[Point]:
    """Returns a model for each combination of the values to try.

    Args:
        spec: The model, in whose parameters `|` separates the values to try.
        objects: More parameters. A list, a range or an array holds values to try, and a tuple is one value.
        single: The parameters that are never lists, so that `+` separates values to try too.
    """
    grid = {}
    for key, text in spec.options.items():
        separator = BAR_OR_PLUS if key.lower() in single else BAR
        parts = [part.strip() for part in separator.split(text)]
        grid[key] = [_Choice(part, guess_type(part)) for part in parts]
    for key, given in objects.items():
        grid[key] = [_Choice(_as_text(value), value) for value in _values_to_try(given)]

    count = math.prod(len(choices) for choices in grid.values())
    if count > MAX_POINTS:
        raise TooLargeError(
            f"{spec.place} makes {count:,} models, and the limit is {MAX_POINTS:,}. Try fewer values."
        )

    varied = [key for key, choices in grid.items() if len(choices) > 1]
    points = []
    for combination in product(*grid.values()):
        chosen = dict(zip(grid, combination, strict=True))
        texts = {key: choice.text for key, choice in chosen.items()}
        values = {key: choice.value for key, choice in chosen.items()}
        label = spec.label
        if varied or objects:
            label = _label(spec, texts, varied)
        points.append(Point(replace(spec, options=texts, label=label), values))
    return points


def name_of(model: Any) -> str:
    """Returns the name of a function or a class, or that of an object's class."""
    return str(getattr(model, "__name__", type(model).__name__))


def _values_to_try(given: Any) -> list[Any]:
    if hasattr(given, "tolist"):
        given = given.tolist()
    elif isinstance(given, range):
        given = list(given)
    if isinstance(given, list) and given:
        return given
    return [given]


def _label(spec: Spec, texts: dict[str, str], varied: list[str]) -> str:
    """Names a point by all its parameters, or by the user's own label and those that vary."""
    if spec.label == spec.text:
        stem = spec.name
        shown = list(texts)
    else:
        stem = spec.label
        shown = varied
    if not shown:
        return spec.label
    parameters = ",".join(f"{key}={texts[key]}" for key in shown)
    return f"{stem}:{parameters}"


def _survives_json(value: Any) -> bool:
    try:
        return bool(json.loads(json.dumps(value, allow_nan=False)) == value)
    except (TypeError, ValueError):
        return False


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "+".join(_as_text(member) for member in value)
    if hasattr(value, "fit") or callable(value):
        return name_of(value)
    return str(value)
