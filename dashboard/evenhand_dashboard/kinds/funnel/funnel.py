"""The panel that draws the funnel by group."""

from collections.abc import Sequence

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.palette import COLOURS, Palette, Swatch
from evenhand_dashboard.kinds.funnel import answers
from evenhand_dashboard.kinds.funnel.chart import FunnelChart, key
from evenhand_dashboard.pages import contrast
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups.stages import AtStage
from evenhand_warehouse.groups.strength import Finding
from evenhand_warehouse.kinds.funnel.facts import RunFacts
from evenhand_warehouse.kinds.funnel.thinning import Course, Thinning

MAX_ROWS = 30


def _leading_loss(thinning: Thinning, findings: Sequence[Finding]) -> AtStage | None:
    """Returns the first loss that the findings tell of, so that the chart leads with what they do."""
    losses = {(loss.row.group, loss.stage): loss for loss in thinning.losses}
    for finding in findings:
        if finding.group and finding.stage and (finding.group, finding.stage) in losses:
            return losses[finding.group, finding.stage]
    return None


def _shown(thinning: Thinning, palette: Palette, leading: AtStage | None) -> list[Course]:
    """Returns every course, or of many, the coloured, the followed, each reference and the worst off."""
    courses = thinning.courses
    if len(courses) <= MAX_ROWS:
        return list(courses)
    groups = {thinning.whole.rows[row].group for row in palette.rows(MAX_ROWS)}
    groups |= {loss.row.group for loss in thinning.losses[: len(COLOURS)]}
    if leading:
        groups.add(leading.row.group)
    for table in thinning.tables.values():
        groups |= {row.group for row in table.rows if row.is_reference}
    return [course for course in courses if course.group in groups]


def _draw(analysis: Analysis) -> Drawn:
    thinning = answers.thinning(analysis)
    whole = answers.over_all_stages(analysis)
    leading = _leading_loss(thinning, whole.findings)
    palette = whole.palette
    swatches = palette.by_group(thinning.whole)
    rows = []
    for course in _shown(thinning, palette, leading):
        never_decided = Swatch(course.group.label)  # it is in no table of the whole, so it cannot be followed
        rows.append((swatches.get(course.group, never_decided), course))
    has_a_start = RunFacts.of(analysis.run.manifest).start is not None
    chart = FunnelChart(
        thinning,
        leading=leading,
        verb="reached" if has_a_start else "passed",
        selected=analysis.outcomes.stage,
    )

    counts = "Counts are of applications."
    if analysis.outcomes.unit:
        counts = "Counts are of applications, and one applicant can have several."
    notes = [
        html.P(html.B(f"Scroll the chart to see all {len(rows):,} groups."), className="more-groups"),
        key(),
        html.P(f"{counts} Grey ranges are 95% intervals. Ratios are to each stage's reference."),
    ]
    if len(rows) == len(thinning.courses):
        return Drawn(chart.draw(rows), notes)
    notes.append(
        html.P(
            f"{len(rows):,} of {len(thinning.courses):,} groups are drawn: the coloured ones, the references,"
            " and those that are worst off. Follow or pin others in the table."
        )
    )
    return Drawn(chart.draw(rows), notes, partial=("group",))


PANEL = Panel(
    name="funnel",
    title="The funnel, by group",
    help=[
        "The lines show how every group thins. The bold two are the sides of the leading gap, or else the"
        " largest groups.",
        "Read a row from left to right. Its band is the share of the group's applications that remain, of all"
        " that entered. Under it is the share that passed the stage, of those that were decided there, and"
        " that rate over the reference group's. A ratio of 1 is even.",
        "Withdrawn and open applications are left out from the stage that they did not finish, and are never"
        " rejections. They are hatched. The whole process's rate leaves them out too, so it can be higher"
        " than the share that remains at the end.",
        "The stage that loses most of a group is that with its lowest ratio, among gaps that are more than"
        " chance. “If even” is how many more would have been selected in the end, had the group passed that"
        " stage at the reference's rate, and later stages at its own.",
        "Click a stage's heading to select it, a group's name to follow it, or a cell for both. Another click"
        " lets go. Unless you choose a reference, each stage has its own.",
        contrast.HELP,
    ],
    draw=_draw,
    numbers=lambda analysis: answers.thinning(analysis).flat_rows(),
    form="content",
    holds_controls=True,
    enlarges=True,
)
