"""Bins, merges and filters, made on the spot. A rule is tried before it enters the URL."""

import time
from collections.abc import Iterable
from typing import Any

import dash_mantine_components as dmc
from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html, set_props

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages.controls import label_of
from evenhand_dashboard.pages.panels import aria
from evenhand_dashboard.state import Changes, View
from evenhand_warehouse.asking import attribute_names
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.readable import LONGEST_CELL, shortened
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

# Each value of these options is shown as a chip, which removes it.
SHOWN_AS_CHIPS = ("where", "bin", "merge", "binary", "reference")
MAX_OFFERED = 50  # in a list at once; typing finds the others


def editor(run: Run) -> Any:
    """Returns the chips of the rules in force, and the boxes that make more."""
    attribute = dmc.Select(
        id="regrouped",
        label="Bin or merge an attribute",
        placeholder="Choose one",
        data=_choices(attribute_names(run)),
        searchable=True,
        limit=MAX_OFFERED,
        size="xs",
    )
    bins = [_text_box("bin-rule", label_of("bin"), "25,45 or q4 or none"), _button("apply-bin", "Bin")]
    values = dmc.MultiSelect(
        id="merge-values",
        label=label_of("merge"),
        placeholder="Values to merge",
        data=[],
        value=[],
        searchable=True,
        size="xs",
    )
    merge = [_text_box("merge-name", "New name", "optional"), _button("apply-merge", "Merge")]
    of_attribute = [html.Div(bins, id="binning", className="row"), values, html.Div(merge, className="row")]
    filtering = [_text_box("where-rule", label_of("where"), "such as age>=25"), _button("apply-where", "Add")]
    return html.Div(
        [
            html.Div(id="rules", className="rules"),
            html.Div(filtering, className="row"),
            attribute,
            html.Div(of_attribute, id="merging", className="stack", hidden=True),
            dcc.Store(id="grouping-rules", data=""),
        ],
        className="stack",
    )


def _button(name: str, label: str) -> Any:
    return dmc.Button(label, id=name, size="xs", variant="default")


def _text_box(name: str, label: str, example: str) -> Any:
    return dmc.TextInput(id=name, label=label, placeholder=example, size="xs", value="")


def _choices(values: Iterable[str]) -> list[dict[str, str]]:
    return [{"value": value, "label": shortened(value)} for value in values]


def send(changes: Changes) -> None:
    """Has the browser change its URL. The time makes a repeated change count as a new one."""
    set_props("changes", {"data": {"changes": changes, "sent": time.time()}})


def rule_chips(view: View) -> list[Any]:
    chips = []
    for name in SHOWN_AS_CHIPS:
        chips += [_chip(view, name, rule) for rule in view.texts(name)]
    return chips


def _chip(view: View, name: str, rule: str) -> Any:
    without = view.changed({name: [other for other in view.texts(name) if other != rule]})
    if name == "bin":
        without = without.changed({"reference": None, **_without_merges(view, _attribute_of(rule))})
    label = label_of(name)
    shown = shortened(rule, LONGEST_CELL)
    remove = html.A("×", href=without.link, **aria(label=f"Remove {label.lower()} {shown}"))
    return html.Span([html.Span(f"{label}: {shown}"), remove], className="chip")


def _attribute_of(rule: str) -> str:
    return rule.partition("=")[0]


def _without_merges(view: View, attribute: str) -> Changes:
    """Returns the changes that drop an attribute's merges. They name its bins, and cannot outlive them."""
    return {name: _rules_of_others(view, name, attribute) for name in ("merge", "binary")}


def _rules_of_others(view: View, name: str, attribute: str) -> list[str]:
    """Returns an option's rules for every attribute but this one."""
    return [rule for rule in view.texts(name) if _attribute_of(rule).casefold() != attribute.casefold()]


def _attempt(store: Store, view: View, changes: Changes) -> str | None:
    """Makes the changes, or returns the reason why they cannot be made."""
    try:
        analysis = Analysis(store, view.changed(changes))
        _ = analysis.grouping, analysis.outcomes  # making these is what checks the rules
    except EvenhandError as error:
        return str(error)
    send(changes)
    return None


def _partition(store: Store, view: View, attribute: str | None) -> Partition | None:
    """Returns an attribute's values as the view groups them, or None if the view cannot say."""
    if not attribute:
        return None
    try:
        analysis = Analysis(store, view)
        return analysis.grouping.of(analysis.run.attribute(str(attribute), ""))
    except EvenhandError:
        return None


def register(app: Dash, store: Store) -> None:
    app.clientside_callback(
        ClientsideFunction("evenhand", "groupingRules"),
        Output("grouping-rules", "data"),
        Input("query", "data"),
        State("grouping-rules", "data"),
    )

    @app.callback(
        Output("merging", "hidden"),
        Output("binning", "hidden"),
        Output("merge-values", "data"),
        Output("merge-values", "value"),
        Input("regrouped", "value"),
        Input("grouping-rules", "data"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def offer_values(
        attribute: str | None, _rules: str, query: str
    ) -> tuple[bool, bool, list[dict[str, str]], list[str]]:
        partition = _partition(store, View.from_query(query), attribute)
        if partition is None:
            return True, True, [], []  # both editors are hidden, with nothing offered or chosen
        labels = [level.label for level in partition.levels if level.label]
        hides_binning = not partition.attribute.numeric
        return False, hides_binning, _choices(labels), []

    @app.callback(
        Output("bin-rule", "error"),
        Input("apply-bin", "n_clicks"),
        Input("bin-rule", "n_submit"),
        State("bin-rule", "value"),
        State("regrouped", "value"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def apply_bins(_clicks: int, _submits: int, edges: str, attribute: str, query: str) -> str | None:
        view = View.from_query(query)
        attribute = str(attribute)
        bins = [*_rules_of_others(view, "bin", attribute), f"{attribute}={edges}"]
        return _attempt(store, view, {"bin": bins, **_without_merges(view, attribute)})

    @app.callback(
        Output("merge-values", "error"),
        Input("apply-merge", "n_clicks"),
        Input("merge-name", "n_submit"),
        State("merge-values", "value"),
        State("merge-name", "value"),
        State("regrouped", "value"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def apply_merge(
        _clicks: int, _submits: int, values: list[str], new_name: str, attribute: str, query: str
    ) -> str | None:
        if not values or (len(values) == 1 and not new_name):
            return "Choose two or more values, or one value and a new name."
        rule = f"{attribute}={'+'.join(map(str, values))}"
        if new_name:
            rule += f":{new_name}"
        view = View.from_query(query)
        return _attempt(store, view, {"merge": [*view.texts("merge"), rule]})

    @app.callback(
        Output("where-rule", "error"),
        Input("apply-where", "n_clicks"),
        Input("where-rule", "n_submit"),
        State("where-rule", "value"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def apply_filter(_clicks: int, _submits: int, typed: str, query: str) -> str | None:
        view = View.from_query(query)
        condition = str(typed) or " "  # a link ignores an empty value, and this must be refused
        conditions = list(dict.fromkeys([*view.texts("where"), condition]))
        refusal = _attempt(store, view, {"where": conditions})
        if not refusal:
            set_props("where-rule", {"value": ""})
        return refusal
