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
    """A model as the user gave it, in one form whichever way it came.

    Attributes:
        spec: Its name, its label, and any parameters that were written as text.
        objects: The parameters of a dictionary, as Python's own values.
        own: The user's code if it came as itself, and None if it came by name.
    """

    spec: Spec
    objects: dict[str, Any]
    own: Any

    @classmethod
    def of(cls, model: Any) -> Self:
        """Takes any form. A dictionary has a `name`, in any of the other forms, a `label`, and parameters."""
        objects = dict(model) if isinstance(model, Mapping) else {"name": model}
        name_or_code = objects.pop("name", None)
        if name_or_code is None:
            raise EvenhandError(f'{option("models")}: give the model a name. {objects} has no key "name".')

        if isinstance(name_or_code, str):
            spec = Spec.parse(name_or_code)
            own = None
        else:
            spec = Spec.parse(grids.name_of(name_or_code))
            own = name_or_code
        label = str(objects.pop("label", spec.label))
        return cls(replace(spec, label=label), objects, own)

    def points(self, single: Collection[str] = ()) -> list[grids.Point]:
        """Returns a model for each combination of the values to try. `single` is as in `grids.spread`."""
        return grids.spread(self.spec, self.objects, single)


def require_new_label(label: str, place: str, taken: Iterable[str]) -> None:
    """Refuses a label that is among those `taken`, in any letter case. `place` begins the message."""
    if find(label, taken):
        raise EvenhandError(
            f'{place}: another model is called "{label}". Remove one, rename it with label= or rename its'
            " file; or in Python give a dictionary by name."
        )
