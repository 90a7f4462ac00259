"""One model as written, spread into a model for each combination of its values."""

import json
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from evenhand_pipeline.specs import Spec, guess_type
from evenhand_warehouse.errors import TooLargeError

MAX_POINTS = 10_000
PLUS = r"(?<![0-9.][eE])\+"  # not that of 1e+3


@dataclass(frozen=True)
class Point:
    spec: Spec
    values: dict[str, Any]  # the spec's options as Python's own values

    @property
    def recorded(self) -> dict[str, Any]:
        """As a manifest keeps them: what JSON cannot hold goes by its name."""
        return {key: v if _is_json(v) else self.spec.options[key] for key, v in self.values.items()}


def spread(spec: Spec, objects: Mapping[str, Any], single: Collection[str]) -> list[Point]:
    """In text, `|` separates values to try, and so does `+` for the `single` parameters, which are no lists.

    Among `objects`, a list, a range or an array holds values to try, and a tuple is one value.
    """
    tried = {
        key: [
            (part.strip(), guess_type(part.strip()))
            for part in re.split(rf"\||{PLUS}" if key.lower() in single else r"\|", text)
        ]
        for key, text in spec.options.items()
    }
    for key, value in objects.items():
        values = (
            value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, range) else value
        )
        tried[key] = [
            (_as_text(each), each) for each in (values if isinstance(values, list) and values else [values])
        ]
    if (count := math.prod(map(len, tried.values()))) > MAX_POINTS:
        raise TooLargeError(
            f"{spec.place} makes {count:,} models, and the limit is {MAX_POINTS:,}. Try fewer values."
        )
    varied = [key for key, values in tried.items() if len(values) > 1]
    stem, shown = (spec.name, list(tried)) if spec.label == spec.text else (spec.label, varied)
    points = []
    for combination in product(*tried.values()):
        options, values = (
            {key: pair[side] for key, pair in zip(tried, combination, strict=True)} for side in (0, 1)
        )
        written = ",".join(f"{key}={options[key]}" for key in shown)
        label = f"{stem}:{written}" if written and (varied or objects) else spec.label
        points.append(Point(replace(spec, options=options, label=label), values))
    return points


def _is_json(value: Any) -> bool:
    try:
        return bool(json.loads(json.dumps(value, allow_nan=False)) == value)
    except (TypeError, ValueError):
        return False


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "+".join(map(_as_text, value))
    return name_of(value) if hasattr(value, "fit") or callable(value) else str(value)


def name_of(model: Any) -> str:
    return str(getattr(model, "__name__", type(model).__name__))
