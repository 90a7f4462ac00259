"""From what a browser sent to the options of a request. Nothing here becomes a path, a URL or an import."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from evenhand_dashboard.workshop import Field, Form, Values
from evenhand_pipeline.reading.files import Alias
from evenhand_pipeline.specs import guess_type
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.store.uploads import Uploads

MAX_MODELS = 100
MAX_NUMBER = 2**32


def arguments(form: Form, values: Values, uploads: Uploads) -> dict[str, Any]:
    """Returns the options that a form's boxes give. Their values are checked by the request, as any are."""
    boxes = {declared.name: declared.option.box for declared in form.options}
    given = {}
    for field in form.fields:
        value, box = values.get(field.name), boxes[field.name]
        if value is not None and value is not False and value not in ("", []):
            given[field.name] = _read(field, value, uploads)
        elif box and box.default is not None:
            given[field.name] = box.default
    return given


def refuse_large_numbers(form: Form, request: Request) -> None:
    """Holds a form to lower limits than the command line has, since others share its server."""
    for field in form.fields:
        value, most = getattr(request, field.name), field.most or MAX_NUMBER
        if isinstance(value, int | float) and abs(value) > most:
            raise EvenhandError(f"{option(field.name, value)}: a form takes a number up to {most:,}.")


def model_specs(offered: Sequence[Mapping[str, Any]], chosen: Any) -> list[str]:
    """Returns the chosen models as the command line writes them. `a|b` makes one for each value."""
    if not isinstance(chosen, dict) or not all(isinstance(each, dict) for each in chosen.values()):
        raise EvenhandError(f"{option('models')}: choose from the list.")
    known = {model["name"]: model for model in offered}
    specs: list[str] = []
    for name, parameters in chosen.items():
        model = known[choose(name, known, what="built-in or installed model", place=option("models"))]
        alternatives = []
        for key, typed in parameters.items():
            if typed not in (None, ""):
                alternatives.append(
                    [_parameter(model, key, value.strip()) for value in str(typed).split("|")]
                )
        if len(specs) + math.prod(map(len, alternatives)) > MAX_MODELS:
            raise EvenhandError(f"{option('models')}: that makes over {MAX_MODELS}. Try fewer values.")
        specs += [f"{model['name']}:{','.join(pairs)}".rstrip(":") for pairs in product(*alternatives)]
    return specs


def _parameter(model: Mapping[str, Any], key: str, value: str) -> str:
    place = f"{option('models')}, {model['name']}"
    key = choose(key, [each["name"] for each in model["parameters"]], what="parameter", place=place)
    if not model["built_in"] and not isinstance(guess_type(value), int | float):
        raise EvenhandError(f"{place}: give {key} a number, or true or false.")
    if "," in value:
        raise EvenhandError(
            f"{place}: {key} cannot hold a comma. Join a list with +, and values to try with |."
        )
    return f"{key}={value}"


def _read(field: Field, value: Any, uploads: Uploads) -> Any:
    if field.kind in ("lines", "words") and isinstance(value, list):
        return [str(each) for each in value]
    if field.kind in ("files", "columns", "choices") and isinstance(value, list):
        return [_read_one(field, each, uploads) for each in value]
    return _read_one(field, value, uploads)


def _read_one(field: Field, value: Any, uploads: Uploads) -> Any:
    match field.kind:
        case "file" | "files":
            upload = uploads.get(value)
            return Alias(upload.name, uploads.path(upload))
        case "choice" | "choices":
            return choose(str(value), field.choices, what="choice", place=option(field.name))
        case "tick":
            return value is True
        case "lines":
            return [line.strip() for line in str(value).splitlines() if line.strip()]
        case "words":
            return str(value).split()
    return str(value)
