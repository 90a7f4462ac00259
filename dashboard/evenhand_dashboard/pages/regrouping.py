"""Bins, merges and filters, made on the spot. A rule is tried before it enters the URL."""

import time
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, html, set_props

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages.panels import aria, explain
from evenhand_dashboard.state import Changes, View
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.readable import LONGEST_CELL, shortened
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

RULES = {
    "where": "Filter",
    "bin": "Bins",
    "merge": "Merge",
    "binary": "Against the rest",
    "reference": "Reference group",
}


def editor(run: Run) -> Any:
    def button(name: str, label: str) -> Any:
        return dmc.Button(label, id=name, size="xs", variant="default")

    def text_box(name: str, label: str, example: str) -> Any:
        return dmc.TextInput(id=name, label=label, placeholder=example, size="xs", value="")

    names = [attribute.name for attribute in run.manifest.attributes]
    bins = [text_box("bin-rule", "Bin edges", "25,45 or q4 or none"), button("apply-bin", "Bin")]
    merging = [
        html.Div(bins, id="binning", className="row"),
        dmc.MultiSelect(
            id="merge-values", label="Values to merge", data=[], value=[], searchable=True, size="xs"
        ),
        html.Div(
            [text_box("merge-name", "New name", "optional"), button("apply-merge", "Merge")], className="row"
        ),
    ]
    return html.Div(
        [
            html.Div(id="rules", className="rules"),
            dmc.Select(
                id="regrouped",
                label="Bin or merge an attribute",
                placeholder="Choose one",
                data=_choices(names),
                size="xs",
            ),
            html.Div(merging, id="merging", className="stack", hidden=True),
            html.Div(
                [
                    text_box("where-rule", "Filter", "such as age>=25"),
                    button("apply-where", "Add"),
                ],
                className="row",
            ),
        ],
        className="stack",
    )


def _choices(values: list[str]) -> list[dict[str, str]]:
    return [{"value": value, "label": shortened(value)} for value in values]


def send(changes: Changes) -> None:
    """Has the browser change its URL. The time makes a repeated change count as a new one."""
    set_props("changes", {"data": {"changes": changes, "sent": time.time()}})


def rule_chips(view: View) -> list[Any]:
    chips = []
    for name, title in RULES.items():
        for rule in view.texts(name):
            without = view.changed({name: [other for other in view.texts(name) if other != rule]})
            if name == "bin":
                without = without.changed(
                    {"reference": None, **_without_merges(view, rule.partition("=")[0])}
                )
            shown = shortened(rule, LONGEST_CELL)
            remove = html.A("×", href=without.link, **aria(label=f"Remove {title.lower()} {shown}"))
            chips.append(html.Span([html.Span(f"{title}: {shown}"), remove], className="chip"))
    return chips


def _without_merges(view: View, attribute: str) -> Changes:
    """Merges name bins by their labels, so they cannot outlive them."""
    return {name: _others(view, name, attribute) for name in ("merge", "binary")}


def _others(view: View, name: str, attribute: str) -> list[str]:
    return [rule for rule in view.texts(name) if rule.partition("=")[0].casefold() != attribute.casefold()]


def register(app: Dash, store: Store) -> None:
    def attempt(view: View, changes: Changes) -> str | None:
        """The reason why the changes cannot be made, if there is one."""
        try:
            analysis = Analysis(store, view.changed(changes))
            _ = analysis.grouping, analysis.outcomes
        except EvenhandError as error:
            return explain(error)
        send(changes)
        return None

    @app.callback(Output("rules", "children"), Input("query", "data"))
    def list_rules(query: str) -> list[Any]:
        return rule_chips(View.from_query(query))

    @app.callback(
        Output("merging", "hidden"),
        Output("binning", "hidden"),
        Output("merge-values", "data"),
        Output("merge-values", "value"),
        Input("regrouped", "value"),
        Input("query", "data"),
    )
    def offer_values(name: str | None, query: str) -> tuple[bool, bool, list[dict[str, str]], list[str]]:
        try:
            analysis = Analysis(store, View.from_query(query))
            partition = analysis.grouping.of(analysis.run.attribute(str(name), "")) if name else None
        except EvenhandError:
            partition = None
        if partition is None:
            return True, True, [], []
        return (
            False,
            not partition.attribute.numeric,
            _choices([level.label for level in partition.levels if level.label]),
            [],
        )

    @app.callback(
        Output("bin-rule", "error"),
        Input("apply-bin", "n_clicks"),
        Input("bin-rule", "n_submit"),
        State("bin-rule", "value"),
        State("regrouped", "value"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def apply_bins(_clicks: int, _submits: int, rule: str, name: str, query: str) -> str | None:
        view, name = View.from_query(query), str(name)
        return attempt(
            view, {"bin": [*_others(view, "bin", name), f"{name}={rule}"], **_without_merges(view, name)}
        )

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
        _clicks: int, _submits: int, values: list[str], new: str, name: str, query: str
    ) -> str | None:
        if len(values or ()) < (1 if new else 2):
            return "Choose two or more values, or one value and a new name."
        view = View.from_query(query)
        rule = f"{name}={'+'.join(map(str, values))}" + (f":{new}" if new else "")
        return attempt(view, {"merge": [*view.texts("merge"), rule]})

    @app.callback(
        Output("where-rule", "error"),
        Input("apply-where", "n_clicks"),
        Input("where-rule", "n_submit"),
        State("where-rule", "value"),
        State("query", "data"),
        prevent_initial_call=True,
    )
    def apply_filter(_clicks: int, _submits: int, rule: str, query: str) -> str | None:
        view = View.from_query(query)
        refusal = attempt(view, {"where": list(dict.fromkeys([*view.texts("where"), str(rule) or " "]))})
        if not refusal:
            set_props("where-rule", {"value": ""})
        return refusal
