"""The first page: the gaps in words, and the tables of the whole workforce."""

from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.pay import by_category
from evenhand_dashboard.report.pay.scope import PayAnalysis
from evenhand_dashboard.report.words import capitalised, series
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.pay.figures import BASIC, PAY, RECEIVED, VARIABLE, PayFigures, measures_of
from evenhand_warehouse.pay.gaps import PayGap
from evenhand_warehouse.pay.sexes import Standing
from evenhand_warehouse.pay.words import amount_words, in_per_cent, those
from evenhand_warehouse.tables.pay import format_averages, format_bands, records_of_averages, records_of_bands

MAX_GROUPS_IN_WORDS = 4


def summary(analysis: PayAnalysis, pointers: list[str]) -> Section:
    """Returns the answer. `pointers` are sentences on the later parts, of which some may be empty."""
    figures = analysis.figures
    widest_first = sorted(
        figures.sides.main, key=lambda row: -abs(figures.groups[row].means[PAY].gap.share or 0)
    )
    bullets = [_on_pay(figures, row, PAY) for row in widest_first[:MAX_GROUPS_IN_WORDS]]
    if len(widest_first) > MAX_GROUPS_IN_WORDS:
        bullets.append("Those are the widest mean gaps. The tables have every group.")
    if len(widest_first) == 1:
        [row] = widest_first
        if figures.sides.women is not None and figures.basic is BASIC:
            bullets.append(f"{_on_pay(figures, row, BASIC)} The UK's figures go by basic pay.")
        bullets += [_on_variable_pay(figures, row), _on_the_bands(figures, row)]
    bullets += [by_category.in_brief(analysis), *pointers]
    return Section("Summary", bullets=[bullet for bullet in bullets if bullet], notes=[_on_the_sign(figures)])


def tables(figures: PayFigures) -> list[Section]:
    """Returns a section for each table, those of the summary's figures first."""
    measures = measures_of(figures.workers)
    sections = [_averages(figures, PAY)]
    if RECEIVED in measures:
        sections.append(_averages(figures, RECEIVED))
    sections += _bands(figures, PAY)
    if BASIC in measures:
        sections += [_averages(figures, BASIC), *_bands(figures, BASIC)]
    if VARIABLE in measures:
        sections.append(_averages(figures, VARIABLE))
    return sections


def _averages(figures: PayFigures, measure: Measure) -> Section:
    notes = []
    if measure is VARIABLE:
        notes.append("Those who got none count as 0. A gap against a figure of 0 is undefined.")
    return Section(
        capitalised(amount_words(figures, measure)),
        tables=[format_averages(figures, measure)],
        records=records_of_averages(figures, measure),
        notes=notes,
        level=2,
    )


def _bands(figures: PayFigures, measure: Measure) -> list[Section]:
    if measure not in figures.reference.bands:
        return []
    in_the_bands = [row for row, group in figures.groups.items() if measure in group.bands]
    notes = []
    if len(in_the_bands) < len(figures.cells.sizes):
        whom = "the groups in this table"
        if figures.sides.standing is Standing.STATUTORY:
            whom = "women and men"
        notes.append(f"The bands divide only {whom}, so each column adds up to 100%.")
    section = Section(
        f"Quartile bands of {amount_words(figures, measure)}",
        tables=[format_bands(figures, measure)],
        records=records_of_bands(figures, measure),
        notes=notes,
        level=2,
    )
    return [section]


def _on_pay(figures: PayFigures, row: int, measure: Measure) -> str:
    mean = figures.groups[row].means[measure].gap
    median = figures.groups[row].medians[measure].gap
    pay = amount_words(figures, measure)
    whom = those(figures, row)
    reference = those(figures, figures.sides.reference)
    if median.hidden:
        return f"The gap in {pay} for {whom} is hidden, since one side has too few people."
    if mean.hidden:
        return f"The median {pay} of {whom} {_against(median)} that of {reference}. The mean is hidden."
    return (
        f"The mean {pay} of {whom} {_against(mean)} that of {reference}. Their median {_against(median)}"
        f" that of {_the_reference(figures)}."
    )


def _on_variable_pay(figures: PayFigures, row: int) -> str:
    group = figures.groups[row]
    reference = figures.reference
    if RECEIVED not in group.means or group.recipients is None or reference.recipients is None:
        return ""
    whom = those(figures, row)
    others = _the_reference(figures)
    shares = (
        f"{in_per_cent(group.share_receiving)} of {whom} got variable pay, and"
        f" {in_per_cent(reference.share_receiving)} of {others}."
    )
    mean = group.means[RECEIVED].gap
    if mean.hidden:
        return f"{shares} The gap in it is hidden, since too few on one side got any."
    if mean.share is None:
        return shares
    return (
        f"{shares} Among those who did, the mean variable pay of {whom} {_against(mean)} that of {others}."
        f" Their median {_against(group.medians[RECEIVED].gap)} that of {others}."
    )


def _on_the_bands(figures: PayFigures, row: int) -> str:
    if not (shares := figures.groups[row].bands.get(PAY)):
        return ""
    return (
        f"{capitalised(those(figures, row))} make up {in_per_cent(shares[0])} of the lowest-paid quarter, and"
        f" {in_per_cent(shares[-1])} of the highest-paid."
    )


def _against(gap: PayGap) -> str:
    if gap.share is None:
        return "cannot be compared with"
    if gap.share == 0:
        return "is the same as"
    size = in_per_cent(abs(gap.share))
    if size == in_per_cent(0):
        return "is within 0.1% of"
    return f"is {size} {'lower' if gap.share > 0 else 'higher'} than"


def _the_reference(figures: PayFigures) -> str:
    return "men" if figures.sides.standing is Standing.STATUTORY else "the reference group"


def _on_the_sign(figures: PayFigures) -> str:
    columns = series(f"“{label}”" for label in figures.workers.pay.total_of or [figures.workers.pay.label])
    sign = (
        "A gap is the reference's figure less the group's, as a share of the reference's. Above 0, the group"
        " is paid less, and below 0, more."
    )
    if figures.sides.standing is Standing.STATUTORY:
        sign = (
            "A gap is men's figure less women's, as a share of men's. Above 0, women are paid less, and below"
            " 0, more."
        )
    return (
        f"{sign} {capitalised(amount_words(figures, PAY))} is from {columns}. A gap across the workforce"
        " compares people in different jobs, so it does not show whether equal work is paid equally."
    )
