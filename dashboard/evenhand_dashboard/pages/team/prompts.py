"""The questions about a dropped file."""

from typing import Any

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.pages.team import fields
from evenhand_dashboard.workshop import Review
from evenhand_warehouse.requests.prompts import Prompt

MAX_PILLS = 10


def prompts_card(review: Review) -> Element:
    shown = [
        _prompt(prompt, f"prompt-{number}", review.faults.get(prompt.parameter))
        for number, prompt in enumerate(review.prompts)
    ]
    return fields.card("What the file means", tag("div", shown, classes="prompts"), id="prompts")


def _prompt(prompt: Prompt, control_id: str, message: str | None) -> Element:
    """Returns a question. One with a proposal takes one line, and the rest show all their replies."""
    is_brief = prompt.has_proposal and prompt.control == "one"
    classes = ["prompt"]
    if is_brief:
        classes.append("brief")
    if not prompt.given:
        classes.append("open")
    if message:
        classes.append("at-fault")
    hint = tag("p", prompt.hint, classes="note") if prompt.hint and not is_brief else None
    below = [fields.upload_status() if prompt.control == "file" else None, fields.fault(message, control_id)]

    has_pills = prompt.control in ("one", "several") and len(prompt.replies) <= MAX_PILLS and not is_brief
    if has_pills:
        pills = fields.pills(
            prompt.parameter, prompt.replies, prompt.given, several=prompt.control == "several"
        )
        question = tag("p", prompt.text, classes="asked", id=control_id)
        return tag(
            "div",
            question,
            hint,
            pills,
            below,
            classes=" ".join(classes),
            role="group",
            aria_labelledby=control_id,
        )
    control = _control(prompt, fields.marked(control_id, message))
    details = [reply.detail for reply in prompt.replies if is_brief and reply.value in prompt.given]
    question = fields.label([prompt.text, " ", tag("small", details)], control_id, classes="asked")
    return tag(
        "div", question, hint, control, below, classes=" ".join(classes), data_drop=prompt.control == "file"
    )


def _control(prompt: Prompt, marks: dict[str, Any]) -> Any:
    name = prompt.parameter
    given = prompt.given[0] if prompt.given else None
    if prompt.control == "text":
        return fields.text_box(name, given or "", **marks)
    if prompt.control == "several":
        return fields.several_of(name, prompt.replies, prompt.given, **marks)
    if prompt.control == "ordered":
        return fields.in_order(name, prompt.replies, prompt.given, **marks)
    chooser = fields.select(name, prompt.replies, given, blank=None if given else "Choose…", **marks)
    if prompt.control == "one":
        return chooser
    upload = fields.upload_button(name, "Upload", about=prompt.text)
    row = tag("div", chooser, upload, tag("span", "or drop it here", classes="note"), classes="file-row")
    if given or prompt.way_out is None:
        return row
    words, value = prompt.way_out.label, prompt.way_out.value
    return [row, tag("button", words, type="button", classes="pill way-out", data_answers=name, value=value)]
