"""A model as any kind of audit is given it: text, a function, a class, an object or a dictionary."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from evenhand_pipeline import grids
from evenhand_pipeline.specs import Spec
from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.messages import option


@dataclass(frozen=True)
class Given:
    spec: Spec
    objects: dict[str, Any]  # a dictionary's parameters
    own: Any  # the user's code, if it came as itself and not by name

    @classmethod
    def of(cls, model: Any) -> Self:
        """A dictionary has a `name`, which is any of the other forms, a `label`, and parameters."""
        objects = dict(model) if isinstance(model, Mapping) else {"name": model}
        if (name := objects.pop("name", None)) is None:
            raise EvenhandError(
                f'{option("models", objects)}: give the model a name, such as name = "logistic".'
            )
        spec = Spec.parse(name if isinstance(name, str) else grids.name_of(name))
        spec = replace(spec, label=str(objects.pop("label", spec.label)))
        return cls(spec, objects, None if isinstance(name, str) else name)

    def points(self, single: Collection[str] = ()) -> list[grids.Point]:
        return grids.spread(self.spec, self.objects, single)


def require_new_label(label: str, place: str, taken: Iterable[str]) -> None:
    if find(label, taken):
        raise EvenhandError(
            f'{place}: another model is called "{label}". Remove one, rename it with label= or rename its'
            " file; or in Python give a dictionary by name."
        )
