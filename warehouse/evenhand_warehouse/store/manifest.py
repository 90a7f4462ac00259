"""What a run holds and how it was made, kept as manifest.json beside its Parquet files."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from evenhand_warehouse.messages import Message
from evenhand_warehouse.store.plain_notes import from_plain_text

FORMAT_VERSION = 2
MANIFEST_FILE = "manifest.json"


@dataclass(frozen=True)
class Attribute:
    """Something known of the subjects, by which they can be grouped.

    Attributes:
        name: As its users know it.
        column: Its column in the table `subjects`. It is generated, since users have columns called "Rank".
        numeric: Whether its values are numbers, and not text.
        distinct: How many values it has.
        missing: How many subjects have none.
        derived: Whether the build worked it out, and did not read it.
        values: Its values, where they are few, which spares a pass over the rows.
        categorical: Whether its table declared it so. From format 2.
        order: Its categories as declared, with any that no row has. From format 2.
    """

    name: str
    column: str
    numeric: bool
    distinct: int
    missing: int
    derived: bool
    values: tuple[Any, ...] | None = None
    categorical: bool = False
    order: tuple[Any, ...] | None = None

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
    """One of the things whose outcomes a run holds."""

    label: str
    file: str  # the name of its table
    method: str  # a built-in's name, an import path, or "imported"
    parameters: dict[str, Any]
    facts: dict[str, Any]


@dataclass(frozen=True)
class Input:
    """A file or table that a run was built from."""

    role: str
    name: str
    sha256: str
    rows: int


@dataclass(frozen=True)
class Part:
    """One Parquet file of a stored table."""

    file: str  # its name in the run's folder
    rows: int
    size: int  # in bytes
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
    """Everything about a run but its rows.

    Attributes:
        kind: The name of its kind of audit.
        subjects: How many there are.
        attributes: What is known of them.
        models: What gave them outcomes.
        sensitive: The names of the attributes that the builder marked as sensitive.
        facts: Whatever else its kind records.
        provenance: How it was made.
        tables: The parts of each stored table, in the order of their rows.
        libraries: The version of each library that made it.
        format: The stored format that it was written in.
        orders: The declared order of a column of another table, such as "items.f3". From format 2.
    """

    kind: str
    subjects: int
    attributes: list[Attribute]
    models: list[Model]
    sensitive: list[str]
    facts: dict[str, Any]
    provenance: Provenance
    tables: dict[str, list[Part]]
    libraries: dict[str, str]
    format: int = FORMAT_VERSION
    orders: dict[str, list[Any]] = field(default_factory=dict)

    @property
    def usual_model(self) -> Model:
        """The one that an audit opens on: any that its facts mark as `usual`, or else the last."""
        return next((model for model in self.models if model.facts.get("usual")), self.models[-1])

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False, allow_nan=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Reads a manifest of this format or any earlier one."""
        stored = json.loads(text)
        stored["provenance"] = _read_provenance(stored["provenance"])
        stored["attributes"] = [Attribute.from_stored(entry) for entry in stored["attributes"]]
        stored["models"] = [Model(**entry) for entry in stored["models"]]
        if "files" in stored:
            stored["tables"] = _tables_of_one_part(stored.pop("files"))
        else:
            stored["tables"] = {name: _read_parts(parts) for name, parts in stored["tables"].items()}
        return cls(**stored)


def _read_provenance(stored: dict[str, Any]) -> Provenance:
    fields = dict(stored)
    fields["inputs"] = [Input(**entry) for entry in stored["inputs"]]
    fields["notes"] = [_read_note(entry) for entry in stored["notes"]]
    return Provenance(**fields)


def _read_note(stored: str | dict[str, Any]) -> Message:
    if isinstance(stored, str):
        return from_plain_text(stored)
    return Message(**stored)


def _read_parts(stored: list[dict[str, Any]]) -> list[Part]:
    return [Part(**entry) for entry in stored]


def _tables_of_one_part(files: dict[str, dict[str, Any]]) -> dict[str, list[Part]]:
    """Reads the `files` of a run that keeps each table in one file of its name, as format 1 does."""
    return {name: [Part(file=f"{name}.parquet", **entry)] for name, entry in files.items()}
