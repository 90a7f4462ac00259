"""A set of options, checked in one way whichever surface they came from."""

import difflib
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Declared


class Request(BaseModel):
    """The base of every set of options. A field annotated with an `Option` is one that users can set."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        arbitrary_types_allowed=True,
        defer_build=True,  # so that --help pays for no validator
    )

    @classmethod
    def options(cls) -> dict[str, Declared]:
        """Returns its options by name, in the order of their fields."""
        return _options_of(cls)

    @classmethod
    def of(cls, given: Mapping[str, Any], *, attributes: Collection[str] | None = None) -> Self:
        """Checks and converts options as a user gave them.

        Args:
            given: Values by the option's name: text as it was typed, or Python's own. None is no value.
            attributes: The run's attributes, if they are known, so that a name with a comma stays whole.

        Raises:
            EvenhandError: For an unknown option or a bad value.
        """
        options = cls.options()
        refuse_unknown(given, options)
        values = {name: _prepared(options[name], value) for name, value in given.items() if value is not None}
        try:
            return cls.model_validate(values, context={"attributes": attributes})
        except ValidationError as error:
            fault = error.errors()[0]
            declared = options[str(fault["loc"][0])]
            if fault["type"] == "missing":
                raise EvenhandError(f"{option(declared.name)} is needed. {declared.option.help}") from None
            raise _refusal(declared, fault["input"]) from None

    @classmethod
    def picked_from(cls, given: Mapping[str, Any], *, attributes: Collection[str] | None = None) -> Self:
        """Like `of`, where what is given also holds the options of other requests."""
        own = {name: value for name, value in given.items() if name in cls.options()}
        return cls.of(own, attributes=attributes)

    def given(self) -> dict[str, Any]:
        """Returns the options that were set, as against left at their defaults."""
        return {name: getattr(self, name) for name in self.options() if name in self.model_fields_set}

    def but(self, **changes: Any) -> Self:
        """Returns a copy with some fields changed. They are the program's own values, and are not checked."""
        unknown = changes.keys() - type(self).model_fields.keys()
        if unknown:
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)}")
        return self.model_copy(update=changes)


@cache
def _options_of(request: type[Request]) -> dict[str, Declared]:
    options = {}
    for name, field in request.model_fields.items():
        if declared := Declared.of(name, field):
            options[name] = declared
    return options


def refuse_unknown(names: Iterable[object], known: Collection[str]) -> None:
    """Refuses a name that is no option's, and says which was probably meant."""
    for name in names:
        if name in known:
            continue
        close = difflib.get_close_matches(str(name).lower(), known, n=1)
        hint = f" Did you mean {option(close[0])}?" if close else ""
        choices = ", ".join(option(each) for each in known)
        raise EvenhandError(f'there is no option "{name}".{hint} Choose from: {choices}.')


def _prepared(declared: Declared, value: Any) -> Any:
    """Does what pydantic would not: takes numpy's scalars and choices in any case, but no True for 1."""
    if getattr(value, "shape", None) == ():
        value = value.item()
    if declared.value_type is bool and isinstance(value, str) and not value:
        return False
    if declared.choices:
        return choose(str(value), declared.choices, what="choice", place=option(declared.name))
    if isinstance(value, bool) and declared.shape.python in (int, float):
        raise _refusal(declared, value)
    return value


def _refusal(declared: Declared, value: Any) -> EvenhandError:
    if not isinstance(value, str | int | float):
        return EvenhandError(
            f"{option(declared.name)}: give {_wanted(declared)}, not a {type(value).__name__}."
        )
    return EvenhandError(f"{option(declared.name, value)}: give {_wanted(declared)}.")


def _wanted(declared: Declared) -> str:
    """What an option takes, as in "a whole number, 1 or more"."""
    if declared.value_type is bool:
        return "true or false"
    if declared.shape.is_file:
        return "a file's path"
    if declared.value_type is int:
        return f"a whole number{_range(declared.limits)}"
    if declared.value_type is float:
        return f"a number{_range(declared.limits)}"
    return "text"


def _range(limits: Mapping[str, float]) -> str:
    if limits.keys() == {"ge", "le"}:
        return f" from {limits['ge']:,} to {limits['le']:,}"
    if limits.keys() == {"ge"}:
        return f", {limits['ge']:,} or more"
    words = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
    bounds = [f" {words[name]} {limit:,}" for name, limit in limits.items()]
    return " and".join(bounds)
