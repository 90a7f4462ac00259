"""What a new audit will be of, and the button that starts it."""

from typing import Any

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.pages.team import fields
from evenhand_dashboard.pages.team.entries import NAME, WHOLE
from evenhand_dashboard.workshop import ANYWHERE, Review
from evenhand_warehouse.errors import listing
from evenhand_warehouse.requests.prompts import Census
from evenhand_warehouse.wording import counted


def summary(
    review: Review, *, generates: bool, name: str, about_name: str, is_whole: bool, footer: Any
) -> Element:
    """Returns the card.

    Args:
        review: What comes of the entries.
        generates: Whether the job makes data, and not an audit.
        name: What the job is to be called.
        about_name: A line on that name.
        is_whole: Whether large files were read to their end.
        footer: What goes below the button.
    """
    message = review.faults.get(NAME)
    name_box = tag(
        "div",
        fields.label("Name", "job-name"),
        fields.text_box(NAME, name, **fields.marked("job-name", message)),
        fields.fault(message, "job-name") or tag("p", about_name, classes="note"),
        classes="form-box at-fault" if message else "form-box",
    )
    verb = "Generate" if generates else "Start the audit"
    return fields.card(
        "Start" if generates else "What will be audited",
        tag("div", _state(review, generates=generates), classes="column", id="census", aria_live="polite"),
        tag("div", _sampling(review, is_whole=is_whole), classes="form-box"),
        name_box,
        tag("button", verb, type="button", id="start", classes="primary" if review.is_ready else "secondary"),
        tag("p", classes="note", id="starting", role="status"),
        footer,
        id="summary",
    )


def _state(review: Review, *, generates: bool) -> list[Any]:
    if message := review.faults.get(ANYWHERE):
        return [tag("p", message, classes="failure at-fault", role="alert", tabindex=-1)]
    if messages := [message for place, message in review.faults.items() if place != NAME]:
        return [tag("p", "It cannot start yet.", classes="failure"), tag("p", messages[0], classes="note")]
    if review.open_prompts:
        questions = counted(len(review.open_prompts), "question")
        return [
            tag("p", tag("b", f"{questions} to answer."), " The counts then appear here, for you to check.")
        ]
    if review.census:
        return _census(review.census)
    return [] if generates else [tag("p", "Choose the files. The counts then appear here, for you to check.")]


def _census(census: Census) -> list[Any]:
    counts = [tag("li", tag("b", f"{number:,}"), " ", tag("span", words)) for number, words in census.counts]
    groups = [tag("p", tag("b", attribute), ": ", sizes) for attribute, sizes in census.groups]
    remarks = [tag("p", remark) for remark in census.remarks]
    shown = [tag("ul", counts, classes="counts"), tag("div", groups, remarks, classes="remarks")]
    if census.notes:
        title = tag("summary", f"{counted(len(census.notes), 'note')} on how it was read")
        notes = tag("div", [tag("p", note) for note in census.notes], classes="note")
        shown.append(tag("details", title, notes, classes="folded"))
    return shown


def _sampling(review: Review, *, is_whole: bool) -> list[Any]:
    if not review.cut_short and not is_whole:
        return []
    tick = fields.tick(WHOLE, "Read every row now, which is slower", checked=is_whole)
    if is_whole:
        return [tick]
    starts = listing(f"the first {rows:,} rows of {name}" for name, rows in review.cut_short.items())
    return [tick, tag("p", f"This rests on {starts}. The rest is checked when you start.", classes="warning")]
