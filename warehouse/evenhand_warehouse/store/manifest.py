"""What a run holds and how it was made, kept as manifest.json beside its Parquet files."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Attribute:
    name: str
    column: str  # generated, since users have columns called "Rank"
    numeric: bool
    distinct: int
    missing: int
    derived: bool
    values: tuple[Any, ...] | None = None  # where they are few, which spares a pass over the rows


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
    notes: list[str]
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
        stored["provenance"] = Provenance(**provenance)
        stored["attributes"] = [
            Attribute(**entry | {"values": entry["values"] and tuple(entry["values"])})
            for entry in stored["attributes"]
        ]
        stored["models"] = [Model(**entry) for entry in stored["models"]]
        stored["files"] = {name: StoredFile(**entry) for name, entry in stored["files"].items()}
        return cls(**stored)
