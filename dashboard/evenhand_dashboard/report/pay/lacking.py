"""The figures that the file could not supply, and what would supply each."""

import re

from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.pay.scope import PayAnalysis
from evenhand_dashboard.report.words import series
from evenhand_warehouse.messages import option
from evenhand_warehouse.no_answer import plain_words
from evenhand_warehouse.pay.categories import likely_categories
from evenhand_warehouse.pay.figures import RECEIVED, PayFigures
from evenhand_warehouse.pay.words import those
from evenhand_warehouse.pay.workers import Workers

TITLE = "Figures that the file could not supply"
WORDS_FOR_VARIABLE_PAY = re.compile(
    "bonus(es)?|commissions?|incentives?|variable|overtime|allowances?|special"
)
# The UK counts these in hourly pay, and overtime in nothing. None of them is its bonus pay.
WORDS_FOR_ORDINARY_PAY = re.compile("allowances?|shift|night|weekend")
WORDS_FOR_NO_BONUS = re.compile(f"overtime|{WORDS_FOR_ORDINARY_PAY.pattern}")
WORDS_FOR_HOURS = re.compile("hours|hrs")


def lacking(analysis: PayAnalysis) -> list[tuple[str, str]]:
    """Returns each figure that is lacking, with the reason and the remedy."""
    figures = analysis.figures
    workers = figures.workers
    is_of_the_law = figures.sides.women is not None
    found = []

    def add(figure: str, in_the_rules: str, text: str) -> None:
        found.append((figure, f"{in_the_rules} {text}" if is_of_the_law else text))

    if not workers.variable:
        rules = "The UK's three bonus figures, the EU's (b), (d) and (e), and part of its (g)."
        add("Variable pay", rules, _on_variable_pay(workers))
    elif without := _those_without_variable_pay(figures):
        rules = "The UK's bonus gaps, and the EU's (b) and (d)."
        add("Gaps in variable pay", rules, f"None of the {without} got any, so there is nothing to compare.")
    if is_of_the_law and (others := no_bonuses(workers)):
        rules = "The UK counts allowances and shift pay in hourly pay, and overtime in no figure."
        add("Bonus pay", rules, _on_bonuses(others))
    if workers.outside_pay:
        rules = "The EU's (a), (c) and (f), and Article 10's mark, are of all the parts of pay together."
        add("Total pay", rules, _on_the_total(workers))
    if is_of_the_law and not workers.is_hourly:
        add("Hourly pay", "The UK's pay gaps and bands are of hourly pay.", _on_hours(workers))
    if analysis.categories is None:
        add("Categories of worker", "The EU's (g), and Article 10's mark of 5%.", _on_categories(figures))
    return found


def in_brief(found: list[tuple[str, str]]) -> str:
    if not found:
        return ""
    names = series(figure.lower() for figure, _ in found)
    return f"The file could not supply every figure. A list below says what is needed for {names}."


def section(found: list[tuple[str, str]]) -> Section:
    if not found:
        return Section(TITLE, ["There are none: the file has a column for every figure."])
    return Section(TITLE, facts=found)


def no_bonuses(workers: Workers) -> str:
    """Names the variable amounts that are no bonus under the UK's rules, going by their names."""
    return _variable_named_as(WORDS_FOR_NO_BONUS, workers)


def ordinary_pay_among_the_variable(workers: Workers) -> str:
    """Names those of them that belong in the UK's hourly pay."""
    return _variable_named_as(WORDS_FOR_ORDINARY_PAY, workers)


def _variable_named_as(words: re.Pattern[str], workers: Workers) -> str:
    return series(f"“{label}”" for label in _named_as(words, [each.label for each in workers.variable]))


def _on_bonuses(others: str) -> str:
    return (
        f"Variable pay here includes {others}, so it is not the UK's bonus pay. For the UK, build another"
        f" audit: leave out overtime, name only bonuses with {option('variable')}, and add any allowances to"
        " basic pay in the file."
    )


def _on_variable_pay(workers: Workers) -> str:
    text = (
        "No amount is marked as variable pay. Build the audit again, and name the columns of bonuses and the"
        f" like with {option('variable')}."
    )
    amounts = [component.label for component in workers.payroll.components]
    return text + _candidates(_named_as(WORDS_FOR_VARIABLE_PAY, [*amounts, *_numbers(workers)]))


def _those_without_variable_pay(figures: PayFigures) -> str:
    rows = [*figures.sides.main, figures.sides.reference]
    means = {row: figures.groups[row].means[RECEIVED] for row in rows}
    return " or the ".join(
        those(figures, row) for row, mean in means.items() if mean.value is None and not mean.hidden
    )


def _on_the_total(workers: Workers) -> str:
    text = f"The pay figures here leave out {series(f'“{each.label}”' for each in workers.outside_pay)}."
    for component in workers.payroll.components:
        if component.total_of:
            return f"{text} To count all, write the report with {option('model', component.label)}."
    if workers.is_hourly and not workers.payroll.scaled:
        return (
            f"{text} An hourly rate cannot be added to other pay. Build the audit again from each worker's"
            f" pay for the year, with {option('total')}."
        )
    return f"{text} If the amounts are for the same period, build the audit again with {option('total')}."


def _on_hours(workers: Workers) -> str:
    if workers.payroll.scaled:
        text = "Pay for full time gives the same gaps only if full time is the same hours for everyone."
    else:
        text = "Pay was not divided by hours. If it is an hourly rate already, nothing is lacking."
    text += f" Otherwise build the audit again, and name the hours that it pays for with {option('hours')}."
    return text + _candidates(_named_as(WORDS_FOR_HOURS, _numbers(workers)))


def _on_categories(figures: PayFigures) -> str:
    text = (
        "No category was named. Name the column that groups those who do the same work, or work of equal"
        f" value, with {option('within')} or in the dashboard's Report dialog."
    )
    likely = likely_categories(figures.workers.run)
    return text + _candidates([name for name in likely if name not in figures.cells.attributes])


def _numbers(workers: Workers) -> list[str]:
    return [attribute.name for attribute in workers.run.manifest.attributes if attribute.is_amount]


def _named_as(words: re.Pattern[str], names: list[str]) -> list[str]:
    return [name for name in names if any(map(words.fullmatch, plain_words(name).split()))]


def _candidates(names: list[str]) -> str:
    if not names:
        return ""
    return f" The file has {series((f'“{name}”' for name in names), 4)}."
