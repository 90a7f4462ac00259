"""What a run holds and how it was made, kept as manifest.json beside its Parquet files."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from evenhand_warehouse.messages import Message
from evenhand_warehouse.store.plain_notes import from_plain_text

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Attribute:
    name: str
    column: str  # generated, since users have columns called "Rank"
    numeric: bool
    distinct: int
    missing: int
    derived: bool
    values: tuple[Any, ...] | None = None  # where they are few, which spares a pass over the rows
    categorical: bool = False  # its table declared it so; from format 2
    order: tuple[Any, ...] | None = None  # as declared, with any categories that no row has; from format 2

    @property
    def is_amount(self) -> bool:
        """Whether its numbers measure something, as an age does and a department's number does not."""
        return self.numeric and not self.categorical

    @classmethod
    def from_stored(cls, entry: dict[str, Any]) -> Self:
        fields = dict(entry)
        for name in ("values", "order"):
            if fields.get(name) is not None:
                fields[name] = tuple(fields[name])
        return cls(**fields)


@dataclass(frozen=True)
class Model:
    label: str
    file: str
    method: str  # a built-in's name, an import path, or "imported"
    parameters: dict[str, Any]
    facts: dict[str, Any]


@dataclass(frozen=True)
class Input:
    role: str
    name: str
    sha256: str
    rows: int


@dataclass(frozen=True)
class StoredFile:
    rows: int
    size: int
    sha256: str


@dataclass(frozen=True)
class Provenance:
    """How a run was made."""

    inputs: list[Input]
    options: dict[str, Any]
    notes: list[Message]
    origin: str = ""  # a line of credit, or the word that the data is generated
    command: list[str] = field(default_factory=list)  # the words that make it again


@dataclass(frozen=True)
class Manifest:
    kind: str
    subjects: int
    attributes: list[Attribute]
    models: list[Model]
    sensitive: list[str]
    facts: dict[str, Any]
    provenance: Provenance
    files: dict[str, StoredFile]
    libraries: dict[str, str]
    format: int = field(default=FORMAT_VERSION)
    # The declared order of a column of another table, such as "items.f3"; from format 2.
    orders: dict[str, list[Any]] = field(default_factory=dict)

    @property
    def is_experiment(self) -> bool:
        return "experiment" in self.facts

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False, allow_nan=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        provenance = stored["provenance"]
        provenance["inputs"] = [Input(**entry) for entry in provenance["inputs"]]
        provenance["notes"] = [_note(entry) for entry in provenance["notes"]]
        stored["provenance"] = Provenance(**provenance)
        stored["attributes"] = [Attribute.from_stored(entry) for entry in stored["attributes"]]
        stored["models"] = [Model(**entry) for entry in stored["models"]]
        stored["files"] = {name: StoredFile(**entry) for name, entry in stored["files"].items()}
        return cls(**stored)


def _note(stored: str | dict[str, Any]) -> Message:
    return from_plain_text(stored) if isinstance(stored, str) else Message(**stored)
