"""The hiring audit: applicants, selections, rates and impact ratios by sex, by race and by both."""

from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.report.document import Section, Table
from evenhand_dashboard.report.group_sections import stacked
from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.disclosure import four_fifths
from evenhand_warehouse.disclosure.hiring import HiringTable, hiring_tables
from evenhand_warehouse.disclosure.margins import Ratio
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.estimates import ENDS
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.measures.common import IMPACT_RATIO, SELECTION_RATE
from evenhand_warehouse.wording import counted

TITLE = "Hiring audit"


@dataclass(frozen=True)
class Terms:
    """The rule's words, which differ for a tool that selects and one that scores."""

    count: str
    rate: str
    meaning: str


SELECTING = Terms(
    "Selected",
    "Selection rate",
    "Selected means given the favourable outcome. The selection rate is the share of a category's applicants"
    " who were selected.",
)
SCORING = Terms(
    "Above the median",
    "Scoring rate",
    "The scoring rate is the share of a category's applicants who scored above the median.",
)
SCORING_ADVERSELY = Terms(
    "Not above the median",
    "Scoring rate",
    "A high score is harmful here, so the scoring rate is the share of a category's applicants who scored at"
    " or below the median.",
)


def sections(outcomes: Outcomes, options: ReportOptions) -> tuple[list[str], list[Section]]:
    tables = hiring_tables(outcomes, options.suppress, all_categories=options.all_categories)
    terms = _terms(outcomes)
    if options.all_categories:
        two_per_cent = (
            "Every category has a ratio. The rule would allow leaving out those under 2% of applicants."
        )
    else:
        two_per_cent = (
            "A category with under 2% of the applicants has no ratio, as the rule allows, and is not the one"
            " that others are compared with."
        )
    method = (
        "These are the tables that New York City's Local Law 144 asks of a bias audit. The rule sets no pass"
        " mark, and its audit must be made by an independent auditor. This report is not legal advice.",
        f"{terms.meaning} The impact ratio is that rate over the highest category's.",
        two_per_cent,
        "Below each figure is its 95% interval, which the rule does not ask for. A ratio whose interval"
        " reaches 1 could be chance.",
        four_fifths.METHOD,
    )
    notes = [warning for warning in outcomes.warnings if warning not in outcomes.scope]
    parts = [_section(table, terms) for table in tables]
    return _alerts(tables, options.suppress), [*parts, Section("Method", method, notes=notes)]


def _terms(outcomes: Outcomes) -> Terms:
    if outcomes.is_scoring_rate:
        return SCORING_ADVERSELY if outcomes.adverse else SCORING
    return SELECTING


def _alerts(tables: list[HiringTable], least: int) -> list[str]:
    alerts = []
    if hidden := sum(fields["note"] == "hidden" for table in tables for fields in table.rows.values()):
        alerts.append(
            f"The outcomes of {counted(hidden, 'category', 'categories')} are hidden: those with under"
            f" {least} applicants, and enough others that subtracting one table from another gives no such"
            " few away. Local Law 144 asks for every category's rate, so a copy for that must be made with"
            " suppress at 0."
        )
    if lost := [group.label for table in tables for group in table.lost]:
        alerts.append(
            "This report is incomplete. Among the hidden are categories that should have a ratio:"
            f" {listing(lost)}."
        )
    return alerts


def _section(table: HiringTable, terms: Terms) -> Section:
    rows = [
        [group.label, f"{fields['applicants']:,}", *_cells(fields, is_reference=group == table.reference)]
        for group, fields in table.rows.items()
    ]
    records = [flatten(group.as_dict(), _record(fields, terms)) for group, fields in table.rows.items()]
    header = [" · ".join(table.attributes), "Applicants", terms.count, terms.rate, IMPACT_RATIO.title, "Note"]
    ratios = {
        group: Ratio(fields["impact_ratio"], fields["impact_ratio"], fields["impact_ratio_high"] or 1)
        for group, fields in table.rows.items()
        if fields["impact_ratio"] is not None
    }
    return Section(
        f"By {' and '.join(table.attributes)}",
        four_fifths.under_four_fifths(ratios),
        tables=[Table(header, rows, records)],
        notes=_notes(table),
    )


def _cells(fields: dict[str, Any], *, is_reference: bool) -> list[str]:
    if fields["selected"] is None:
        return ["hidden", "hidden", "hidden", ""]
    ratio = f"{IMPACT_RATIO.show(1)}\nreference" if is_reference else stacked(IMPACT_RATIO, fields)
    return [f"{fields['selected']:,}", stacked(SELECTION_RATE, fields), ratio, fields["note"]]


def _record(fields: dict[str, Any], terms: Terms) -> dict[str, Any]:
    """A workbook always has `selection_rate`, since programs read it."""
    if terms is SELECTING:
        return fields
    return fields | {f"scoring_rate{end}": fields[f"selection_rate{end}"] for end in ENDS}


def _notes(table: HiringTable) -> list[str]:
    if table.reference is None:
        notes = ["No category can be the reference, so there are no ratios."]
    else:
        notes = [f"Ratios compare with {table.reference.label}."]
    compared = sum(fields["impact_ratio"] is not None for fields in table.rows.values())
    if compared > 2:
        notes.append(
            f"The ratios' intervals are widened to allow for chance among all {compared} categories. A test"
            " of one pair alone could find a gap where they reach 1."
        )
    if table.differs:
        notes.append(
            "The dashboard and the standard report compare with another category, the one with the best rate"
            " that we can be sure of, so their ratios differ from these."
        )
    if table.lost:
        notes.append("A hidden category may have a higher rate, which would lower every ratio.")
    unknown = counted(table.unknown, "applicant")
    return [*notes, f"Unknown {' or '.join(table.attributes)}, and so not in this table: {unknown}."]
