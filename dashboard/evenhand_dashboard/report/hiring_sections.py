"""The hiring audit: applicants, selections, rates and impact ratios by sex, by race and by both."""

from evenhand_dashboard.report import four_fifths
from evenhand_dashboard.report.document import Section, Table
from evenhand_dashboard.report.group_sections import stacked
from evenhand_warehouse.disclosure.hiring import HiringTable, hiring_tables
from evenhand_warehouse.disclosure.margins import Ratio
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.measures.ranking import IMPACT_RATIO, SELECTION_RATE
from evenhand_warehouse.wording import counted

TITLE = "Hiring audit"
MEASURES = (SELECTION_RATE, IMPACT_RATIO)


def sections(outcomes: Outcomes, least: int) -> tuple[list[str], list[Section]]:
    tables = hiring_tables(outcomes, least)
    hidden = sum(fields["note"] == "hidden" for table in tables for fields in table.rows.values())
    alerts = [
        f"The outcomes of {counted(hidden, 'category', 'categories')} are hidden: those with under {least}"
        " applicants, and enough others that subtracting one table from another gives no such few away."
        " Local Law 144 asks for every category's rate, so a copy for that must be made with suppress at 0."
    ] * bool(hidden)
    if lost := [group.label for table in tables for group in table.lost]:
        alerts.append(
            "This report is incomplete. Among the hidden are large categories, whose ratios are not"
            f" reported: {listing(lost)}."
        )
    method = (
        "These are the tables that New York City's Local Law 144 asks of a bias audit. The rule sets no pass"
        " mark, and its audit must be made by an independent auditor. This report is not legal advice.",
        "Selected means given the favourable outcome. The selection rate is the share of a category's"
        " applicants who were selected, and the impact ratio is that rate over the most selected category's.",
        "A category with under 2% of the applicants has no ratio, as the rule allows. One marked small has"
        f" under {outcomes.question.min_size} applicants. Neither sets the rate that others are compared"
        " with, so a small one's ratio can exceed 1.",
        "Below each figure is its 95% interval, which the rule does not ask for. A ratio whose interval"
        " includes 1 could be chance.",
        four_fifths.METHOD,
    )
    return alerts, [*map(_section, tables), Section("Method", method, notes=outcomes.warnings)]


def _section(table: HiringTable) -> Section:
    names = " and ".join(table.attributes)
    rows = [
        [
            group.label,
            f"{fields['applicants']:,}",
            *(
                ["hidden"] * 3 + [""]
                if fields["selected"] is None
                else [f"{fields['selected']:,}", *(stacked(m, fields) for m in MEASURES), fields["note"]]
            ),
        ]
        for group, fields in table.rows.items()
    ]
    records = [flatten(group.as_dict(), fields) for group, fields in table.rows.items()]
    header = [" · ".join(table.attributes), "Applicants", "Selected", *(m.title for m in MEASURES), "Note"]
    notes = [
        f"Ratios compare with {table.reference.label}."
        if table.reference
        else "No category can be the reference, so there are no ratios.",
        *["A hidden category may have a higher rate, which would lower every ratio."] * bool(table.lost),
        f"Unknown {' or '.join(table.attributes)}, and so not in this table:"
        f" {counted(table.unknown, 'applicant')}.",
    ]
    large = {
        group: Ratio(ratio, ratio, fields["impact_ratio_high"] or 1)
        for group, fields in table.rows.items()
        if not fields["note"] and (ratio := fields[IMPACT_RATIO.name]) is not None
    }
    return Section(
        f"By {names}",
        four_fifths.under_four_fifths(large),
        tables=[Table(header, rows, records)],
        notes=notes,
    )
