"""Puts a report together."""

from evenhand_dashboard.report import front, hiring_sections, standard_sections
from evenhand_dashboard.report.adverse_impact import scope, template
from evenhand_dashboard.report.document import Report
from evenhand_dashboard.report.options import ReportOptions
from evenhand_dashboard.report.pay import template as pay
from evenhand_dashboard.report.reproduction import reproduction
from evenhand_warehouse.asking import with_groups
from evenhand_warehouse.disclosure.sex_and_race import sex_and_race
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run

# Each has a `TITLE`, and `sections`, which returns the alerts and the sections.
TEMPLATES = {"standard": standard_sections, "hiring": hiring_sections}


def compose(run: Run, question: Question, options: ReportOptions) -> Report:
    """Returns a report's words, tables and charts, ready to be written in any form."""
    if options.template == "adverse-impact":
        return _for_an_auditor(_outcomes(run, scope.with_its_attributes(run, question), options), options)
    if options.template == "pay":
        return pay.report(run, question, options)
    if options.template == "hiring" and not question.by:
        question = question.but(by=sex_and_race(run))
    outcomes = _outcomes(run, question, options)
    cover = options.cover_texts
    chosen = TEMPLATES[options.template]
    alerts, sections = chosen.sections(outcomes, options)
    if options.individuals:
        sections.append(standard_sections.individuals(outcomes, options))
        alerts.append(front.LISTS_INDIVIDUALS)
    sections.append(reproduction("Inputs", outcomes, options))

    return Report(
        front.title_of(outcomes, cover, template=chosen.TITLE),
        about=front.about(outcomes),
        alerts=[*outcomes.alerts, *front.on_one_stage(outcomes), *alerts],
        sections=sections,
        cover=front.cover_page(outcomes, cover, template=chosen.TITLE) if cover.filled() else None,
    )


def _outcomes(run: Run, question: Question, options: ReportOptions) -> Outcomes:
    return outcomes_of(run, with_groups(run, question).but(private_under=options.suppress))


def _for_an_auditor(outcomes: Outcomes, options: ReportOptions) -> Report:
    """Its alerts stand at the top of its summary, which may be read by itself."""
    cover = options.cover_texts
    return Report(
        front.title_of(outcomes, cover, template=template.TITLE),
        about=[front.made(outcomes.run)],
        alerts=[],
        sections=template.sections(outcomes, options),
        cover=front.cover_page(outcomes, cover, template=template.TITLE),
        contents=True,
    )
