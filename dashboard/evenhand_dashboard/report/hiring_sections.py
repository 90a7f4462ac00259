"""The hiring audit: applicants, selections, rates and impact ratios by sex, by race and by both."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.options import ReportOptions
from evenhand_dashboard.report.public_summary import View, public_summary
from evenhand_warehouse.disclosure import four_fifths
from evenhand_warehouse.disclosure.hiring import Category, HiringTable, hiring_tables_by_stage
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.tables.hiring import format_hiring, note_on
from evenhand_warehouse.wording import counted

TITLE = "Hiring audit"
OF_A_STAGE = "These tables are of those who were decided at this stage. The selected passed it."
OF_THE_WHOLE = (
    "These tables are of all who have a final decision. The selected passed every stage. An even result here"
    " does not undo a gap at a single stage."
)


@dataclass(frozen=True)
class Terms:
    """The rule's words, which differ for a tool that selects and one that scores.

    Attributes:
        count: The heading of those with the favourable outcome.
        rate: The heading of their share of a category.
        meaning: What that share is. `{counted}` stands for the applicants, or their applications.
    """

    count: str
    rate: str
    meaning: str


SELECTING = Terms(
    "Selected",
    "Selection rate",
    "Selected means given the favourable outcome. The selection rate is the share of a category's"
    " {counted} were selected.",
)
SCORING = Terms(
    "Above the median",
    "Scoring rate",
    "The scoring rate is the share of a category's {counted} scored above the median.",
)
SCORING_ADVERSELY = Terms(
    "Not above the median",
    "Scoring rate",
    "A high score is harmful here, so the scoring rate is the share of a category's {counted} scored at"
    " or below the median.",
)


def sections(outcomes: Outcomes, options: ReportOptions) -> tuple[list[str], list[Section]]:
    """Returns the alerts with which the report opens, and its sections."""
    views = hiring_tables_by_stage(outcomes, options.suppress, all_categories=options.all_categories)
    terms = _terms(outcomes)
    if options.all_categories:
        two_per_cent = (
            "Every category has a ratio. The rule would allow leaving out those under 2% of applicants."
        )
    elif outcomes.people_recur:
        two_per_cent = (
            "A category with under 2% of the applications, and under 2% of the applicants too, has no ratio,"
            " as the rule allows, and is not the one that others are compared with."
        )
    else:
        two_per_cent = (
            "A category with under 2% of the applicants has no ratio, as the rule allows, and is not the one"
            " that others are compared with."
        )
    meaning = terms.meaning.format(counted="applications that" if outcomes.people_recur else "applicants who")
    intervals = (
        "Below each figure is its 95% interval, which the rule does not ask for. A ratio whose interval"
        " reaches 1 could be chance."
    )
    if outcomes.looks > 1:
        intervals += " The ratios' intervals are widened, since every stage is tested as well as the whole."
    if outcomes.people_recur:
        meaning += (
            " Some people applied more than once. Applicants counts each person once. Selections and rates"
            " count applications, and the intervals allow for one person's applications going together."
        )
    method = (
        "These are the tables that New York City's Local Law 144 asks of a bias audit. The rule sets no pass"
        " mark, and its audit must be made by an independent auditor. This report is not legal advice, and"
        " does not say that the rule is met.",
        f"{meaning} The impact ratio is a category's rate over the highest.",
        two_per_cent,
        intervals,
        four_fifths.METHOD,
    )
    notes = [warning for warning in outcomes.warnings if warning not in outcomes.scope + outcomes.alerts]
    not_given, summary = public_summary(views, options.cover_texts)
    alerts = _alerts([table for _, tables in views for table in tables], options.suppress)
    return [*alerts, *not_given], [summary, *_tables(views, terms), Section("Method", method, notes=notes)]


def _tables(views: Sequence[View], terms: Terms) -> list[Section]:
    """Returns a section for each table. Any stages come before the whole, which could hide their gaps."""
    whole, *stages = views
    if not stages:
        return [_section(table, terms) for table in whole[1]]
    parts = []
    for outcomes, tables in (*stages, whole):
        lead = OF_A_STAGE if outcomes.stage else OF_THE_WHOLE
        name = across_stages.label(outcomes.stage, outcomes.came_from) if outcomes.stage else "all stages"
        parts.append(Section(outcomes.stage_words, [lead], new_page=True))
        for table in tables:
            section = _section(table, terms)
            parts.append(replace(section, title=f"{section.title}: {name}", level=2))
    return parts


def _terms(outcomes: Outcomes) -> Terms:
    if not outcomes.is_scoring_rate:
        return SELECTING
    if outcomes.adverse:
        return SCORING_ADVERSELY
    return SCORING


def _alerts(tables: list[HiringTable], suppress: int) -> list[str]:
    hidden: list[Category] = []
    for table in tables:
        hidden += [category for category in table.categories if category.is_hidden]
    number = len({category.group for category in hidden})  # each stage has the same categories again
    alerts = []
    if hidden:
        alerts.append(
            f"The outcomes of {counted(number, 'category', 'categories')} are hidden: those with under"
            f" {suppress} applicants, and enough others that subtracting one table from another gives no such"
            " few away. Local Law 144 asks for every category's rate, so a copy for that must be made with"
            " suppress at 0."
        )
    if lost := dict.fromkeys(category.group.label for category in hidden if category.is_large):
        alerts.append(
            "This report is incomplete. Among the hidden are categories that should have a ratio:"
            f" {listing(lost)}."
        )
    return alerts


def _section(table: HiringTable, terms: Terms) -> Section:
    formatted = format_hiring(table, count_title=terms.count, rate_title=terms.rate)
    return Section(
        f"By {' and '.join(table.attributes)}",
        paragraphs=formatted.conclusions,
        tables=[formatted],
        records=[_record(category, terms, people_recur=table.people_recur) for category in table.categories],
        notes=[note.text for note in formatted.notes],
    )


def _record(category: Category, terms: Terms, *, people_recur: bool) -> dict[str, Any]:
    sizes = {"applicants": category.applicants}
    if people_recur:
        sizes = {"applicants": category.people, "applications": category.applicants}
    fields = {**sizes, **category.figures, "note": note_on(category)}
    if terms is not SELECTING:  # it keeps `selection_rate` too, since programs read that
        for end in ENDS:
            fields[f"scoring_rate{end}"] = fields[f"selection_rate{end}"]
    return flatten(category.group.as_dict(), fields)
