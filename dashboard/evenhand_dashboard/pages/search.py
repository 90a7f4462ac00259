"""Search: the worst- and best-treated groups, for any kind of audit."""

from dataclasses import asdict
from typing import Any

from dash import Dash, html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.search_results import search_results
from evenhand_dashboard.pages import contrast, controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import evidence_link, unbroken, warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tables import result_table
from evenhand_warehouse.asking import attribute_names, default_attributes
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.search.listing import Found
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.proxies import Proxy, proxies
from evenhand_warehouse.search.scan import Scan, scan
from evenhand_warehouse.search.sentences import OTHERS_ALIKE, order_of_rows, sentences
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.tables.search import format_proxies, format_search
from evenhand_warehouse.wording import counted

MAX_DEPTH = 5  # others share this server
DEPTHS = {str(depth): counted(depth, "attribute") for depth in range(1, MAX_DEPTH + 1)}
FULL = "full"
ON_THE_PAGE = ("over", "sensitive", "depth", "full")
MAX_LISTED = 10
MAX_ECHOES = 8
ABOUT_ECHOES = (
    "An echo is a flagged group that overlaps a stronger one and adds little to it. Size counts those in"
    " the measure's denominator, and z is the distance from everyone in standard errors."
)


def _options(analysis: Analysis) -> SearchOptions:
    given = analysis.view.given(SearchOptions.options()[name] for name in ON_THE_PAGE)
    given["limit"] = MAX_LISTED
    if given.get("depth") == FULL:
        given |= {"depth": None, "full": True}
    options = SearchOptions.of(given, attributes=attribute_names(analysis.run))
    if options.depth > MAX_DEPTH:
        raise EvenhandError(f"{option('depth', options.depth)}: here a search goes up to {MAX_DEPTH}.")
    return options


def _scan(analysis: Analysis) -> Scan:
    options = _options(analysis)
    key = (options, analysis.question.without_groups())
    return analysis.run.remember(key, lambda: scan(analysis.outcomes, options))


def _draw_summary(analysis: Analysis) -> Drawn:
    search = _scan(analysis)
    first, *rest = [unbroken(sentence) for sentence in sentences(search)]
    if search.finding:
        link = evidence_link(analysis, search.finding.group, search.measure)
        lead = html.Li([first, " ", html.A("Open it in Explore", href=link)], className="headline")
    else:
        lead = html.Li(first)
    items = [lead, *(html.Li(sentence) for sentence in rest)]
    return Drawn(html.Ul(items, className="findings"), warning_notes(search.warnings))


def _summary_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    """Returns the summary as one row, in which each group stands as its value."""
    summary = dict(_scan(analysis).summary)
    for name in ("lowest", "highest", "strongest"):
        if summary[name] is not None:
            summary[name] = summary[name]["value"]
    return [summary]


SUMMARY = Panel(
    "search",
    "Search",
    [
        "The search tries every group that a few attribute values can make, and sets each against everyone.",
        "Among thousands of groups some will look badly treated by luck. So the outcomes are shuffled 999"
        " times, and a group is flagged only if it is more extreme than the most extreme group in 95% of the"
        " shuffles. The gap by chance is the mean distance from lowest to highest in those shuffles.",
        "A flagged group shows a gap, and not its cause. Attributes that rightly bear on a decision will be"
        " flagged too: name only those that should not.",
        "Groups that show a gap by a sensitive attribute come first. Such a group has a test of its own,"
        " against the others who match it on its other attributes, so it need not be flagged.",
    ],
    draw=_draw_summary,
    numbers=_summary_numbers,
    form="content",
)


def _draw_both_ends(analysis: Analysis) -> Drawn:
    return Drawn(search_results(_scan(analysis)), "Filled: more than chance. Hollow: could be chance.")


def _both_ends_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    search = _scan(analysis)
    return search.flat_rows([*search.harmed, *search.best])


ENDS = Panel(
    "search-ends",
    "Both ends",
    [
        "The groups with the strongest evidence at each end. A filled dot is more than chance would give in a"
        " search this wide, and a hollow one is not. Click a dot to open its group in Explore.",
        "The lines are each group's own 95% interval. They take no account of the search, so go by the dots.",
        "A gap by a sensitive attribute is measured from its diamond: the others who match the group on its"
        " other attributes.",
    ],
    draw=_draw_both_ends,
    numbers=_both_ends_numbers,
)


def _draw_worst(analysis: Analysis) -> Drawn:
    search = _scan(analysis)
    return _listing(analysis, search.harmed, order_of_rows(search))


def _draw_best(analysis: Analysis) -> Drawn:
    return _listing(analysis, _scan(analysis).best)


def _listing(analysis: Analysis, listed: list[Found], note: str | None = None) -> Drawn:
    search = _scan(analysis)
    if listed:
        links = [_with_echoes(analysis, found, search.measure) for found in listed]
        return Drawn(result_table(format_search(search, listed), {"group": links}), note)
    if search.measure.harm:
        return Drawn(None, "No group is on this side of everyone.")
    return Drawn(None, f"The {search.measure.words} has no better end, so both ends are in the other list.")


def _with_echoes(analysis: Analysis, found: Found, measure: Measure) -> list[Any]:
    """Returns a link to the group, with links to its echoes folded under it."""

    def link(group: Group) -> Any:
        return html.A(group.conditions, href=evidence_link(analysis, group, measure))

    if not found.echoes:
        return [link(found.group)]
    items = [html.Li(link(echo.group)) for echo in found.echoes[:MAX_ECHOES]]
    if len(found.echoes) > MAX_ECHOES:
        items.append(html.Li(f"and {len(found.echoes) - MAX_ECHOES:,} more"))
    count = html.Summary(counted(len(found.echoes), "echo", "echoes"))
    return [link(found.group), html.Details([count, html.Ul(items)])]


def _worst_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    search = _scan(analysis)
    return search.flat_rows(search.harmed)


def _best_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    search = _scan(analysis)
    return search.flat_rows(search.best)


WORST = Panel(
    "worst",
    "Worst treated",
    [
        "Gaps by a sensitive attribute come first, and then the strongest evidence of harm."
        f" “Others alike” is {OTHERS_ALIKE} The p under it tests that gap, while z, the adjusted p and"
        " “flagged” are against everyone.",
        ABOUT_ECHOES,
    ],
    draw=_draw_worst,
    numbers=_worst_numbers,
    form="content",
)
BEST = Panel(
    "best",
    "Best treated",
    ["The other end has a test of its own, and is never a finding.", ABOUT_ECHOES],
    draw=_draw_best,
    numbers=_best_numbers,
    form="content",
)


def _proxies(analysis: Analysis) -> list[Proxy]:
    names = analysis.question.by or default_attributes(analysis.run)
    return analysis.remember("proxies", lambda: proxies(analysis.outcomes, names))


def _draw_proxies(analysis: Analysis) -> Drawn:
    hints = _proxies(analysis)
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

PANELS = (SUMMARY, ENDS, WORST, BEST, PROXIES)


def layout(run: Run) -> tuple[list[Any], list[Any]]:
    tools = [
        contrast.measure(),
        contrast.several("over", "Search over", "All useful ones"),
        contrast.several("sensitive", "Sensitive attributes", "The audit's own"),
        controls.select("depth", "A group names up to", DEPTHS | {FULL: "Exactly all of them"}),
        contrast.min_size(),
    ]
    beside = [SUMMARY.card(above=[html.Div(tools, className="row")]), ENDS.card()]
    return beside, [html.Div([WORST.card(), BEST.card()], className="pair"), PROXIES.card()]


def settings(analysis: Analysis) -> Settings:
    """Returns the value and the choices of each control on this tab."""
    run = analysis.run
    options = _options(analysis)
    over = [run.attribute(name, option("over")).name for name in options.over]
    sensitive = [run.attribute(name, option("sensitive")).name for name in options.sensitive]
    depth = FULL if options.full else str(options.depth)
    return {
        "over": {"value": over, "data": attribute_names(run)},
        "sensitive": {"value": sensitive, "data": attribute_names(run)},
        "depth": {"value": depth},
    }


def register(app: Dash, store: Store) -> None:
    """Adds what the tab asks the server for."""
