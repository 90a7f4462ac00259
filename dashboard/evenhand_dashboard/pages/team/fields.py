"""The controls of a new audit, in plain HTML. Each is named after its parameter in the link."""

from collections.abc import Sequence
from typing import Any

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.requests.prompts import Reply
from evenhand_warehouse.store.uploads import LARGEST_UPLOAD


def card(title: str, *content: Any, tools: Any = None, **attributes: Any) -> Element:
    header = tag("header", tag("h2", title), tag("div", tools, classes="tools"))
    return tag("section", header, *content, classes="card", **attributes)


def label(words: Any, control_id: str, classes: str = "label") -> Element:
    target: dict[str, Any] = {"for": control_id}
    return tag("label", words, classes=classes, **target)


def fault(message: str | None, control_id: str) -> Element | None:
    """Returns the refusal that stands at a control, if there is one."""
    if not message:
        return None
    return tag("p", message, classes="failure", id=f"{control_id}-fault", role="alert")


def marked(control_id: str, message: str | None) -> dict[str, Any]:
    """Returns the attributes that tie a control to its label, and to any refusal."""
    if not message:
        return {"id": control_id}
    return {"id": control_id, "aria_invalid": "true", "aria_describedby": f"{control_id}-fault"}


def control(element: str, name: str, *children: Any, **attributes: Any) -> Element:
    """Returns an element with the attribute `name`, which `tag` keeps for the element's own."""
    made = tag(element, *children, **attributes)
    made.attributes["name"] = name
    return made


def text_box(name: str, value: str, *, has_lines: bool = False, **attributes: Any) -> Element:
    if has_lines:
        return control("textarea", name, data_value=value, rows=max(len(value.splitlines()), 1), **attributes)
    return control("input", name, type="text", data_value=value, autocomplete="off", **attributes)


def tick(name: str, words: Any, *, value: str = "1", checked: bool, **attributes: Any) -> Element:
    box = control("input", name, type="checkbox", value=value, checked=checked, **attributes)
    return tag("label", box, words, classes="form-tick")


def pills(name: str, replies: Sequence[Reply], chosen: Sequence[str], *, several: bool) -> Element:
    """Returns all the replies side by side, to be ticked."""
    shown = []
    for reply in replies:
        box = control(
            "input",
            name,
            type="checkbox" if several else "radio",
            value=reply.value,
            checked=reply.value in chosen,
        )
        detail = tag("small", reply.detail) if reply.detail else None
        shown.append(tag("label", box, tag("span", shortened(reply.label), " ", detail), classes="pill"))
    return tag("div", shown, classes="pills")


def select(
    name: str, replies: Sequence[Reply], chosen: str | None, *, blank: str | None, **attributes: Any
) -> Element:
    """Returns a drop-down list. It keeps a chosen value that is no longer offered, so that nothing is lost.

    Args:
        name: Its parameter.
        replies: What it offers.
        chosen: What it holds.
        blank: The words for choosing nothing, or None if something must be chosen.
        **attributes: Any others.
    """
    options = [] if blank is None else [tag("option", blank, value="")]
    if chosen and chosen not in [reply.value for reply in replies]:
        replies = [Reply(chosen, chosen), *replies]
    for reply in replies:
        words = shortened(reply.label)
        if reply.detail and reply.value != chosen:  # the closed list would cut it off
            words += f" — {reply.detail}"
        options.append(tag("option", words, value=reply.value, selected=reply.value == chosen))
    return control("select", name, options, **attributes)


def several_of(name: str, replies: Sequence[Reply], chosen: Sequence[str], **attributes: Any) -> Element:
    """Returns what is chosen, in order, and a drop-down list that adds to it."""
    labels = {reply.value: reply.label for reply in replies}
    ticked = [Reply(value, labels.get(value, value)) for value in chosen]
    others = [reply for reply in replies if reply.value not in chosen]
    adder = select(name, others, None, blank="Add another…" if chosen else "Choose…", **attributes)
    return tag("div", pills(name, ticked, chosen, several=True), adder, classes="several")


def in_order(name: str, replies: Sequence[Reply], chosen: Sequence[str], **attributes: Any) -> Element:
    """Returns what is chosen as a numbered list, whose rows move, and a drop-down list that adds to it."""
    by_value = {reply.value: reply for reply in replies}
    rows = []
    for place, value in enumerate(chosen):
        reply = by_value[value]
        label = shortened(reply.label)
        moves = [
            tag(
                "button",
                arrow,
                type="button",
                aria_label=f"Move {label} {word}",
                title=f"Move {word}",
                data_moves=word,
                disabled=place == end,
            )
            for arrow, word, end in (("↑", "earlier", 0), ("↓", "later", len(chosen) - 1))
        ]
        words = tag("span", label, " ", tag("small", reply.detail))
        rows.append(tag("li", tick(name, words, value=value, checked=True), moves))
    others = [reply for reply in replies if reply.value not in chosen]
    adder = select(name, others, None, blank="Add another…" if chosen else "Choose…", **attributes)
    if not others:
        adder = select(name, [], None, blank="All are listed", disabled=True, **attributes)
    return tag("div", tag("ol", rows), adder, classes="ordered")


def upload_button(
    name: str, words: str, *, about: str, classes: str = "secondary", adds: bool = False
) -> Element:
    """Returns a button that uploads a file, and gives it to a parameter, or `adds` it to those there."""
    chooser = tag(
        "input",
        type="file",
        aria_label=f"{words}: {about}",
        data_for=name,
        data_adds=adds,
        data_limit=LARGEST_UPLOAD,
    )
    return tag("label", words, chooser, classes=f"chooser {classes}")


def upload_status() -> Element:
    """Returns the place where the browser says how an upload is going."""
    return tag("p", classes="note sending", role="status")
