"""Models as users write them, `name[:key=value,…]`, and the parameters that built-in ones take."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from evenhand_warehouse.errors import EvenhandError, choose, find
from evenhand_warehouse.messages import option

Names = Annotated[tuple[str, ...], BeforeValidator(lambda text: [name.strip() for name in text.split("+")])]


@dataclass(frozen=True)
class Spec:
    text: str
    name: str
    label: str
    options: dict[str, str]
    flag: str

    @classmethod
    def parse(cls, text: str, flag: str = option("models")) -> Self:
        name, _, rest = text.partition(":")
        if name.endswith(".py"):
            raise EvenhandError(f'{flag} "{text}": name it by its import path, like {Path(name).stem}.name.')
        options: dict[str, str] = {}
        for pair in filter(str.strip, rest.split(",")):
            key, _, value = (part.strip() for part in pair.partition("="))
            if not key or not value:
                raise EvenhandError(
                    f'{flag} "{text}": "{pair}" is not key=value. Write it like name:key=0.9, and'
                    " join a list with +. Your own model is module.name."
                )
            if find(key, options):
                raise EvenhandError(f'{flag} "{text}": {key} is given twice. Keep one.')
            options[key] = value
        return cls(text, name.strip(), options.pop(find("label", options) or "label", text), options, flag)

    @property
    def place(self) -> str:
        return f'{self.flag} "{self.text}"'


class Parameters(BaseModel):
    """A built-in model. Its fields are its parameters, and its docstring is its help."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def from_spec(cls, spec: Spec) -> Self:
        known = [*cls.model_fields, "label"]
        options = {
            choose(key, known, what="parameter", place=spec.place): v for key, v in spec.options.items()
        }
        try:
            return cls.model_validate(options)
        except ValidationError as error:
            fault = error.errors()[0]
            if fault["type"] == "missing":
                name = str(fault["loc"][0])
                raise EvenhandError(
                    f"{spec.place} needs {name}=, {cls.model_fields[name].description}."
                ) from error
            what = f"{fault['loc'][0]} cannot be {fault['input']}. " if fault["loc"] else ""
            remedy = fault["msg"].removeprefix("Value error, ").replace("Input should", "It should")
            raise EvenhandError(f"{spec.place}: {what}{remedy}.") from error


def guess_type(text: str) -> Any:
    """A parameter for the user's own model: a number, a truth value, a list joined by +, or text."""
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            continue
    if "+" in text:
        return [guess_type(part) for part in text.split("+")]
    return {"true": True, "false": False, "none": None}.get(text.lower(), text)
