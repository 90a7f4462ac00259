"""Compare: every model's quality beside its fairness, for any kind of audit."""

from dataclasses import replace
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.trade_off import trade_off
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import short_interval, warning_notes
from evenhand_dashboard.pages.kind_page import Cards, page_of
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tables import plain_table
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.comparison import flags_in
from evenhand_warehouse.kind import model_noun
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import exact


def _axes(analysis: Analysis) -> tuple[Measure, Measure]:
    return analysis.comparison.axes(analysis.view.text("quality"), analysis.view.text("fairness"))


def _draw_chart(analysis: Analysis) -> Drawn:
    compared, axes = analysis.comparison, _axes(analysis)
    notes = [html.P(f"{measure.title}: {measure.meaning}") for measure in axes]
    if len(compared.summaries) == 1:
        lone = f"There is no other {model_noun(analysis.run)} to compare with."
        notes.insert(0, html.P(f"{lone} Build the audit with more, to see what each gains and costs."))
    if absent := [
        model for model, summary in compared.summaries.items() if any(summary[m.name] is None for m in axes)
    ]:
        notes.append(html.P(f"Not drawn, having no figure for an axis: {listing(absent)}."))
    order = page_of(analysis.run).model_order(analysis)
    return Drawn(trade_off(compared, *axes, order), [*notes, *warning_notes(compared.warnings)])


def _draw_table(analysis: Analysis) -> Drawn:
    compared = analysis.comparison
    frontier = (
        compared.frontier(*_axes(analysis), *compared.also_traded)
        if compared.quality and compared.fairness
        else {}
    )

    def cell(measure: Measure, summary: dict[str, Any]) -> list[Any]:
        return [measure.show(summary[measure.name]), html.Small(short_interval(measure, summary))]

    rows = [
        [
            [
                html.A(
                    model,
                    href=analysis.view.changed(
                        {
                            "model": model,
                            "tab": None,
                            **{
                                name: None if value is None else exact(value)
                                for name, value in compared.what_ifs[model].items()
                            },
                        }
                    ).link,
                ),
                html.Small(", ".join(flags_in(summary)), className="flag"),
            ],
            *(cell(measure, summary) for measure in compared.shown),
            {True: "yes", False: "no", None: "–"}[frontier.get(model)],
        ]
        for model, summary in compared.summaries.items()
    ]
    titles = [html.Span(measure.title, title=measure.meaning) for measure in compared.shown]
    also = [
        f"A chart's frontier goes by its two axes. This one counts {measure.words} too, so it holds more"
        " models."
        for measure in compared.also_traded
    ]
    return Drawn(
        plain_table([model_noun(analysis.run).capitalize(), *titles, "On the frontier"], rows), " ".join(also)
    )


CHART = Panel(
    "trade-off",
    "Quality against fairness",
    [
        "Each mark is a model or a column of decisions, measured on the groups that you ticked. One is on the"
        " frontier if no other beats it on one axis without losing on the other. Click a mark to explore it.",
        "The frontier goes by the estimates. Where the 95% intervals overlap widely, the data cannot tell"
        " them apart. A ranking has no true answer, so its quality is how close it stays to the base.",
    ],
    _draw_chart,
    lambda analysis: analysis.comparison.rows(),
)
MODELS = Panel(
    "models",
    "Models",
    [
        "Each one's summary on the same groups, with 95% intervals in grey. Hover over a heading for its"
        " meaning."
    ],
    _draw_table,
    lambda analysis: analysis.comparison.rows(),
    "content",
)
PANELS = (CHART, MODELS)


def layout(run: Run) -> Cards:
    axes = [
        controls.select("quality", "Y axis", [], className="inline"),
        controls.select("fairness", "X axis", [], className="inline"),
    ]
    table = replace(MODELS, title=f"{model_noun(run).capitalize()}s").card()
    return page_of(run).compare(run, CHART.card(tools=axes), table)


def settings(analysis: Analysis) -> Settings:
    own = page_of(analysis.run).compare_settings(analysis)
    if not analysis.run.manifest.models:
        return own
    compared = analysis.comparison
    data = [{"value": measure.name, "label": measure.title} for measure in compared.measures]
    usual = {"quality": compared.quality, "fairness": compared.fairness}
    return own | {
        name: {"value": analysis.view.text(name) or (m and m.name), "data": data} for name, m in usual.items()
    }
