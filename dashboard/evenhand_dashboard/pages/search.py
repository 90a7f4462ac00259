"""Search: the worst- and best-treated groups, for any kind of audit."""

from dataclasses import asdict
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.search_results import search_results
from evenhand_dashboard.pages import contrast, controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.group_panels import evidence_link, unbroken, warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tables import plain_table
from evenhand_warehouse.asking import attribute_names, default_attributes
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.search.listing import Found
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.proxies import Proxy, proxies
from evenhand_warehouse.search.scan import Scan, scan
from evenhand_warehouse.search.sentences import OTHERS_ALIKE, order_of_rows, sentences, shown_p
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted, p_is

DEPTHS = {str(depth): counted(depth, "attribute") for depth in range(1, 6)}
FULL = "full"
ON_THE_PAGE = ("over", "sensitive", "depth", "full")
LISTED, ECHOES_SHOWN = 10, 8


def _options(analysis: Analysis) -> SearchOptions:
    given = analysis.view.given(SearchOptions.options()[name] for name in ON_THE_PAGE)
    given["limit"] = LISTED
    if given.get("depth") == FULL:
        given |= {"depth": None, "full": True}
    options = SearchOptions.of(given, attributes=attribute_names(analysis.run))
    if options.depth > len(DEPTHS):  # others share this server
        raise EvenhandError(f"{option('depth', options.depth)}: here a search goes up to {len(DEPTHS)}.")
    return options


def _scan(analysis: Analysis) -> Scan:
    options, question = _options(analysis), analysis.question.without_groups()
    return analysis.run.remember((options, question), lambda: scan(analysis.outcomes, options))


def _draw_summary(analysis: Analysis) -> Drawn:
    found = _scan(analysis)
    first, *rest = sentences(found)
    link: list[Any] = (
        [" ", html.A("Open it in Explore", href=evidence_link(analysis, found.finding.group, found.measure))]
        if found.finding
        else []
    )
    items = [
        html.Li([unbroken(first), *link], className="headline" if link else ""),
        *(html.Li(unbroken(sentence)) for sentence in rest),
    ]
    return Drawn(html.Ul(items, className="findings"), warning_notes(found.warnings))


def _summary_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    summary = _scan(analysis).summary
    groups = ("lowest", "highest", "strongest")
    return [summary | {name: summary[name] and summary[name]["value"] for name in groups}]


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
    _draw_summary,
    _summary_numbers,
    "content",
)


def _both_ends(analysis: Analysis) -> list[dict[str, Any]]:
    found = _scan(analysis)
    return found.flat_rows([*found.harmed, *found.best])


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
    lambda analysis: Drawn(
        search_results(_scan(analysis)), "Filled: more than chance. Hollow: could be chance."
    ),
    _both_ends,
)


def _value(result: Scan, found: Found) -> list[Any]:
    lines: list[Any] = [result.measure.show(found.fields["value"])]
    if found.alike:
        lines.append(html.Small(f"others alike {result.measure.show(found.alike.value)}"))
        lines.append(html.Small(p_is(found.alike.p_adjusted)))
    return lines


def _verdict(found: Found) -> Any:
    if found.fields["significant"]:
        return html.B("flagged")
    if found.alike and found.alike.significant:
        return [html.B("gap from"), html.Br(), html.B("others alike")]
    return "could be chance"


def _listing(name: str, title: str, help: str, *, worst: bool) -> Panel:
    def draw(analysis: Analysis) -> Drawn:
        result = _scan(analysis)
        if not (listed := result.harmed if worst else result.best):
            undirected = f"The {result.measure.words} has no better end, so both ends are in the other list."
            return Drawn(None, "No group is on this side of everyone." if result.measure.harm else undirected)

        def link(found: Found) -> Any:
            return html.A(found.group.conditions, href=evidence_link(analysis, found.group, result.measure))

        def cells(found: Found) -> list[Any]:
            fields, echoes = found.fields, found.echoes
            more = [html.Li(f"and {len(echoes) - ECHOES_SHOWN:,} more")] if len(echoes) > ECHOES_SHOWN else []
            folded = [
                html.Summary(counted(len(echoes), "echo", "echoes")),
                html.Ul([*(html.Li(link(e)) for e in echoes[:ECHOES_SHOWN]), *more]),
            ]
            return [
                [link(found), html.Details(folded) if echoes else None],
                f"{fields['size']:,}",
                _value(result, found),
                f"{fields['z']:+.1f}".replace("-", "−"),
                shown_p(result, found),
                _verdict(found),
            ]

        header = ["Group", "Size", result.measure.title, "z", "Adjusted p", "Verdict"]
        table = plain_table(header, [cells(found) for found in listed])
        return Drawn(table, order_of_rows(result) if worst else None)

    def numbers(analysis: Analysis) -> list[dict[str, Any]]:
        result = _scan(analysis)
        return result.flat_rows(result.harmed if worst else result.best)

    echo = (
        "An echo is a flagged group that overlaps a stronger one and adds little to it. Size counts those in"
        " the measure's denominator, and z is the distance from everyone in standard errors."
    )
    return Panel(name, title, [help, echo], draw, numbers, "content")


WORST = _listing(
    "worst",
    "Worst treated",
    "Gaps by a sensitive attribute come first, and then the strongest evidence of harm."
    f" “Others alike” is {OTHERS_ALIKE} The p under it tests that gap, while z, the adjusted p and “flagged”"
    " are against everyone.",
    worst=True,
)
BEST = _listing(
    "best", "Best treated", "The other end has a test of its own, and is never a finding.", worst=False
)


def _proxies(analysis: Analysis) -> list[Proxy]:
    names = analysis.question.by or default_attributes(analysis.run)
    return analysis.remember("proxies", lambda: proxies(analysis.outcomes, names))


def _draw_proxies(analysis: Analysis) -> Drawn:
    rows = [[proxy.attribute, proxy.sensitive, f"{proxy.association:.2f}"] for proxy in _proxies(analysis)]
    if not rows:
        return Drawn(None, "No other attribute on its own says much about those ticked under Attributes.")
    return Drawn(plain_table(["Attribute", "Hints at", "Association"], rows))


PROXIES = Panel(
    "proxies",
    "Proxies",
    [
        "The attributes most associated with those that you ticked (Cramér's V: 0 is unrelated, and 1 gives"
        " it away). A model that never sees a sensitive attribute can still treat people by it through these."
    ],
    _draw_proxies,
    lambda analysis: [asdict(proxy) for proxy in _proxies(analysis)],
    "content",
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
    options, run = _options(analysis), analysis.run
    over = [run.attribute(name, "Search over").name for name in options.over]
    sensitive = [run.attribute(name, "Sensitive attributes").name for name in options.sensitive]
    names = [attribute.name for attribute in run.manifest.attributes]
    return {
        "over": {"value": over, "data": names},
        "sensitive": {"value": sensitive, "data": names},
        "depth": {"value": FULL if options.full else str(options.depth)},
    }
