"""Search: the worst- and best-treated groups, for any kind of audit."""

from dataclasses import asdict
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.search_dots import search_dots
from evenhand_dashboard.pages import contrast, controls, searching
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import VERDICTS, evidence_link, unbroken, warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards
from evenhand_dashboard.pages.tables import result_table
from evenhand_warehouse.asking import attribute_names, default_attributes
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.readable import LONGEST_CELL, shortened
from evenhand_warehouse.search.listing import Found
from evenhand_warehouse.search.options import DEFAULT_DEPTH
from evenhand_warehouse.search.proxies import Proxy, possible_proxies, proxies
from evenhand_warehouse.search.scan import Scan
from evenhand_warehouse.search.sentences import (
    OTHERS_ALIKE,
    controls_in_words,
    order_of_rows,
    strength_of_the_finding,
    with_their_groups,
)
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.tables.search import format_proxies, format_search, format_skewed
from evenhand_warehouse.wording import counted

DEPTHS = {str(depth): f"Up to {counted(depth, 'attribute')}" for depth in range(1, searching.MAX_DEPTH + 1)}
MAX_ECHOES = 8
MAX_TRIED_AS_PROXIES = 30  # on the page; the CSV tries all
ABOUT_ROWS = (
    "Click a row to open its group in Explore. Size is all its members, as there. Counted, where it is shown,"
    " is those of them who count toward the measure. Where people recur, their rows are counted too.",
    "A flagged group that overlaps a stronger one and adds little is folded under it. z is the distance from"
    " everyone in standard errors.",
)


def _draw_summary(analysis: Analysis, search: Scan) -> Drawn:
    words, tone = VERDICTS[strength_of_the_finding(search)]
    items: list[Any] = []
    for sentence, found in with_their_groups(search):
        item: list[Any] = [unbroken(sentence)]
        if not items:
            item = [html.Span(words, className=f"tag {tone}"), " ", *item]
        if found:
            item += [" ", html.A("Open it in Explore", href=_link_to(analysis, found, search.measure))]
        items.append(html.Li(item))
    answer = [html.Ul(items, className="findings"), html.Div(_main_figures(search), className="figures")]
    notes = warning_notes([*_narrowed(analysis), *search.warnings])
    if search.controls:
        notes.insert(0, html.P(controls_in_words(search)))
    return Drawn(html.Div(answer, className="answer"), notes)


def _link_to(analysis: Analysis, found: Found, measure: Measure) -> str:
    """Returns a link to Explore that follows a group, at the stage where it was found."""
    return evidence_link(analysis, found.group, measure, stage=found.stage)


def _main_figures(search: Scan) -> list[Any]:
    everyone = "everyone, all stages together" if search.parts else "everyone"
    searched = "Groups searched after controls" if search.controls else "Groups searched"
    if search.parts:
        searched += ", adding up the stages"
    figures = {
        searched: f"{search.summary['searched']:,}",
        f"{search.measure.title}, {everyone}": search.measure.show(search.summary["overall"]),
    }
    return [html.Span([html.Span(f"{title} "), html.B(figure)]) for title, figure in figures.items()]


def _narrowed(analysis: Analysis) -> list[str]:
    """Returns a warning if the search is less deep than usual, though the reader did not choose that."""
    depth = searching.options_of(analysis).depth
    if analysis.view.text("depth") or depth == DEFAULT_DEPTH:
        return []
    return [
        f"There are so many attributes that a group names at most {depth} of them. To go deeper, choose fewer"
        f" under {option('over')}."
    ]


def _summary_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    """Returns a row for the summary, or for that of each stage. In it each group stands as its value."""
    search = searching.finished(analysis)
    summary = search.summary
    rows = [dict(row) for row in summary.get("stages", [summary])]
    for row in rows:
        if search.controls:
            row["controls"] = ",".join(search.controls.names)
        for name in ("lowest", "highest", "strongest"):
            if row[name] is not None:
                row[name] = row[name]["value"]
    return rows


SUMMARY = Panel(
    "search",
    "What the search found",
    [
        "The search tries every group that a few attribute values can make, and sets each against everyone."
        " Depth is how many attributes one group may name.",
        "Among thousands of groups some will look badly treated by luck. So the outcomes are shuffled 999"
        " times, and a group is flagged only if it is more extreme than the most extreme group in 95% of the"
        " shuffles. The gap by chance is the mean distance from lowest to highest in those shuffles.",
        "Where people recur, each is shuffled with all their rows, and otherwise rows are shuffled inside any"
        " pools that they compete in. A group made of whole pools gets just its share, and is not tried.",
        "A flagged group shows a gap, and not its cause. Attributes that rightly bear on a decision will be"
        " flagged too: name only those that should not.",
        "Groups that show a gap by a sensitive attribute come first. Such a group has a test of its own,"
        " against the others who match it on its other attributes, so it need not be flagged.",
        "Where a decision is made in stages, the whole and each stage are searched, and a flag allows for all"
        " those searches. A row opens its group at its stage.",
        "With Controls in the sidebar, the tests are of the gap that is left after them. Nothing is then"
        " shuffled: what the controls leave of each outcome stays put, and its sign is drawn 999 times.",
        "A long search shows how far it has got, and can be stopped. That stops it for you alone.",
    ],
    draw=searching.leading(_draw_summary),
    numbers=_summary_numbers,
    form="content",
    role="leading",
)


def _draw_both_ends(analysis: Analysis, search: Scan) -> Drawn:
    chart = search_dots(search, lambda found: _link_to(analysis, found, search.measure))
    return Drawn(
        chart, "Filled: more than chance. Hollow: could be chance. Click a row to open it in Explore."
    )


def _both_ends_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    search = searching.finished(analysis)
    return search.flat_rows([*search.harmed, *search.best])


ENDS = Panel(
    "search-ends",
    "Both ends",
    [
        "The groups with the strongest evidence at each end. A filled dot is more than chance would give in a"
        " search this wide, and a hollow one is not. Click a row to open its group in Explore.",
        "The lines are each group's own 95% interval. They take no account of the search, so go by the dots.",
        "A gap by a sensitive attribute is measured from its diamond: the others who match the group on its"
        " other attributes. With controls, a dot is the gap after them: from those others where that is"
        " more than chance, and else from everyone else.",
    ],
    draw=searching.following(_draw_both_ends),
    numbers=_both_ends_numbers,
    form="content",
    holds_controls=True,
)


def _draw_worst(analysis: Analysis, search: Scan) -> Drawn:
    return _listing(analysis, search, search.harmed, note=order_of_rows(search))


def _draw_best(analysis: Analysis, search: Scan) -> Drawn:
    return _listing(analysis, search, search.best)


def _listing(analysis: Analysis, search: Scan, listed: list[Found], *, note: str | None = None) -> Drawn:
    if listed:
        links = [_with_echoes(analysis, found, search.measure) for found in listed]
        return Drawn(result_table(format_search(search, listed), {"group": links}), note)
    if search.measure.harm:
        return Drawn(None, "No group is on this side of everyone.")
    return Drawn(None, f"The {search.measure.words} has no better end, so both ends are in the other list.")


def _with_echoes(analysis: Analysis, found: Found, measure: Measure) -> list[Any]:
    """Returns a link to the group, with links to its echoes folded under it."""

    def link(row: Found) -> Any:
        return html.A(row.group.conditions, href=_link_to(analysis, row, measure))

    if not found.echoes:
        return [link(found)]
    items = [html.Li(link(echo)) for echo in found.echoes[:MAX_ECHOES]]
    if len(found.echoes) > MAX_ECHOES:
        items.append(html.Li(f"and {len(found.echoes) - MAX_ECHOES:,} more"))
    count = html.Summary(counted(len(found.echoes), "group much like it", "groups much like it"))
    return [link(found), html.Details([count, html.Ul(items)])]


def _worst_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    search = searching.finished(analysis)
    return search.flat_rows(search.harmed)


def _best_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    search = searching.finished(analysis)
    return search.flat_rows(search.best)


WORST = Panel(
    "worst",
    "Worst treated",
    [
        "Gaps by a sensitive attribute come first, and then the strongest evidence of harm."
        f" “Others alike” is {OTHERS_ALIKE} The p under it tests that gap, while z, the adjusted p and"
        " “flagged” are against everyone. With controls, “alike” is the gap from those others after them.",
        *ABOUT_ROWS,
    ],
    draw=searching.following(_draw_worst),
    numbers=_worst_numbers,
    form="content",
)
BEST = Panel(
    "best",
    "Best treated",
    ["The other end has a test of its own, and is never a finding.", *ABOUT_ROWS],
    draw=searching.following(_draw_best),
    numbers=_best_numbers,
    form="content",
)


def _draw_skewed(analysis: Analysis, search: Scan) -> Drawn:
    skewed = search.skewed
    if not skewed:
        return Drawn(None)
    notes = [html.P(sentence) for sentence in skewed.sentences]
    if not skewed.listed:
        return Drawn(None, notes)
    links = []
    for pool in skewed.listed:
        view = analysis.view.changed({"tab": None, skewed.noun: pool.name})
        if pool.group.attributes != analysis.question.by:
            view = view.changed({"by": pool.group.attributes, "group": None, "reference": None, "pin": None})
        links.append(html.A(shortened(pool.name, LONGEST_CELL), href=f"{view.link}#one-{skewed.noun}"))
    return Drawn(result_table(format_skewed(skewed), {skewed.noun: links}), notes)


def _skewed_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    skewed = searching.finished(analysis).skewed
    return skewed.flat_rows() if skewed else []


SKEWED = Panel(
    "skewed",
    "Most skewed lists",
    [
        "The single lists in which a group is most surely short of its share of the top places. p is the"
        " chance of so few if that list's places were drawn by lot, so tiny pools do not come first.",
        "Among many lists some will look skewed by luck. “So skewed” counts the lists with a p as low, and"
        " “By chance” is the most of those that luck would give on average. A list is flagged if that is"
        " under 0.05. Click a row to open it in Explore.",
    ],
    draw=searching.following(_draw_skewed),
    numbers=_skewed_numbers,
    form="content",
)


def _proxies(analysis: Analysis, most_tried: int | None = None) -> list[Proxy]:
    names = analysis.question.by or default_attributes(analysis.run)
    return analysis.remember(("proxies", most_tried), lambda: proxies(analysis.outcomes, names, most_tried))


def _draw_proxies(analysis: Analysis) -> Drawn:
    hints = _proxies(analysis, MAX_TRIED_AS_PROXIES)
    possible = len(possible_proxies(analysis.run.manifest))
    if possible > MAX_TRIED_AS_PROXIES:
        tried = f"the first {MAX_TRIED_AS_PROXIES} of {possible:,} attributes"
        if not hints:  # it has a body, or its card would have no CSV
            return Drawn(html.P(f"None of {tried} says much about those ticked."), "The CSV tries them all.")
        return Drawn(result_table(format_proxies(hints)), f"Only {tried} were tried. The CSV tries them all.")
    if not hints:
        return Drawn(None, "No other attribute on its own says much about those ticked under Attributes.")
    return Drawn(result_table(format_proxies(hints)))


PROXIES = Panel(
    "proxies",
    "Proxies",
    [
        "The attributes most associated with those that you ticked (Cramér's V: 0 is unrelated, and 1 gives"
        " it away). A model that never sees a sensitive attribute can still treat people by it through these."
    ],
    draw=_draw_proxies,
    numbers=lambda analysis: [asdict(proxy) for proxy in _proxies(analysis)],
    form="content",
)

PANELS = (SUMMARY, ENDS, WORST, BEST, SKEWED, PROXIES)


def _attributes(name: str, label: str, placeholder: str) -> Any:
    """Returns a list of attributes that narrows as the reader types, since there may be hundreds."""
    choice = contrast.several(name, label, placeholder)
    choice.searchable = True
    return choice


def layout(run: Run) -> Cards:
    tools = [
        contrast.measure(),
        _attributes("over", "Search over", "All useful ones"),
        _attributes("sensitive", "Sensitive attributes", "The audit's own"),
        controls.select("depth", "Depth", DEPTHS | {searching.FULL: "Every attribute at once"}),
        contrast.min_size(),
    ]
    beside = [SUMMARY.card(), ENDS.card(above=[html.Div(tools, className="row wraps")])]
    ends = html.Div([WORST.card(), BEST.card()], className="pair listings")
    return beside, [ends, html.Div(SKEWED.card(), className="pair listings")]


def settings(analysis: Analysis) -> Settings:
    """Returns the value and the choices of each control on this tab."""
    run = analysis.run
    options = searching.options_of(analysis)
    over = [run.attribute(name, option("over")).name for name in options.over]
    sensitive = [run.attribute(name, option("sensitive")).name for name in options.sensitive]
    depth = searching.FULL if options.full else str(options.depth)
    return {
        "over": {"value": over, "data": attribute_names(run)},
        "sensitive": {"value": sensitive, "data": attribute_names(run)},
        "depth": {"value": depth},
    }
