"""From whatever a browser sent to the options of a call. Nothing here becomes a path, a URL or an import."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from evenhand_dashboard.workshop import Field, Form, Values
from evenhand_pipeline.reading.files import Alias
from evenhand_pipeline.specs import guess_type
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.store.uploads import Uploads

MAX_MODELS = 100


def arguments(form: Form, values: Values, uploads: Uploads) -> dict[str, Any]:
    given = {}
    for field in form.fields:
        value = values.get(field.name)
        if value is None or value is False or value in ("", []):
            value = field.usual if field.name == "rows" else None
        if value is not None:
            given[field.name] = _read(field, value, uploads)
    return given


def model_specs(offered: Sequence[Mapping[str, Any]], chosen: Any) -> list[str]:
    """`a|b` tries each value."""
    known, specs = {model["name"]: model for model in offered}, list[str]()
    if not isinstance(chosen, dict) or not all(isinstance(each, dict) for each in chosen.values()):
        raise EvenhandError("Models: choose from the list.")
    for name, parameters in chosen.items():
        model = known[choose(name, known, what="built-in or installed model", place="Models")]
        tried = [
            [_parameter(model, key, each.strip()) for each in str(value).split("|")]
            for key, value in parameters.items()
            if value not in (None, "")
        ]
        if len(specs) + math.prod(map(len, tried)) > MAX_MODELS:
            raise EvenhandError(f"Models: that makes over {MAX_MODELS}. Try fewer values.")
        specs += [f"{model['name']}:{','.join(each)}".rstrip(":") for each in product(*tried)]
    return specs


def in_the_forms_words(form: Form, message: str) -> str:
    """A flag means nothing to someone who filled in a form."""
    labels = {f"--{field.name.replace('_', '-')}": field.label for field in form.fields}
    labels |= {"--model": "Models", "--group": "Groups"}
    return re.sub(r"(?<![\w-])--[a-z-]+", lambda m: f"“{labels[m[0]]}”" if m[0] in labels else m[0], message)


def _parameter(model: Mapping[str, Any], key: str, value: str) -> str:
    place = f"Models, {model['name']}"
    key = choose(key, [each["name"] for each in model["parameters"]], what="parameter", place=place)
    if not model["built_in"] and not isinstance(guess_type(value), int | float):
        raise EvenhandError(f"{place}: give {key} a number, or true or false.")
    if "," in value:
        raise EvenhandError(
            f"{place}: {key} cannot hold a comma. Join a list with +, and values to try with |."
        )
    return f"{key}={value}"


def _read(field: Field, value: Any, uploads: Uploads) -> Any:
    if field.kind in ("files", "columns", "choices") and isinstance(value, list):
        return [_one(field, each, uploads) for each in value]
    return _one(field, value, uploads)


def _one(field: Field, value: Any, uploads: Uploads) -> Any:
    match field.kind:
        case "file" | "files":
            upload = uploads.get(value)
            return Alias(upload.name, uploads.path(upload))
        case "choice" | "choices":
            return choose(str(value), field.choices, what="choice", place=field.label)
        case "tick":
            return value is True
        case "whole" | "number":
            return _number(field, str(value).strip())
        case "lines":
            return [line.strip() for line in str(value).splitlines() if line.strip()]
    return str(value).split() if field.name == "threshold" else str(value)


def _number(field: Field, text: str) -> float:
    try:
        number = int(text) if field.kind == "whole" else float(text)
    except ValueError:
        number = math.nan
    if not 0 <= abs(number) <= (field.most or 2**32):
        most = f", up to {field.most:,}" if field.most else ""
        raise EvenhandError(
            f'{field.label} cannot be "{text}". Give a {"whole " * (field.kind == "whole")}number{most}.'
        )
    return number
