"""What a tab of an audit is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages.controls import Settings
from evenhand_warehouse.store.run import Run

# A tab's cards: those that stand beside the sidebar, and those that run below it.
Cards = tuple[list[Any], list[Any]]


def no_settings(analysis: Analysis) -> Settings:
    return {}


def any_run(run: Run) -> bool:
    return True


@dataclass(frozen=True)
class Tab:
    """One of an audit's questions, and the cards that answer it.

    Attributes:
        title: Its name among the tabs.
        question: What it answers.
        layout: Gives its cards.
        settings: Gives what the controls on those cards show.
        suits: Says whether a run has it. Only a kind's own tabs are asked.
    """

    title: str
    question: str
    layout: Callable[[Run], Cards]
    settings: Callable[[Analysis], Settings] = no_settings
    suits: Callable[[Run], bool] = any_run
