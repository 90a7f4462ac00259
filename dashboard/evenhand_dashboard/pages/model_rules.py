"""The rules that a model must meet, as plain controls. assets/model_rules.js puts them in the link."""

from collections.abc import Sequence
from statistics import median
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.remedy import any_remedy_in, base_in, can_choose
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.gate.remedy import is_of_fairness, parse_rule
from evenhand_warehouse.gate.rule_words import (
    SIGN_WORDS,
    cautious_end,
    number_as_shown,
    rule_in_words,
    unit_of,
)
from evenhand_warehouse.groups.choice import NEEDS_SENSITIVE
from evenhand_warehouse.groups.comparison import Comparison
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.store.run import Run

# The limits that a new rule starts with.
USUAL_GAP = 0.05
USUAL_RATIO = 0.8


def suggested_rule(compared: Comparison, measure: Measure) -> str:
    """Returns a rule to start from: a usual limit, or else a round one in the middle of the models."""
    if measure.form is Form.RATIO:
        return f"{measure.name}>={USUAL_RATIO}"
    if measure.points and is_of_fairness(measure):
        limit = USUAL_GAP
    else:
        values = [summary[measure.name] for summary in compared.summaries.values()]
        limit = float(f"{median(value for value in values if value is not None):.2g}")
    sign = "<" if measure.harm == "high" else ">"
    if measure.percentage:
        return f"{measure.name}{sign}{number_as_shown(measure, min(max(limit, -1), 1))}%"
    return f"{measure.name}{sign}{number_as_shown(measure, limit)}"


def _draw(analysis: Analysis) -> Drawn:
    if not can_choose(analysis):
        return Drawn(None)
    compared = analysis.comparison
    rows = []
    limited = []
    for number, text in enumerate(dict.fromkeys(analysis.view.texts("require")), start=1):
        try:
            rule = parse_rule(compared, text)
        except EvenhandError:  # the answer's card says why
            content = [tag("span", f"“{text}” cannot be used here.", classes="failure")]
        else:
            limited.append(rule.measure)
            content = _controls(compared, rule)
        remove = tag("button", "Remove", classes="plain", type="button", data_removes_rule=True)
        why_not = tag("span", classes="failure why-not", role="alert")
        rows.append(
            tag(
                "div",
                content,
                remove,
                why_not,
                classes="rule",
                role="group",
                aria_label=f"Rule {number}",
                data_rule=text,
            )
        )
    return Drawn(
        [tag("div", rows, classes="stack"), tag("div", _adders(compared, limited), classes="toolbar")]
    )


def _controls(compared: Comparison, rule: Rule) -> list[Element]:
    measure = rule.measure
    if measure == NEEDS_SENSITIVE or rule.end not in ("", cautious_end(rule.sign)):  # it has no controls
        words = rule_in_words(rule)
        return [tag("span", words[0].upper() + words[1:])]
    measures = [
        tag("option", each.title, value=each.name, data_starts_as=suggested_rule(compared, each))
        for each in compared.measures
    ]
    signs = [tag("option", words, value=sign) for sign, words in SIGN_WORDS.items()]
    limit = tag(
        "input",
        data_part="limit",
        inputmode="decimal",
        autocomplete="off",
        aria_label="Limit",
        data_value=number_as_shown(measure, rule.limit),
        data_percentage=measure.percentage,
    )
    boxes = [
        tag("select", measures, data_part="measure", aria_label="Measure to limit", data_value=measure.name),
        tag("select", signs, data_part="sign", aria_label="Must be", data_value=rule.sign),
        tag("label", limit, unit_of(measure)),
    ]
    if any(summary.get(f"{measure.name}_low") is not None for summary in compared.summaries.values()):
        tick = tag("input", type="checkbox", data_part="cautious", checked=bool(rule.end))
        boxes.append(tag("label", tick, "even allowing for chance"))
    return boxes


def _adders(compared: Comparison, limited: Sequence[Measure]) -> list[Element]:
    def button(words: str, rule: str, classes: str) -> Element:
        return tag("button", words, classes=classes, type="button", data_adds_rule=rule)

    buttons = []
    for measure in (compared.fairness, compared.quality, *compared.measures):
        if measure and measure not in limited:
            buttons.append(button("Add a rule", suggested_rule(compared, measure), "secondary"))
            break
    some_need_it = any(summary.get(NEEDS_SENSITIVE.name) for summary in compared.summaries.values())
    if some_need_it and NEEDS_SENSITIVE not in limited:
        words = "Leave out models that need to know a person's group"
        buttons.append(button(words, f"{NEEDS_SENSITIVE.name}<1", "plain"))
    return buttons


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    chosen = any_remedy_in(analysis)
    if chosen is None:
        return []
    records = []
    for rule in chosen.rules:
        for model, summary in chosen.compared.summaries.items():
            value = rule.value_in(summary)
            records.append(
                {"rule": rule_in_words(rule), "model": model, "value": value, "meets": rule.allows(value)}
            )
    return records


RULES = Panel(
    "model-rules",
    "Your rules",
    [
        "A rule is a limit that a model must meet, such as a parity gap under 5 points. Give numbers as they"
        " are shown. With “even allowing for chance”, the whole 95% interval must meet it.",
        "Until you choose what to be best on, it is fairness; once a rule sees to fairness, it is quality."
        " The rules are kept in the link, and go into the report.",
    ],
    draw=_draw,
    numbers=_numbers,
    form="content",
    role="whole",
)


def card(run: Run) -> Any:
    tools = [controls.select("best", "Best on", [], className="inline")]
    if not kind_of(run).measures_against_a_base:  # or the sidebar has it
        tools.append(controls.select("against", "Base", run.entry.models, className="inline"))
    return RULES.card(tools=[html.Div(tools, className="toolbar")])


def settings(analysis: Analysis) -> Settings:
    measures = [measure for measure in analysis.comparison.measures if measure.harm]
    chosen = any_remedy_in(analysis)
    objective = chosen.choice.measures[0].name if chosen else None
    choices = [{"value": measure.name, "label": measure.title} for measure in measures]
    try:
        base = base_in(analysis)
    except EvenhandError:
        base = None
    return {"best": {"value": objective, "data": choices}, "against": {"value": base}}
