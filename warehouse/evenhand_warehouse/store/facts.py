"""What a kind of audit keeps in a manifest, as a dataclass."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self


@dataclass(frozen=True, kw_only=True)
class StoredFacts:
    """The names of the fields are those in stored manifests. A new field needs a default, for old runs."""

    @classmethod
    def _from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(**{field.name: stored[field.name] for field in fields(cls) if field.name in stored})

    def stored(self) -> dict[str, Any]:
        """Returns the facts as a manifest keeps them."""
        return asdict(self)
