"""Models as users write them, `name[:key=value,…]`, and the parameters that built-in ones take."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from evenhand_warehouse.errors import EvenhandError, choose, find
from evenhand_warehouse.messages import mentions, option

CONSTANTS = {"true": True, "false": False, "none": None}


def _split_at_plus(text: str) -> list[str]:
    return [name.strip() for name in text.split("+")]


# A parameter that is written like a+b.
Names = Annotated[tuple[str, ...], BeforeValidator(_split_at_plus)]


@dataclass(frozen=True)
class Spec:
    """A name and its parameters, as a user wrote them.

    Attributes:
        text: All that was written.
        name: What comes before the colon.
        label: What it is called in results: its `label` parameter, or else the whole text.
        options: Its other parameters, still as text.
        mention: The option that it was given to, as `messages.option` writes it.
    """

    text: str
    name: str
    label: str
    options: dict[str, str]
    mention: str

    @classmethod
    def parse(cls, text: str, mention: str = option("models")) -> Self:
        """Reads `name[:key=value,…]`. Errors name the option that `mention` stands for."""
        place = _place(mention, text)
        name, _, pairs = text.partition(":")
        if name.endswith(".py"):
            raise EvenhandError(f"{place}: name it by its import path, like {Path(name).stem}.name.")
        options = _parse_pairs(pairs, place)
        label = text
        if label_key := find("label", options):
            label = options.pop(label_key)
        return cls(text=text, name=name.strip(), label=label, options=options, mention=mention)

    @property
    def place(self) -> str:
        """How an error about it begins: the option, with the text as its value."""
        return _place(self.mention, self.text)


def _place(mention: str, text: str) -> str:
    if options := mentions(mention):
        return option(options[0].name, text)
    return f'{mention} "{text}"'


def _parse_pairs(text: str, place: str) -> dict[str, str]:
    options: dict[str, str] = {}
    for pair in text.split(","):
        if not pair.strip():
            continue
        key, _, value = (part.strip() for part in pair.partition("="))
        if not key or not value:
            raise EvenhandError(
                f'{place}: "{pair}" is not key=value. Write it like name:key=0.9, and join a list with +.'
                " Your own model is module.name."
            )
        if find(key, options):
            raise EvenhandError(f"{place}: {key} is given twice. Keep one.")
        options[key] = value
    return options


class Parameters(BaseModel):
    """A built-in model. Its fields are its parameters, and its docstring is its help."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def from_spec(cls, spec: Spec) -> Self:
        """Checks and converts a spec's parameters, whose names may be in any letter case."""
        known = [*cls.model_fields, "label"]
        options = {}
        for key, value in spec.options.items():
            options[choose(key, known, what="parameter", place=spec.place)] = value
        try:
            return cls.model_validate(options)
        except ValidationError as error:
            raise cls._refusal(error.errors()[0], spec.place) from error

    @classmethod
    def _refusal(cls, fault: Mapping[str, Any], place: str) -> EvenhandError:
        """Words one of pydantic's faults."""
        if fault["type"] == "missing":
            name = str(fault["loc"][0])
            return EvenhandError(f"{place} needs {name}=, {cls.model_fields[name].description}.")
        if fault["type"] == "value_error":  # from a validator of the model's own
            remedy = str(fault["ctx"]["error"])
        else:
            remedy = fault["msg"].replace("Input should", "It should")
        if not fault["loc"]:
            return EvenhandError(f"{place}: {remedy}.")
        return EvenhandError(f"{place}: {fault['loc'][0]} cannot be {fault['input']}. {remedy}.")


def guess_type(text: str) -> Any:
    """Reads a parameter of the user's own model: a number, a truth value, a list joined by +, or text."""
    for number_type in (int, float):
        try:
            return number_type(text)
        except ValueError:
            continue
    if "+" in text:
        return [guess_type(part) for part in text.split("+")]
    return CONSTANTS.get(text.lower(), text)
