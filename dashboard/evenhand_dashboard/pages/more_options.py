"""Controls for the options of a question that have none made by hand."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import controls, parts
from evenhand_dashboard.pages.controls import Settings
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.store.run import Run

# The sidebar and the toolbars have controls for these.
MADE_BY_HAND = frozenset(
    {"by", "measure", "reference", "within", "min_size", "model", "base"}
    | {"where", "bin", "merge", "binary", "order"}
    | {"controls", "categorical", "log"}
)


def without_controls(run: Run, made_by_the_kind: Collection[str]) -> list[Declared]:
    """Returns the options of a question that neither the shared pages nor the kind's have controls for."""
    options = []
    for declared in kind_of(run).question.options().values():
        has_control = declared.name in MADE_BY_HAND or declared.name in made_by_the_kind
        if declared.option.listed and not declared.option.python_only and not has_control:
            options.append(declared)
    return options


def boxes(options: Iterable[Declared]) -> list[Any]:
    """Returns a control for each option, with its help as a tooltip."""
    return [html.Div(controls.for_option(declared), title=declared.option.help) for declared in options]


def cards(options: Sequence[Declared]) -> list[Any]:
    """Returns the sidebar's card for these options, if there are any."""
    if not options:
        return []
    return [parts.card("More options", *boxes(options), id="more-options")]


def settings(analysis: Analysis, options: Iterable[Declared]) -> Settings:
    question = analysis.question
    return {
        declared.name: controls.showing(declared, getattr(question, declared.name)) for declared in options
    }
