"""The section on the gap in each category of worker, and the sentences that sum it up."""

from collections.abc import Sequence

from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.pay.scope import PayAnalysis
from evenhand_dashboard.report.words import series
from evenhand_warehouse.messages import option
from evenhand_warehouse.pay.categories import Categories, CategoryGap
from evenhand_warehouse.pay.figures import PAY, PayFigures
from evenhand_warehouse.pay.sexes import Standing
from evenhand_warehouse.pay.words import (
    amount_words,
    beside_the_mark,
    is_just_under_the_mark,
    name_of,
    so_many_people,
)
from evenhand_warehouse.tables.pay import format_categories, records_of_categories
from evenhand_warehouse.wording import counted

TITLE = "The gap in each category of worker"
MAX_NAMED = 5
ARTICLE_10 = (
    "Article 10 of Directive (EU) 2023/970 calls for a joint pay assessment by an employer and its"
    " workers' representatives where all of three conditions are met: (a) women's and men's average pay"
    " differs by at least 5% in a category; (b) the employer has not justified that by objective,"
    " gender-neutral criteria; and (c) it has not remedied it within six months of submitting its report. A"
    " mark here speaks to the first alone."
)


def sections(analysis: PayAnalysis) -> list[Section]:
    figures = analysis.figures
    categories = analysis.categories
    if categories is None:
        return []
    paid_less = "women are paid" if figures.sides.standing is Standing.STATUTORY else "the group is paid"
    lead = (
        f"The categories are by {series(f'“{name}”' for name in categories.attributes)}. Each gap is between"
        f" means: above 0, {paid_less} less. It is marked if it is 5% or more either way, before rounding."
    )
    paragraphs = [lead]
    if figures.sides.women is not None:
        paragraphs.append(" ".join([ARTICLE_10, *_what_the_mark_is_of(figures)]))
    section = Section(
        TITLE,
        paragraphs,
        tables=[format_categories(figures, categories)] if categories.rows else [],
        records=records_of_categories(figures, categories),
        notes=_notes(analysis, categories.rows),
        short_title="Categories of worker",
    )
    return [section]


def in_brief(analysis: PayAnalysis) -> str:
    """Returns how many categories are marked, and how many could not be judged."""
    if analysis.categories is None:
        return ""
    figures = analysis.figures
    rows = analysis.categories.rows
    judged = [row for row in rows if row.gaps and row.gaps[PAY].reaches_the_mark is not None]
    marked = [row for row in judged if row.gaps[PAY].reaches_the_mark]
    gap = f"The gap in mean {amount_words(figures, PAY)}"
    among = _count(figures, judged)
    if len(judged) < len(rows):
        among += " that can be judged here"

    if not judged:
        sentences = ["No category of worker has a gap that can be judged here."]
    elif marked:
        marked.sort(key=lambda row: -abs(row.gaps[PAY].share or 0))
        names = series([_with_its_gap(figures, row) for row in marked], MAX_NAMED)
        where = f"{len(marked):,} of the" if len(judged) > 1 else "the"
        sentences = [f"{gap} is 5% or more in {where} {among}: {names}."]
        if figures.sides.women is not None:
            sentences.append("That is the first of the EU's three conditions for a joint pay assessment.")
    else:
        where = "each of the" if len(judged) > 1 else "the"
        sentences = [f"{gap} is under 5% in {where} {among}."]
    return " ".join([*sentences, *_on_the_unjudged(figures, analysis.categories)])


def _on_the_unjudged(figures: PayFigures, categories: Categories) -> list[str]:
    """Accounts for every category, and everyone, that has no mark either way."""
    rows = categories.rows
    is_by_sex = figures.sides.standing is Standing.STATUTORY
    unjudged = [row for row in rows if row.gaps and row.gaps[PAY].reaches_the_mark is None]
    sentences = []
    if too_few := [row for row in unjudged if row.gaps[PAY].hidden]:
        sentences.append(
            f"The gap is hidden in {_count(figures, too_few)} with too few people, and may be 5% or more"
            " there."
        )
    without_a_gap = []
    if one_sided := [row for row in rows if not row.gaps]:
        lacking = "no women or no men" if is_by_sex else "nobody on one side"
        without_a_gap.append(f"in {_count(figures, one_sided)} with {lacking}")
    if undefined := [row for row in unjudged if not row.gaps[PAY].hidden]:
        without_a_gap.append(f"in {_count(figures, undefined)} with no pay on one side")
    if categories.of_others:
        lacking = "neither women nor men" if is_by_sex else "nobody on either side"
        without_a_gap.append(f"in {counted(categories.of_others, 'category', 'categories')} with {lacking}")
    if without_a_gap:
        sentences.append(f"A gap cannot be worked out {', nor '.join(without_a_gap)}.")
    if categories.uncategorised:
        sentences.append(
            f"The categories leave out {so_many_people(categories.uncategorised)} for whom the file has none."
        )
    return sentences


def _count(figures: PayFigures, rows: Sequence[CategoryGap]) -> str:
    if len(figures.sides.main) > 1:
        return f"{counted(len(rows), 'comparison')} inside a category"
    return counted(len(rows), "category of worker", "categories of worker")


def _with_its_gap(figures: PayFigures, row: CategoryGap) -> str:
    name = row.category.label
    if len(figures.sides.main) > 1 and row.group is not None:
        name = f"{name_of(figures, row.group)} in {name}"
    share = row.gaps[PAY].share
    return name if share is None else f"{name} ({beside_the_mark(share)})"


def _what_the_mark_is_of(figures: PayFigures) -> list[str]:
    if figures.workers.pay_has_variable:
        return ["That condition is about all pay, so it is the mark on total pay that bears on it."]
    if figures.workers.outside_pay:
        return ["That condition is about all the parts of pay together, which this report does not add up."]
    return []


def _notes(analysis: PayAnalysis, rows: Sequence[CategoryGap]) -> list[str]:
    gaps = [gap for row in rows for gap in row.gaps.values()]
    notes = []
    if any(gap.share is not None and is_just_under_the_mark(gap.share) for gap in gaps):
        notes.append("A gap that is just under 5% has two decimals, so that it does not read as 5.0%.")
    if any(gap.share is None and not gap.hidden for gap in gaps):
        notes.append("A dash is a gap that is undefined, since one side has no such pay. It is not 0.")
    if any(gap.hidden and gap.reaches_the_mark is None for gap in gaps):
        notes.append(
            f"A gap is hidden where fewer than {analysis.suppress} people on a side have such pay. It has no"
            " mark, since “under 5%” would tell those few what the others are paid. Small categories can"
            f" have gaps too, so check them in a private copy, with {option('suppress', 0)}."
        )
    if any(gap.hidden and gap.reaches_the_mark is not None for gap in gaps):
        notes.append(
            "A gap that has only its mark rests on enough people. Its size is hidden because, with the other"
            " figures, it would give away the pay of a few."
        )
    if analysis.figures.sides.women is not None:
        notes.append(
            "Under Article 9, these gaps go to the authorities, and to workers and their representatives. It"
            " provides for publishing only its other six indicators."
        )
    return notes
