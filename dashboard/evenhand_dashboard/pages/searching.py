"""The search that a view asks for: its options, how far it has got, and its Stop."""

import hashlib
import time
from collections.abc import Callable, Hashable
from typing import Any

import flask

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.pages import medians
from evenhand_dashboard.pages.panels import Drawn
from evenhand_dashboard.searches import Searches
from evenhand_warehouse.asking import attribute_names
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.progress import Position, Stage
from evenhand_warehouse.search.scan import Scan
from evenhand_warehouse.search.searched_attributes import (
    attributes_to_search,
    depth_within_limits,
    names_of_controls,
)
from evenhand_warehouse.search.space import refuse_too_many_sets
from evenhand_warehouse.search.stages import scan_with_stages

MAX_DEPTH = 5  # others share this server
MAX_LISTED = 10
FULL = "full"
ON_THE_PAGE = ("over", "sensitive", "depth", "full")
QUICK = 0.8  # seconds: a search that ends so soon is drawn with no progress before it
PAUSE = 0.05  # seconds between looks at a search, for a caller that waits to its end
STEPS = {Stage.LISTING: "sets of attributes", Stage.SHUFFLING: "shuffles"}
OF_A_MEDIAN = "A search adds groups up from their parts, which cannot be done with medians."

SEARCHES: Searches[Scan] = Searches()


def options_of(analysis: Analysis) -> SearchOptions:
    given = analysis.view.given(SearchOptions.options()[name] for name in ON_THE_PAGE)
    given["limit"] = MAX_LISTED
    if given.get("depth") == FULL:
        given |= {"depth": None, "full": True}
    options = SearchOptions.of(given, attributes=attribute_names(analysis.run))
    if options.depth > MAX_DEPTH:
        raise EvenhandError(f"{option('depth', options.depth)}: here a search goes up to {MAX_DEPTH}.")
    if "depth" not in given and not options.full:
        return options.but(depth=depth_within_limits(analysis.run, options, _controls(analysis)))
    return options


def _controls(analysis: Analysis) -> list[str]:
    return names_of_controls(analysis.outcomes) if analysis.question.controls else []


def finished(analysis: Analysis) -> Scan:
    """Waits for the view's search, however long it takes."""
    if _is_stopped(analysis):
        raise EvenhandError("This search was stopped, so it has no numbers. Start it again.")
    while not isinstance(answer := _ask(analysis), Scan):
        time.sleep(PAUSE)
    return answer


def leading(draw: Callable[[Analysis, Scan], Drawn]) -> Callable[[Analysis], Drawn]:
    """Returns a panel's `draw` that shows the search's progress, or its failure, until it has a result."""

    def draw_or_wait(analysis: Analysis) -> Drawn:
        if medians.is_chosen(analysis):
            return Drawn(None, medians.way_to_the_mean(analysis, OF_A_MEDIAN, link="Search by the mean"))
        if _is_stopped(analysis):
            SEARCHES.let_go(_key(analysis))
            return Drawn(_stopped())
        answer = _answer(analysis)
        if isinstance(answer, Scan):
            return draw(analysis, answer)
        return Drawn(_progress(answer, _name(analysis)), pending=True)

    return draw_or_wait


def following(draw: Callable[[Analysis, Scan], Drawn]) -> Callable[[Analysis], Drawn]:
    """Returns a panel's `draw` that shows nothing until the search has a result."""

    def draw_or_wait(analysis: Analysis) -> Drawn:
        try:
            if medians.is_chosen(analysis) or _is_stopped(analysis):
                return Drawn(None)
            answer = _answer(analysis)
        except EvenhandError:  # the leading panel says why
            return Drawn(None)
        if isinstance(answer, Scan):
            return draw(analysis, answer)
        return Drawn(None, pending=True)

    return draw_or_wait


def _answer(analysis: Analysis) -> Scan | Position | None:
    if not flask.has_request_context():  # only a browser asks again
        return finished(analysis)
    return _ask(analysis)


def _ask(analysis: Analysis) -> Scan | Position | None:
    options = options_of(analysis)
    over, _ = attributes_to_search(analysis.run, options, _controls(analysis))
    refuse_too_many_sets(len(over), options)  # at once, and not when there is room to start it
    outcomes = analysis.outcomes
    return SEARCHES.ask(_key(analysis), lambda: scan_with_stages(outcomes, options), wait=QUICK)


def _key(analysis: Analysis) -> Hashable:
    return analysis.run.folder, options_of(analysis), analysis.question.without_groups()


def _name(analysis: Analysis) -> str:
    """Returns what a link calls the view's search when it is stopped, so that any other search still runs."""
    asked = (analysis.run.entry.reference, options_of(analysis), analysis.question.without_groups())
    return hashlib.sha256(repr(asked).encode()).hexdigest()[:8]


def _is_stopped(analysis: Analysis) -> bool:
    return analysis.view.text("stopped") == _name(analysis)


def _progress(position: Position | None, name: str) -> Element:
    if position is None:
        words = "Waiting for other searches on this server to end."
        bar = tag("progress", aria_label="Progress of the search")
    else:
        words = (
            f"Step {list(Stage).index(position.stage) + 1} of {len(Stage)}: {position.stage.value.lower()}"
        )
        if position.total:
            words += f", {position.done:,} of {position.total:,} {STEPS[position.stage]}"
        words += "."
        part = position.part
        if part.parts > 1:
            words = f"{part.name} (search {part.number + 1} of {part.parts}). {words}"
        bar = tag("progress", value=f"{position.share:.3f}", max=1, aria_label="Progress of the search")
    return _state("Searching…", [bar, tag("p", words, classes="note")], button="Stop", stopped=name)


def _stopped() -> Element:
    words = "It has no result, since a search can tell a gap from chance only once it has tried every group."
    return _state(
        "The search was stopped.", tag("p", words, classes="note"), button="Start again", stopped=""
    )


def _state(heading: str, detail: Any, *, button: str, stopped: str) -> Element:
    """Both states have their button in one place, so that it keeps the keyboard's focus."""
    words = tag("div", tag("p", heading, classes="lead", role="status"), detail, classes="stack")
    pressed = tag("button", button, classes="secondary", type="button", data_stopped=stopped)
    return tag("div", words, pressed, classes="search-state")
