"""The figures again, in the order in which the UK's and the EU's rules ask for them."""

from typing import NamedTuple

from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.pay import by_category
from evenhand_dashboard.report.pay.scope import PayAnalysis
from evenhand_dashboard.report.words import capitalised
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.pay.figures import PAY, RECEIVED, VARIABLE, GroupPay, PayFigures
from evenhand_warehouse.pay.gaps import PayGap
from evenhand_warehouse.pay.words import BANDS, amount_words, in_per_cent, name_of
from evenhand_warehouse.tables.table import Column, Table, text_cell

NOT_SUPPLIED = "Not supplied"
HIDDEN = "Hidden"
UK_RULES = (
    "The Equality Act 2010 (Gender Pay Gap Information) Regulations 2017 ask for these six. Their pay figures"
    " are of full-pay employees on the snapshot date, and their bonus figures of all who were employed then,"
    " over the twelve months before."
)
EU_RULES = (
    "Article 9(1) of Directive (EU) 2023/970 asks for these seven, for the previous calendar year. Its pay"
    " includes complementary and variable components. It does not say whether (b) and (d) count those who got"
    " none, so both are given: national law may choose."
)


class Line(NamedTuple):
    figure: str
    result: str
    basis: str


def sections(analysis: PayAnalysis) -> list[Section]:
    """Returns both lists, unless the groups are not women against men."""
    figures = analysis.figures
    if figures.sides.women is None:
        return []
    return [
        _section("The UK's figures", UK_RULES, _of_the_uk(figures)),
        _section("The EU's seven indicators", EU_RULES, _of_the_eu(analysis)),
    ]


def _of_the_uk(figures: PayFigures) -> list[Line]:
    [women] = figures.main
    basic = figures.basic
    pay = capitalised(amount_words(figures, basic))
    hourly = "hourly pay"
    if figures.workers.payroll.scaled == "for full time":
        pay += ". It is the UK's figure only if full time is the same hours for everyone."
    elif not figures.workers.is_hourly:
        pay += ". It is the UK's figure only if the file's amounts are hourly."
    bonus = "Variable pay as paid, of those who got any"
    return [
        Line(f"Mean gap in {hourly}", _gap(women.means[basic].gap), pay),
        Line(f"Median gap in {hourly}", _gap(women.medians[basic].gap), pay),
        _of_variable_pay(figures, Line("Mean gap in bonus pay", _mean(women, RECEIVED), bonus)),
        _of_variable_pay(figures, Line("Median gap in bonus pay", _median(women, RECEIVED), bonus)),
        _who_got_any(figures, "Share of each sex who got a bonus"),
        Line("Share of each sex in each quartile pay band", _bands(figures, basic), pay),
    ]


def _of_the_eu(analysis: PayAnalysis) -> list[Line]:
    figures = analysis.figures
    [women] = figures.main
    pay = capitalised(amount_words(figures, PAY))
    if figures.workers.outside_pay or not figures.workers.variable:
        pay += ". It is the EU's figure only if workers were paid nothing else."
    mean = f"{_mean(women, RECEIVED)} among those who got any; {_mean(women, VARIABLE).lower()} among all"
    median = (
        f"{_median(women, RECEIVED)} among those who got any; {_median(women, VARIABLE).lower()} among all"
    )
    as_paid = "Variable pay as paid"
    categories = Line("(g) Gap in each category of worker", "No category was named", "")
    if analysis.categories:
        parts = "Means of basic and of variable pay" if figures.workers.variable else "Means of pay"
        categories = categories._replace(result=f"See “{by_category.TITLE}”", basis=parts)
    return [
        Line("(a) Gender pay gap", _mean(women, PAY), pay),
        _of_variable_pay(figures, Line("(b) Gap in complementary or variable components", mean, as_paid)),
        Line("(c) Median gender pay gap", _median(women, PAY), pay),
        _of_variable_pay(figures, Line("(d) Median gap in those components", median, as_paid)),
        _who_got_any(figures, "(e) Share of each sex who got those components"),
        Line("(f) Share of each sex in each quartile pay band", _bands(figures, PAY), pay),
        categories,
    ]


def _section(title: str, lead: str, lines: list[Line]) -> Section:
    columns = [
        Column(name, name.capitalize(), [text_cell(getattr(line, name)) for line in lines])
        for name in Line._fields
    ]
    return Section(
        title, [lead], tables=[Table(columns)], records=[line._asdict() for line in lines], prose=True
    )


def _of_variable_pay(figures: PayFigures, line: Line) -> Line:
    return line if figures.workers.variable else Line(line.figure, NOT_SUPPLIED, "")


def _who_got_any(figures: PayFigures, figure: str) -> Line:
    shares = []
    for row in (*figures.sides.main, figures.sides.reference):
        group = figures.groups[row]
        share = HIDDEN.lower() if group.recipients is None else in_per_cent(group.share_receiving)
        shares.append(f"{name_of(figures, row)} {share}")
    return _of_variable_pay(figures, Line(figure, "; ".join(shares), "Variable pay above 0, of everyone"))


def _bands(figures: PayFigures, measure: Measure) -> str:
    if measure not in figures.reference.bands:
        return _gap(figures.main[0].medians[measure].gap)  # they are hidden or undefined for the same reason
    sentences = []
    for row in (*figures.sides.main, figures.sides.reference):
        shares = ", ".join(map(in_per_cent, figures.groups[row].bands[measure]))
        sentences.append(f"{name_of(figures, row)} {shares}")
    return f"{BANDS[0]} to {BANDS[-1].lower()}: {'; '.join(sentences)}"


def _mean(group: GroupPay, measure: Measure) -> str:
    return _gap(group.means[measure].gap) if measure in group.means else NOT_SUPPLIED


def _median(group: GroupPay, measure: Measure) -> str:
    return _gap(group.medians[measure].gap) if measure in group.medians else NOT_SUPPLIED


def _gap(gap: PayGap) -> str:
    if gap.hidden:
        return HIDDEN
    return "Undefined" if gap.share is None else in_per_cent(gap.share)
