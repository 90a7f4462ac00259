"""The types of options' values: how each is read, and how it is written on each surface.

An option that is a plain `int`, `float`, `bool` or `Literal` needs none of these.
"""

import csv
import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, ValidationInfo

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option

T = TypeVar("T")

WITH_A_REMARK = r"[^,()]+\s\([^()]*\)[^,]*"

# The boxes that a form can have.
Control = Literal[
    "file",
    "files",
    "column",
    "columns",
    "value",
    "choice",
    "choices",
    "tick",
    "whole",
    "number",
    "text",
    "words",
    "lines",
]


@dataclass(frozen=True)
class Shape:
    """What the surfaces need to know of a type.

    Attributes:
        metavar: What stands for the value in `--help`.
        python: The type as Python's signatures show it.
        control: Its box in a form.
        repeatable: Whether its flag, or its parameter in a link, may be given several times.
        commas: Whether several values are written as one word, joined by commas.
    """

    metavar: str
    python: Any
    control: Control
    repeatable: bool = False
    commas: bool = False

    @property
    def is_file(self) -> bool:
        return self.control in ("file", "files")


SWITCH = Shape("", bool, "tick")
WHOLE_NUMBER = Shape("N", int, "whole")
NUMBER = Shape("X", float, "number")
TEXT = Shape("TEXT", str, "text")
ONE_OR_MORE_TEXTS = str | Iterable[str]


def several(value: Any) -> tuple[Any, ...]:
    """Returns one value, or the members of a list, as a tuple. A dictionary is one value."""
    if value is None:
        return ()
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        return (value,)
    return tuple(value)


def _members(value: Any) -> tuple[Any, ...]:
    """Like `several`, where a value cannot be a dictionary. One stands for its keys, as a codebook does."""
    if isinstance(value, Mapping):
        return tuple(value)
    return several(value)


def split_at_commas(text: str, whole_names: Collection[str] = ()) -> list[str]:
    """Splits "a,b". A comma stays within quotation marks, a remark in brackets, and any of `whole_names`."""
    if text not in whole_names and re.search(r'(^|,)"[^"]*"(,|$)', text):
        return [name.strip() for name in next(csv.reader([text]))]
    patterns = [rf"\s*{re.escape(name)}(?=,|$)" for name in whole_names if "," in name]
    parts = re.findall("|".join([*patterns, WITH_A_REMARK, "[^,]+"]), text)
    return [part.strip() for part in parts if part.strip()]


def _as_texts(value: Any) -> tuple[str, ...]:
    return tuple(str(member) for member in _members(value))


def _as_filled_texts(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and not value:
        return ()
    return _as_texts(value)


def _as_names(value: Any, info: ValidationInfo) -> tuple[str, ...]:
    attributes = (info.context or {}).get("attributes")
    if isinstance(value, str):
        return tuple(split_at_commas(value, attributes or ()))
    if attributes is None:  # the file is not read yet, so a list's member may be a name with a comma
        return _as_texts(value)
    names = []
    for member in _as_texts(value):
        names += [member] if member in attributes else split_at_commas(member, attributes)
    return tuple(names)


def _as_numbers(value: Any) -> tuple[Any, ...]:
    if isinstance(value, str):
        return tuple(split_at_commas(value.replace("\n", ",")))
    return _members(value)


def _as_column_names(value: Any, info: ValidationInfo) -> tuple[str, ...]:
    """It is easy to give a column itself in place of its name."""
    if value is False:
        return ()
    names = _members(value)
    are_names = all(isinstance(name, str) for name in names)
    if are_names and hasattr(value, "dtype"):  # an array of names, unless it repeats as data does
        are_names = len(set(names)) == len(names)
    if not are_names:
        raise EvenhandError(
            f"{option(str(info.field_name))}: give the name of a column, not a {type(value).__name__}."
        )
    return tuple(str(name) for name in names)


def _as_one_value(value: Any, info: ValidationInfo) -> str | None:
    given = _as_texts(value)
    if len(given) > 1:
        raise EvenhandError(f"{option(str(info.field_name))} is given {len(given)} values, and takes one.")
    return given[0] if given else None


def _as_column_name(value: Any, info: ValidationInfo) -> str | None:
    return _as_one_value(_as_column_names(value, info), info)


def rules_from(value: Any, joiner: str) -> tuple[str, ...]:
    """Returns rules as text, so that `{"age": [25, 45]}` is `age=25,45`."""
    if not isinstance(value, Mapping):
        return _as_texts(value)
    return tuple(f"{name}={joiner.join(_as_texts(rule))}" for name, rule in value.items())


def _as_rules_of_numbers(value: Any) -> tuple[str, ...]:
    return rules_from(value, ",")


def _as_rules_of_values(value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        value = {name: _with_missing_named(values) for name, values in value.items()}
    return rules_from(value, "+")


def _with_missing_named(values: Any) -> list[Any]:
    """Spells None as rules do, or it would be taken for the text "None", which may be a value too."""
    if values is None:
        return ["(missing)"]
    return ["(missing)" if value is None else value for value in several(values)]


def _as_group(value: Any) -> str | None:
    return ",".join(_as_rules_of_values(value)) or None


def _as_named_tables(value: Any) -> tuple[tuple[str | None, Any], ...]:
    if isinstance(value, Mapping) and all(map(_is_a_table, value.values())):
        return tuple((str(name), table) for name, table in value.items())
    if isinstance(value, list | tuple) and not _are_records(value):
        return tuple((None, table) for table in value)
    return ((None, value),)


def _is_a_table(value: Any) -> bool:
    """A dictionary of these is several tables, and a dictionary of anything else is one table's columns."""
    if isinstance(value, list):
        return _are_records(value)
    return isinstance(value, str | os.PathLike) or hasattr(type(value), "columns")


def _are_records(rows: list[Any] | tuple[Any, ...]) -> bool:
    """Whether a list is the rows of one table. One dictionary alone is a table, such as networkx's scores."""
    if len(rows) < 2 or not isinstance(rows[0], Mapping):
        return False
    return all(isinstance(cell, str) or not isinstance(cell, Iterable) for cell in rows[0].values())


def _as_models(value: Any) -> tuple[Any, ...]:
    if hasattr(value, "fit"):  # a pipeline can be iterated over, and is one model all the same
        return (value,)
    if not isinstance(value, Mapping) or "name" in value:
        return several(value)
    labelled = []
    for label, model in value.items():
        parameters = model if isinstance(model, Mapping) else {"name": model}
        labelled.append({**parameters, "label": label})
    return tuple(labelled)


def _require_distinct(values: tuple[Any, ...], info: ValidationInfo) -> tuple[Any, ...]:
    if len(set(values)) < len(values):
        raise EvenhandError(f"{option(str(info.field_name), ','.join(map(str, values)))}: give each once.")
    return values


Distinct = AfterValidator(_require_distinct)

# Texts that may hold commas, so that several are given by repeating the flag.
Texts = Annotated[
    tuple[str, ...],
    BeforeValidator(_as_filled_texts),
    Shape("TEXT", ONE_OR_MORE_TEXTS, "lines", repeatable=True),
]
# Attributes or columns, as "a,b" or a list.
Names = Annotated[
    tuple[str, ...],
    BeforeValidator(_as_names),
    Shape("A,B", ONE_OR_MORE_TEXTS, "columns", repeatable=True, commas=True),
]
Numbers = Annotated[
    tuple[T, ...],
    BeforeValidator(_as_numbers),
    Shape("X,Y", float | str | Iterable[float], "text", repeatable=True, commas=True),
]
Column = Annotated[str | None, BeforeValidator(_as_column_name), Shape("COL", str, "column")]
Columns = Annotated[
    tuple[str, ...],
    BeforeValidator(_as_column_names),
    Shape("COL", ONE_OR_MORE_TEXTS, "columns", repeatable=True),
]
# One value of a column. Its flag can be repeated only so that a second value is refused, and not lost.
Value = Annotated[str | None, BeforeValidator(_as_one_value), Shape("VALUE", Any, "value", repeatable=True)]
Values = Annotated[tuple[str, ...], BeforeValidator(_as_texts), Shape("VALUE", Any, "lines", repeatable=True)]

_RULES = Shape("RULE", ONE_OR_MORE_TEXTS | Mapping[str, Any], "lines", repeatable=True)
# Such as age=25,45 and race=Asian+Other.
RulesOfNumbers = Annotated[tuple[str, ...], BeforeValidator(_as_rules_of_numbers), _RULES]
RulesOfValues = Annotated[tuple[str, ...], BeforeValidator(_as_rules_of_values), _RULES]
GroupName = Annotated[str | None, BeforeValidator(_as_group), Shape("A=X,B=Y", _RULES.python, "text")]

FilePath = Annotated[str | os.PathLike[str] | None, Shape("FILE", str | os.PathLike[str], "file")]
# A path, or whatever else the reader takes.
Table = Annotated[Any, Shape("FILE", Any, "file")]
# One table, a list of them, or a dictionary of them by name. Each comes out with its name, if it has one.
Tables = Annotated[
    tuple[tuple[str | None, Any], ...],
    BeforeValidator(_as_named_tables),
    Shape("FILE", Any, "files", repeatable=True),
]
# One model, a list of them, or a dictionary of them by label. A dictionary with a `name` is one model.
Models = Annotated[tuple[Any, ...], BeforeValidator(_as_models), Shape("SPEC", Any, "lines", repeatable=True)]
