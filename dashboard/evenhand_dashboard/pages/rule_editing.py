"""What the editors of filters and of groups share. A rule is tried before it enters the URL."""

import time
from collections.abc import Iterable
from typing import Any

import dash_mantine_components as dmc
from dash import html, set_props

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import controls
from evenhand_dashboard.state import Changes, View
from evenhand_warehouse.asking import attribute_names
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

MAX_OFFERED = 50  # in a list at once; typing finds the others


def attribute_chooser(run: Run, name: str, label: str) -> Any:
    """Returns the list that opens an editor on an attribute. Clearing it closes the editor."""
    return dmc.Select(
        id=name,
        label=label,
        placeholder="Choose an attribute",
        data=choices(attribute_names(run)),
        searchable=True,
        limit=MAX_OFFERED,
        size="xs",
        **controls.clearable(label),
    )


def choices(values: Iterable[str]) -> list[dict[str, str]]:
    return [{"value": value, "label": shortened(value)} for value in values]


def joiner(partition: Partition) -> str:
    """Returns what a rule puts between values. "web+store" may itself be a value."""
    stored = [label for level in partition.levels for label in partition.labels_joined_in(level)]
    if any("+" in label.strip("+") and " + " not in label for label in stored):
        return " + "
    return "+"


def button(name: str, label: str, style: str = "secondary") -> Any:
    return html.Button(label, id=name, className=style, type="button")


def text_box(name: str, label: str, example: str) -> Any:
    return dmc.TextInput(id=name, label=label, placeholder=example, size="xs", value="")


def attempt(store: Store, view: View, changes: Changes) -> str | None:
    """Makes the changes, or returns the reason why they cannot be made."""
    try:
        analysis = Analysis(store, view.changed(changes))
        _ = analysis.grouping, analysis.outcomes  # making these is what checks the rules
    except EvenhandError as error:
        return str(error)
    # The time makes a repeated change count as a new one.
    set_props("changes", {"data": {"changes": changes, "sent": time.time()}})
    return None
