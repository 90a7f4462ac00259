"""Names the options in a message by the labels of their controls."""

from collections.abc import Iterable

from evenhand_warehouse.messages import Mention, Naming
from evenhand_warehouse.requests.option import Declared


def naming_by_labels(options: Iterable[Declared]) -> Naming:
    """Returns a way to name options by label. The first of a name wins."""
    labels: dict[str, str] = {}
    for declared in options:
        labels.setdefault(declared.name, declared.option.label)

    def as_label(mention: Mention) -> str:
        # The reader may never have seen a terminal, so an option with no control is still not a flag.
        label = labels.get(mention.name, mention.name.replace("_", " ").capitalize())
        if mention.value is None:
            return f"“{label}”"
        return f"“{label}” ({mention.value})"

    return as_label
