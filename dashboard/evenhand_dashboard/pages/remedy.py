"""Compare's answer: the best model under the reader's rules, and what it costs against the base."""

from collections.abc import Sequence
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.pages import parts
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.state import Changes
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.gate.gains import Effect, Gains, gains
from evenhand_warehouse.gate.remedy import Difference, Remedy, base_of, remedy
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kind import each_model, kind_of, model_noun
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import exact

TAGS = {
    Effect.GAINS: ("Gain", "good"),
    Effect.LOSES: ("Cost", "failure"),
    Effect.UNCLEAR: ("Could be chance", ""),
    Effect.NONE: ("No change", ""),
}


def can_choose(analysis: Analysis) -> bool:
    """Returns whether there are several models, and a gap to compare them on."""
    return len(analysis.run.manifest.models) > 1 and analysis.comparison.fairness is not None


def base_in(analysis: Analysis) -> str:
    return base_of(analysis.run, analysis.question, analysis.view.text("against"))


def remedy_in(analysis: Analysis) -> Remedy:
    view = analysis.view
    return remedy(
        analysis.comparison, best=view.text("best"), require=view.texts("require"), base=base_in(analysis)
    )


def any_remedy_in(analysis: Analysis) -> Remedy | None:
    """Like `remedy_in`, for the views that still have something to show if the choice cannot be made."""
    if not can_choose(analysis):
        return None
    try:
        return remedy_in(analysis)
    except EvenhandError:  # the answer's card says why
        return None


def models_in(analysis: Analysis) -> dict[str, Outcomes]:
    question = analysis.question.without_controls()
    return analysis.remember("each model", lambda: each_model(analysis.run, question))


def gains_in(analysis: Analysis, base: str, model: str) -> Gains:
    models = models_in(analysis)
    return analysis.remember(("gains", base, model), lambda: gains(models[base], models[model]))


def scope_of(analysis: Analysis) -> str:
    """Says whom and which groups the models' figures are of."""
    outcomes = analysis.outcomes
    run = analysis.run
    whom = outcomes.rows_in_words(outcomes.size)
    if analysis.question.where:
        whom += f" with {' and '.join(analysis.question.where)}"
    sentences = [f"Measured on {whom}, in groups by {listing(analysis.table.cells.attributes) or 'nothing'}."]
    for name, value in analysis.question.what_if().items():
        if value is not None:
            sentences.append(f"It is a what-if, with the {name} at {exact(value)}.")
    if analysis.question.controls:
        sentences.append("These figures are unadjusted. The gaps after controls have a card of their own.")
    return " ".join([*sentences, kind_of(run).basis(run)]).strip()


def explore_link(analysis: Analysis, model: str, words: str) -> Any:
    """Returns a link that explores a model with the what-ifs that it was compared with."""
    changes: Changes = {"model": model, "tab": None}
    for name, value in analysis.comparison.what_ifs[model].items():
        changes[name] = None if value is None else exact(value)
    return html.A(words, href=analysis.view.changed(changes).link, title=f"Open {model} in Explore")


def form_link(run: Run, words: str) -> Any:
    """Returns a link to the form that builds such an audit, or a sentence for a reader who may not use it."""
    if not visitor().is_analyst:
        return "An analyst can build that."
    if form := kind_of(run).builder(run.manifest):
        return html.A(words, href=parts.link_to("new", form=form))
    return html.A(words, href=parts.link_to("new"))


def following_models(table: Any, models: Sequence[str]) -> Any:
    """Returns a table from `pages/tables.py`, with each of its rows standing for one of these models."""
    _, body = table.children
    for row, model in zip(body.children, models, strict=True):
        setattr(row, "data-chosen", model)
    return table


def _differences(analysis: Analysis, chosen: Remedy) -> list[Difference]:
    key = ("differences", chosen.base, chosen.candidate, tuple(chosen.choice.measures))
    return analysis.remember(key, lambda: chosen.differences(models_in(analysis)))


def _draw(analysis: Analysis) -> Drawn:
    if not can_choose(analysis):
        return Drawn(None, html.P(_what_would_fill_it(analysis)))
    chosen = remedy_in(analysis)
    lead: list[Any] = [chosen.choice.answer]
    if chosen.best is None:
        lead = [html.Span("None will do", className="tag warning"), " ", *lead]
    if chosen.candidate:
        lead += [" ", explore_link(analysis, chosen.candidate, "Open it in Explore")]
    costs = [_cost(difference) for difference in _differences(analysis, chosen)]
    if chosen.candidate and chosen.candidate != chosen.base:  # a gap can close by making everyone worse off
        tally = gains_in(analysis, chosen.base, chosen.candidate).tally()
        costs.append(html.Li([html.Span("Groups", className="tag"), html.Span(tally)]))
    body: list[Any] = [html.Ul(html.Li(lead), className="findings")]
    if chosen.against_the_base:
        body.append(html.P(chosen.against_the_base, className="label"))
    if costs:
        body.append(html.Ul(costs, className="costs"))
    notes = warning_notes([*chosen.left_open, *chosen.choice.doubts, *analysis.comparison.warnings])
    return Drawn(html.Div(body, className="stack"), [html.P(scope_of(analysis)), *notes])


def _cost(difference: Difference) -> Any:
    words, tone = TAGS.get(difference.effect, ("Change", ""))
    sentence = html.Span([difference.sentence, " ", html.Small(difference.measure.meaning)])
    return html.Li([html.Span(words, className=f"tag {tone}"), sentence])


def _what_would_fill_it(analysis: Analysis) -> list[Any]:
    run = analysis.run
    noun = model_noun(run)
    if not run.manifest.models:
        return [f"No {noun} has outcomes to compare, since each failed. The views below say why."]
    if analysis.outcomes.stage_names:
        history = html.A("History", href=analysis.view.changed({"tab": "history"}).link)
        return [
            f"This audit has one {noun}. To see what a change to it has done, add a run and open ",
            history,
            ".",
        ]
    if len(run.manifest.models) == 1:
        words = f"This audit has one {noun}. With another, this tab shows what each gains and costs. "
        return [words, form_link(run, "Build an audit with more")]
    return ["There is no gap to compare on. Tick attributes that make two large groups."]


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    if not can_choose(analysis):
        return []
    chosen = remedy_in(analysis)
    answer = {"answer": chosen.choice.answer, "model": chosen.candidate, "base": chosen.base}
    summaries = analysis.comparison.summaries
    records = []
    for difference in _differences(analysis, chosen):
        name = difference.measure.name
        figures = {"before": summaries[chosen.base][name], "after": summaries[str(chosen.candidate)][name]}
        records.append({**answer, "measure": name, **figures, "effect": difference.effect.value})
    return records or [answer]


ANSWER = Panel(
    "remedy",
    "The best choice",
    [
        "Of the models that meet your rules, this is the best on the measure that you choose. Rules and the"
        " choice go by the estimates, and a note says where the 95% intervals leave that open. A model that"
        " gives nearly everyone one answer is never chosen.",
        "Its gains and costs are measured from the base. A rate or a mean is compared person by person, and"
        " its change has a 95% interval. Any other change is marked as possibly chance if the two intervals"
        " overlap; a measure with no interval is taken as it stands.",
        "The best of many looks a little better than it is. Confirm it on data that took no part in the"
        " choice.",
    ],
    draw=_draw,
    numbers=_numbers,
    form="content",
    role="leading",
)
