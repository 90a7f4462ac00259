"""What the pay report can be asked, and the figures that answer it."""

from dataclasses import dataclass

from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.asking import attribute_names
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import values_named
from evenhand_warehouse.kind import kind_of, outcomes_of
from evenhand_warehouse.messages import option
from evenhand_warehouse.pay.categories import Categories, gaps_by_category
from evenhand_warehouse.pay.figures import PayFigures, pay_figures
from evenhand_warehouse.pay.sexes import attribute_of_sex
from evenhand_warehouse.pay.workers import Workers
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run

TEMPLATE = option("template", "pay")


@dataclass(frozen=True)
class PayAnalysis:
    """All that the report is written from.

    Attributes:
        asked: The question as it was put, with its attributes.
        outcomes: Everyone's pay, under that question without its categories.
        figures: Those of the whole workforce.
        categories: The gaps in each category of worker, if those are named.
    """

    asked: Question
    outcomes: Outcomes
    figures: PayFigures
    categories: Categories | None

    @property
    def suppress(self) -> int:
        return self.asked.private_under


def analyse(run: Run, question: Question, options: ReportOptions) -> PayAnalysis:
    payroll = kind_of(run).payroll(run)
    if payroll is None:
        raise EvenhandError(
            f"{TEMPLATE} is for amounts of which more is better, as with pay, and {run.entry.audit} holds"
            " none. Build an audit of amounts from the payroll, or leave it out for the standard report."
        )
    _refuse_what_it_cannot_honour(question, options)
    asked = question.but(by=question.by or _attributes(run, question), private_under=options.suppress)
    outcomes = outcomes_of(run, asked.but(within=()))
    figures = pay_figures(Workers(outcomes, payroll))
    categories = None
    if options.each:
        categories = gaps_by_category(figures, [options.each], place="each")
    elif asked.within:
        categories = gaps_by_category(figures, asked.within, place="within")
    return PayAnalysis(asked, outcomes, figures, categories)


def _refuse_what_it_cannot_honour(question: Question, options: ReportOptions) -> None:
    if question.measure:
        raise EvenhandError(f"{TEMPLATE} gives both means and medians. Leave out {option('measure')}.")
    if options.each and question.within:
        raise EvenhandError(
            f"For {TEMPLATE}, {option('each')} and {option('within')} both name the category of worker. Give"
            " only one."
        )
    if options.individuals and not question.controls:
        raise EvenhandError(
            f"For {TEMPLATE}, {option('individuals')} lists those who are furthest below what the controls"
            f" predict. Name those with {option('controls')}, or leave it out."
        )


def _attributes(run: Run, question: Question) -> tuple[str, ...]:
    """Returns those of the reference, or else sex."""
    if question.reference:
        place = option("reference", question.reference)
        if named := values_named(attribute_names(run), question.reference, place):
            return tuple(named)
    if sex := attribute_of_sex(run):
        return (sex,)
    raise EvenhandError(
        f"It is not clear which column of {run.entry.audit} has the workers' sex. Name it with"
        f" {option('by')}. Choose from: {listing(attribute_names(run))}."
    )
