"""The figures again, in the order in which the UK's and the EU's rules ask for them."""

from collections.abc import Mapping
from typing import NamedTuple

from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.pay import by_category, lacking
from evenhand_dashboard.report.pay.scope import PayAnalysis
from evenhand_dashboard.report.words import capitalised, series
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.pay.figures import PAY, RECEIVED, VARIABLE, Average, GroupPay, PayFigures
from evenhand_warehouse.pay.gaps import PayGap
from evenhand_warehouse.pay.words import BANDS, amount_words, in_per_cent, name_of
from evenhand_warehouse.tables.table import Column, Table, text_cell

NOT_SUPPLIED = "Not supplied"
HIDDEN = "Hidden"
UNDEFINED = "Undefined"
ABOVE_0 = "Variable pay above 0, of everyone"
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


class Basis(NamedTuple):
    """What some figures are of, and how far that is what the rules ask for.

    Attributes:
        words: What they are of.
        is_in_the_file: Whether the file has any such amount.
        fault: Why it is not what the rules ask for, if that is known.
        condition: What must hold for it to be, if the file does not say.
    """

    words: str
    is_in_the_file: bool = True
    fault: str = ""
    condition: str = ""

    def line(self, figure: str, result: str) -> Line:
        """A result is what gets copied into a return, so it never stands bare unless it is the law's."""
        if not self.is_in_the_file:
            return Line(figure, NOT_SUPPLIED, "")
        if self.fault:
            return Line(figure, NOT_SUPPLIED, f"{self.words}: {result}. {self.fault}.")
        if self.condition and result not in (HIDDEN, UNDEFINED):
            return Line(figure, f"{result}, if {self.condition}", self.words)
        return Line(figure, result, self.words)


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
    pay = _hourly_pay(figures)
    bonus = _variable_pay(figures)
    if others := lacking.no_bonuses(figures.workers):
        bonus = bonus._replace(fault=f"It includes {others}")
    of_recipients = bonus._replace(words="Variable pay as paid, of those who got any")
    return [
        pay.line("Mean gap in hourly pay", _mean(women, basic)),
        pay.line("Median gap in hourly pay", _median(women, basic)),
        of_recipients.line("Mean gap in bonus pay", _mean(women, RECEIVED)),
        of_recipients.line("Median gap in bonus pay", _median(women, RECEIVED)),
        bonus._replace(words=ABOVE_0).line("Share of each sex who got a bonus", _who_got_any(figures)),
        pay.line("Share of each sex in each quartile pay band", _bands(figures, basic)),
    ]


def _of_the_eu(analysis: PayAnalysis) -> list[Line]:
    figures = analysis.figures
    [women] = figures.main
    pay = _all_pay(figures)
    variable = _variable_pay(figures)
    categories = Line("(g) Gap in each category of worker", NOT_SUPPLIED, "No category was named")
    if analysis.categories:
        parts = "Means of basic and of variable pay" if figures.workers.variable else "Means of pay"
        if analysis.categories.has_hidden_gaps:
            parts += ". This copy hides some of them."
        categories = categories._replace(result=f"See “{by_category.TITLE}”", basis=parts)
    return [
        pay.line("(a) Gender pay gap", _mean(women, PAY)),
        variable.line("(b) Gap in complementary or variable components", _both_ways(women.means)),
        pay.line("(c) Median gender pay gap", _median(women, PAY)),
        variable.line("(d) Median gap in those components", _both_ways(women.medians)),
        variable._replace(words=ABOVE_0).line(
            "(e) Share of each sex who got those components", _who_got_any(figures)
        ),
        pay.line("(f) Share of each sex in each quartile pay band", _bands(figures, PAY)),
        categories,
    ]


def _hourly_pay(figures: PayFigures) -> Basis:
    workers = figures.workers
    basis = Basis(capitalised(amount_words(figures, figures.basic)))
    if others := lacking.ordinary_pay_among_the_variable(workers):
        return basis._replace(fault=f"It leaves out {others}")
    if workers.is_hourly:
        return basis
    if workers.payroll.scaled:
        return basis._replace(condition="full time is the same hours for everyone")
    return basis._replace(condition="the file's pay is hourly")


def _all_pay(figures: PayFigures) -> Basis:
    workers = figures.workers
    basis = Basis(capitalised(amount_words(figures, PAY)))
    if workers.outside_pay:
        return basis._replace(
            fault=f"It leaves out {series(f'“{each.label}”' for each in workers.outside_pay)}"
        )
    if not workers.variable:
        return basis._replace(condition="workers were paid nothing else")
    return basis


def _variable_pay(figures: PayFigures) -> Basis:
    return Basis("Variable pay as paid", is_in_the_file=bool(figures.workers.variable))


def _section(title: str, lead: str, lines: list[Line]) -> Section:
    columns = [
        Column(name, name.capitalize(), [text_cell(getattr(line, name)) for line in lines])
        for name in Line._fields
    ]
    return Section(
        title, [lead], tables=[Table(columns)], records=[line._asdict() for line in lines], prose=True
    )


def _both_ways(averages: Mapping[Measure, Average]) -> str:
    if RECEIVED not in averages:
        return NOT_SUPPLIED
    of_recipients, of_all = _gap(averages[RECEIVED].gap), _gap(averages[VARIABLE].gap)
    if of_recipients == of_all:
        return of_all
    return f"{of_recipients} among those who got any; {of_all.lower()} among all"


def _who_got_any(figures: PayFigures) -> str:
    shares = []
    for row in (*figures.sides.main, figures.sides.reference):
        group = figures.groups[row]
        share = HIDDEN.lower() if group.recipients is None else in_per_cent(group.share_receiving)
        shares.append(f"{name_of(figures, row)} {share}")
    return "; ".join(shares)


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
    return UNDEFINED if gap.share is None else in_per_cent(gap.share)
