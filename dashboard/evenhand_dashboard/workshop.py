"""What the dashboard needs to start a run. `evenhand` supplies it, so that no page imports a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.requests.shapes import Control
from evenhand_warehouse.store.uploads import Upload

Values = Mapping[str, Any]  # by field; "models" has each model's parameters by its name


def listed(value: Any) -> list[Any]:
    """A field's value, whether its box takes one or several."""
    return value if isinstance(value, list) else [value] if value else []


@dataclass(frozen=True)
class Field:
    name: str  # as the Python API has it
    label: str
    kind: Control
    help: str = ""
    of: tuple[str, ...] = ()  # the files whose columns it offers, or the columns whose values
    choices: tuple[str, ...] = ()
    usual: str = ""  # what an empty box stands for
    most: int | None = None
    rare: bool = False  # folded away at first


@dataclass(frozen=True)
class Form:
    name: str
    title: str
    purpose: str
    fields: tuple[Field, ...]
    options: tuple[Declared, ...]  # all that its request has, with a box or without
    kind: str = ""  # of the audit that it builds
    about_models: str = ""  # empty if it takes none

    @property
    def generates(self) -> bool:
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
        """Each has a name, a description and parameters."""

    def sample(self, upload: Upload, role: str = "data", sheet: str | None = None) -> Sample:
        """An archive or a workbook may have a part that is named for the `role`."""

    def recognise(self, form: Form, values: Values) -> dict[str, str]:
        """The column that each field would get by its usual name."""

    def check(self, form: Form, name: str, values: Values) -> None:
        """Refuses what could not run."""
