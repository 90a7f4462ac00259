"""What New York's rule asks an employer to publish of a bias audit, beside its tables (6 RCNY § 5-303)."""

from collections.abc import Sequence

from evenhand_dashboard.report.cover import Cover
from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.headcounts import whom_it_counts
from evenhand_warehouse.disclosure.categories import TABLES, is_unknown
from evenhand_warehouse.disclosure.hiring import HiringTable
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.impact_ratio import is_under_four_fifths
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.kind import kind_of

NOT_GIVEN = "Not given"
MAX_NAMED = 20
LEAD = (
    "New York City's rule on automated employment decision tools (6 RCNY § 5-303) asks an employer to publish"
    " the items below. The tables that follow are part of this summary: they give each category's applicants,"
    " rate and impact ratio."
)
TEST_DATA = (
    "If the data is test data, the rule also asks why historical data was not used, and how the test data was"
    " generated and obtained (6 RCNY § 5-302(b))."
)

View = tuple[Outcomes, Sequence[HiringTable]]


def public_summary(views: Sequence[View], cover: Cover) -> tuple[list[str], Section]:
    """Returns an alert if an item that only the author knows is missing, and the section.

    Args:
        views: The tables of the whole, and then those of any stages.
        cover: What the author gave.
    """
    outcomes, _ = views[0]
    without_a_ratio = _under_two_per_cent(views)
    facts = {
        "Date of the bias audit": cover.date,
        "Distribution date of the tool": cover.distribution_date,
        "Source and explanation of the data": cover.source,
        "What the tables count": _what_is_counted(outcomes),
        "People in an unknown category": _unknown(outcomes),
        "Categories with no impact ratio": without_a_ratio or "None is left out for being under 2%.",
    }
    if without_a_ratio:
        facts["Auditor's reason for the 2% exclusion"] = cover.justification

    if len(views) > 1:
        facts["Stages with a ratio below four fifths"] = _stages_under_four_fifths(views[1:])

    alerts = []
    if missing := [label.lower() for label, text in facts.items() if not text]:
        alerts.append(f"The public summary is not complete. Not given: {'; '.join(missing)}.")
    shown = [(label, text or NOT_GIVEN) for label, text in facts.items()]
    return alerts, Section("Public summary", [LEAD], facts=shown, notes=[TEST_DATA])


def _what_is_counted(outcomes: Outcomes) -> str:
    provenance = outcomes.run.manifest.provenance
    said = [f"{whom_it_counts(outcomes)}. Measured: {outcomes.title}.", *outcomes.scope, provenance.origin]
    said.append(kind_of(outcomes.run).basis(outcomes.run))
    if outcomes.stages:
        said.append("Each stage has its own tables, with its own count of the unknown.")
    return " ".join(sentence for sentence in said if sentence)


def _unknown(outcomes: Outcomes) -> str:
    """The rule counts individuals, though one may have several applications."""
    cells = asked_cells(outcomes)
    counts = []
    for positions in TABLES:
        margin = cells.margin(*positions)
        counts.append(f"{' or '.join(margin.attributes)}: {margin.members[is_unknown(margin)].sum():,.0f}")
    return f"Unknown {'; '.join(counts)}"


def _stages_under_four_fifths(stages: Sequence[View]) -> str:
    names = []
    for outcomes, tables in stages:
        ratios = [category.figures["impact_ratio"] for table in tables for category in table.categories]
        if any(ratio is not None and is_under_four_fifths(ratio) for ratio in ratios):
            names.append(f"“{across_stages.label(outcomes.stage, outcomes.came_from)}”")
    if not names:
        return "None, among the ratios that are shown."
    return f"{listing(names, MAX_NAMED)}. Their tables say for whom, and whether it could be chance."


def _under_two_per_cent(views: Sequence[View]) -> str:
    """Names those of the whole, and then any that are small only at some stage."""
    names: dict[str, str] = {}
    for outcomes, tables in views:
        for table in tables:
            for category in table.categories:
                size_is_told = category.applicants is not None
                if size_is_told and not category.is_large:
                    at_a_stage = "" if outcomes is views[0][0] else " (at some stages)"
                    names.setdefault(category.group.label, category.group.label + at_a_stage)
    if not names:
        return ""
    return (
        f"These are under 2% of the data, and have their applicants and rate in the tables unless hidden:"
        f" {'; '.join(names.values())}."
    )
