"""The panel that opens one query in the rank mapping."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.kinds.queries import answers
from evenhand_dashboard.kinds.queries.figures import query_mapping
from evenhand_dashboard.kinds.queries.figures.candidates import MAX_PARTS, Candidates
from evenhand_dashboard.kinds.queries.query_choice import PARAMETER, Choice
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel, aria
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.kinds.queries import by_query
from evenhand_warehouse.kinds.queries.measures import NDCG, NDKL
from evenhand_warehouse.kinds.queries.one_query import LEFT_OUT, Listing, Pool
from evenhand_warehouse.kinds.queries.outcomes import Results
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.run import Run

BESIDE = "beside"
ITS_POOL = "(pool)"  # in a link, where a model's label could stand
MAX_ATTRIBUTES = 6


def _other_models(analysis: Analysis) -> list[str]:
    return [label for label in analysis.run.entry.models if label != analysis.outcomes.model.label]


def _beside(analysis: Analysis) -> str:
    """Returns the model whose list stands on the left, or `ITS_POOL`."""
    run = analysis.run
    others = _other_models(analysis)
    re_ranked = answers.results(analysis).model_facts.base
    for wanted in (analysis.view.text(BESIDE), re_ranked, kind_of(run).usual_base(run.manifest)):
        if wanted is not None and wanted in (*others, ITS_POOL):
            return wanted
    return ITS_POOL


def _candidates(analysis: Analysis, pool: int) -> Candidates:
    results = answers.results(analysis)
    models = [results]
    if (base := _beside(analysis)) != ITS_POOL:
        models.insert(0, Results(analysis.run, analysis.question.but(model=base)))
    listings = [Listing.of(model, pool) for model in models]
    return Candidates(Pool.of(results, analysis.table.cells, pool), listings, analysis.palette)


def _draw(analysis: Analysis) -> Drawn:
    choice = Choice.of(analysis)
    if choice.pool is None:
        return Drawn([choice.stepper(), tag("div", choice.suggestions(), classes="stack", role="status")])
    candidates = _candidates(analysis, choice.pool)
    body = [choice.stepper(), _heading(analysis, choice.pool, choice.name_of(choice.pool), candidates.pool)]
    if len(candidates.listings) == 1:
        body.append(query_mapping.beside_its_pool(candidates))
    else:
        body += [query_mapping.places_table(candidates), query_mapping.between_models(candidates)]
    partial = ("group",) if len(candidates.parts) >= MAX_PARTS else ()
    return Drawn(body, " ".join(_notes(candidates)), partial=partial)


def _heading(analysis: Analysis, pool: int, name: str, members: Pool) -> Element:
    results = answers.results(analysis)
    about = [f"{shortened(attribute)}: {shortened(value)}" for attribute, value in members.about.items()]
    skews = answers.skews(analysis)
    figures = []
    if not (np.isnan(skews.ndkl[pool]) or skews.ndkl_is_fixed):
        by_chance = NDKL.show(skews.ndkl_by_chance[pool])
        figures.append(f"{NDKL.title} {NDKL.show(skews.ndkl[pool])}, against {by_chance} by chance.")
    if not np.isnan(ndcg := by_query.ndcg(results)[pool]):
        figures.append(f"{NDCG.title} {NDCG.show(ndcg)}.")
    if (members.group == LEFT_OUT).all():
        figures = ["The filter leaves out this query, so it is in none of the other views."]
    elif figures:
        figures.insert(0, f"Under {shortened(results.model.label)}:")
    return tag(
        "div",
        tag("h3", f"Query “{shortened(name)}” ", tag("small", " · ".join(about[:MAX_ATTRIBUTES]))),
        tag("p", " ".join(figures), classes="note"),
        classes="opened",
        aria_live="polite",
    )


def _notes(candidates: Candidates) -> list[str]:
    notes = []
    if not np.isnan(candidates.pool.relevance).all():
        notes.append("The figure at the end of a row is the candidate's relevance.")
    if any((listing.tied > 1).any() for listing in candidates.listings):
        notes.append("Candidates who tie (=) are drawn in random order, and share their places.")
    notes.append("One list is an example, not a finding: among many, some are skewed by chance alone.")
    return notes


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    choice = Choice.of(analysis)
    if choice.pool is None:
        raise EvenhandError(f"No query is called “{analysis.view.text(PARAMETER)}”. Open one first.")
    name = choice.name_of(choice.pool)
    candidates = _candidates(analysis, choice.pool)
    pool = candidates.pool
    groups = [row.group.description for row in analysis.table.rows]
    columns = {
        "query": [name] * len(pool),
        "id": pool.ids.to_pylist(),
        "group": [None if group == LEFT_OUT else groups[group] for group in pool.group.tolist()],
        "relevance": plain(pool.relevance),
    }
    for side, listing in zip(("model", "base"), reversed(candidates.listings), strict=False):
        columns[f"{side}_rank"] = [rank and int(rank) for rank in plain(listing.first)]
        columns[f"{side}_score"] = plain(listing.score)
        columns[f"{side}_top_places"] = plain(listing.selected)
    order = candidates.listings[-1].order.tolist()
    return [{field: values[candidate] for field, values in columns.items()} for candidate in order]


PANEL = Panel(
    name="one-query",
    title="Rank mapping",
    help=[
        "One query's list under the model is on the right. On the left is another model's list of the same"
        " pool, or the groups that make up the pool. A link joins a candidate's two places, or a group to"
        " the first places that it holds.",
        "The first candidates have a row each, with their rank, their group's colour and letter, and their"
        " id. Further down, each is a square, and then a box becomes a bar of its groups' shares. Click a"
        " candidate to find them in both lists. The CSV has the whole pool.",
        "“By chance” is the places in the top that a group's share of this pool would give it. Queries are"
        " ordered by how far their NDKL is above its level by chance. Search lists them by another rule: the"
        " evidence that one group is short. Type a query's name, or a part of it,"
        " and press Enter to open any other.",
    ],
    draw=_draw,
    numbers=_numbers,
    form="content",
    holds_controls=True,
    enlarges=True,
)


def card(run: Run) -> Any:
    label = "Find a query by name"
    tools = [
        dmc.TextInput(
            id=controls.control(PARAMETER), placeholder=label, debounce=True, size="xs", **aria(label=label)
        )
    ]
    if len(run.manifest.models) > 1:
        tools.append(controls.select(BESIDE, "Beside", [], className="inline"))
    return PANEL.card(above=[html.Div(tools, className="toolbar")])


def settings(analysis: Analysis) -> Settings:
    choices = [{"value": label, "label": label} for label in _other_models(analysis)]
    return {
        PARAMETER: {"value": analysis.view.text(PARAMETER) or "", "declared": "typed"},
        BESIDE: {"value": _beside(analysis), "data": [*choices, {"value": ITS_POOL, "label": "Its pool"}]},
    }
