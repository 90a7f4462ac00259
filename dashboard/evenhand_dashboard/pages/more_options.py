"""Controls for the options of a question that have none made by hand."""

from collections.abc import Iterable
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import controls, parts
from evenhand_dashboard.pages.controls import Settings
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.store.run import Run

# The sidebar and the toolbars have controls for these.
MADE_BY_HAND = frozenset(
    {"by", "measure", "reference", "within", "where", "bin", "merge", "binary", "min_size", "model", "base"}
)


def _offered(run: Run) -> list[Declared]:
    offered = []
    for declared in kind_of(run).question.options().values():
        if declared.option.listed and not declared.option.python_only and declared.name not in MADE_BY_HAND:
            offered.append(declared)
    return offered


def shared(run: Run) -> list[Declared]:
    """Returns those that every kind of audit takes."""
    return [declared for declared in _offered(run) if declared.name in Question.options()]


def of_kind(run: Run) -> list[Declared]:
    """Returns those that the run's kind adds."""
    return [declared for declared in _offered(run) if declared.name not in Question.options()]


def boxes(options: Iterable[Declared]) -> list[Any]:
    """Returns a control for each option, with its help as a tooltip."""
    return [html.Div(controls.for_option(declared), title=declared.option.help) for declared in options]


def cards(run: Run) -> list[Any]:
    """Returns the sidebar's card for the shared options, if there are any."""
    options = shared(run)
    if not options:
        return []
    return [parts.card("More options", *boxes(options), id="more-options")]


def settings(analysis: Analysis, options: Iterable[Declared]) -> Settings:
    question = analysis.question
    return {
        declared.name: controls.showing(declared, getattr(question, declared.name)) for declared in options
    }
