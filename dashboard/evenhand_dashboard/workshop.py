"""What the dashboard needs to start a run. `evenhand` supplies it, so that no page imports a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.requests.shapes import Control
from evenhand_warehouse.store.uploads import Upload

Values = Mapping[str, Any]  # by field; "models" has each model's parameters by its name


def listed(value: Any) -> list[Any]:
    """Returns a field's value as a list, whether its box takes one value or several."""
    if isinstance(value, list):
        return value
    if not value:
        return []
    return [value]


@dataclass(frozen=True)
class Field:
    """One box of a form."""

    name: str  # as the Python API has it
    label: str
    kind: Control
    help: str = ""
    of: tuple[str, ...] = ()  # the files whose columns it offers, or the columns whose values
    choices: tuple[str, ...] = ()
    usual: str = ""  # what an empty box stands for
    most: int | None = None  # the largest number that it takes
    rare: bool = False  # folded away at first


@dataclass(frozen=True)
class Form:
    """What a builder or a generator asks for."""

    name: str
    title: str
    purpose: str
    fields: tuple[Field, ...]
    options: tuple[Declared, ...]  # all that its request has, with a box or without
    kind: str = ""  # of the audit that it builds
    about_models: str = ""  # empty if it takes none

    @property
    def generates(self) -> bool:
        """Whether it makes data, and not an audit."""
        return not self.kind


@dataclass(frozen=True)
class Sample:
    """The start of an upload, as the reader sees it."""

    names: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    size: int = 0
    values: Sequence[Sequence[str]] = ()  # each column's distinct values, where they are few
    notes: Sequence[str] = ()
    blanks: Sequence[int] = ()  # each column's empty cells
    fault: str | None = None


class Workshop(Protocol):
    @property
    def forms(self) -> Mapping[str, Form]: ...

    def models(self, form: Form) -> Sequence[Mapping[str, Any]]:
        """Returns the models that a form offers, each with a name, a description and parameters."""

    def sample(self, upload: Upload, role: str = ..., sheet: str | None = None) -> Sample:
        """Returns the start of an upload.

        Args:
            upload: The file.
            role: The field that it is chosen for. An archive or a workbook may have a part of that name.
            sheet: The sheet to read, of a workbook.
        """

    def recognise(self, form: Form, values: Values) -> dict[str, str]:
        """Returns the column that each field would get by its usual name."""

    def check(self, form: Form, name: str, values: Values) -> None:
        """Refuses what could not run."""
