"""Names the options in a message by the labels of their controls."""

from collections.abc import Iterable

from evenhand_warehouse.messages import Mention, Naming
from evenhand_warehouse.requests.command_line import naming_by_flags
from evenhand_warehouse.requests.option import Declared


def naming_by_labels(options: Iterable[Declared]) -> Naming:
    """Returns a way to name options by label. The first of a name wins, and one with no control is a flag."""
    labels: dict[str, str] = {}
    for declared in options:
        labels.setdefault(declared.name, declared.option.label)
    as_flag = naming_by_flags()

    def as_label(mention: Mention) -> str:
        if mention.name not in labels:
            return as_flag(mention)
        if mention.value is None:
            return f"“{labels[mention.name]}”"
        return f"“{labels[mention.name]}” ({mention.value})"

    return as_label
