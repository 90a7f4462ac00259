"""The panel that splits a gap among the controls, or offers some where none are chosen."""

from collections.abc import Sequence
from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.waterfall_rows import waterfall_rows
from evenhand_dashboard.pages.panels import Drawn
from evenhand_dashboard.pages.why_gap import about_the_gap, pair_of, split_of
from evenhand_dashboard.pages.why_panels import WhyPanels
from evenhand_warehouse.errors import listing
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.tables.decomposition import Line, records_of
from evenhand_warehouse.why.candidates import JUDGEMENT, MAX_OFFERED, likely_controls, suggested_controls
from evenhand_warehouse.why.decomposition import CannotSplitError
from evenhand_warehouse.why.decomposition_words import WATERFALL, how_to_read
from evenhand_warehouse.why.gap import Gap

HELP = (
    "The first bar is the whole gap: the group's figure less the reference group's. Each grey bar takes one"
    " control's part away from it, and the last bar is what is left. A thin line is the 95% interval of its"
    " bar's length.",
    "A control has a part where the two groups differ in it, and it bears on the outcome with the other"
    " controls held constant. A part can run against the gap, or be larger than the whole. The order of the"
    " controls changes no part, unless they repeat each other, which † marks.",
    "This is the Oaxaca–Blinder decomposition, fitted to the two groups together with a term for the group."
    " Intervals allow for chance both in how the groups differ and in how much each control matters.",
    "What is left is not proof of discrimination, and what the controls account for is not shown to be fair.",
)


class Waterfall:
    """Its `panel` links each control to its values in the strata of `panels`."""

    def __init__(self, panels: WhyPanels) -> None:
        self._panels = panels
        self.panel = about_the_gap(
            WATERFALL, "The gap, control by control", HELP, draw=self._draw, numbers=_numbers
        )

    def _draw(self, analysis: Analysis, gap: Gap) -> Drawn:
        if not analysis.question.controls:
            return Drawn(None, _offer(analysis))
        try:
            split = split_of(analysis, gap)
        except CannotSplitError:  # the conclusion says why
            return Drawn(None)
        with_strata = {held.attributes[0]: held for held in self._panels.with_strata(analysis, gap)}

        def name_of(line: Line) -> Any:
            if line.control not in with_strata:
                return line.title
            return tag(
                "a", line.title, href=self._panels.address_of_strata(analysis, with_strata[line.control])
            )

        notes = [tag("p", note) for note in how_to_read(split)]
        chosen = {part.names[0] for part in split.parts}
        if others := [name for name in likely_controls(analysis.outcomes) if name not in chosen]:
            notes.append(tag("p", "Add a control: ", _each_link(analysis, others), classes="offers"))
        swatch, _ = pair_of(analysis, gap)
        return Drawn(waterfall_rows(split, swatch, name_of), notes)


def _numbers(analysis: Analysis, gap: Gap) -> list[dict[str, Any]]:
    return records_of(split_of(analysis, gap)) if analysis.question.controls else []


def _offer(analysis: Analysis) -> list[Element]:
    candidates = likely_controls(analysis.outcomes)
    if not candidates or not kind_of(analysis.run).takes_controls:
        return []
    suggested = suggested_controls(analysis.outcomes)
    offers: list[Any] = [_link(analysis, f"Use {listing(suggested)}", suggested)]
    if len(candidates) > 1:
        offers += [" or start with one: ", _each_link(analysis, candidates)]
    invitation = f"With controls, this shows each one's part of the gap, and what is left. {JUDGEMENT}"
    return [tag("p", invitation), tag("p", offers, classes="offers")]


def _each_link(analysis: Analysis, names: Sequence[str]) -> list[Element]:
    return [_link(analysis, name, [name]) for name in names[:MAX_OFFERED]]


def _link(analysis: Analysis, words: str, added: Sequence[str]) -> Element:
    view = analysis.view.changed({"controls": [*analysis.question.controls, *added], "within": None})
    return tag("a", words, href=view.link)
