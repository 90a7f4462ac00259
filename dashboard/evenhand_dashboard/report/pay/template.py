"""The report's parts, in order."""

from evenhand_dashboard.report import front
from evenhand_dashboard.report.document import Report
from evenhand_dashboard.report.options import ReportOptions
from evenhand_dashboard.report.pay import basis, by_category, lacking, statutes, summary
from evenhand_dashboard.report.pay.adjusted import adjusted_part
from evenhand_dashboard.report.pay.scope import analyse
from evenhand_dashboard.report.reproduction import reproduction
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run


def report(run: Run, question: Question, options: ReportOptions) -> Report:
    analysis = analyse(run, question, options)
    outcomes = analysis.outcomes
    template = "Pay gap report" if analysis.figures.sides.women is None else "Gender pay gap report"
    not_supplied = lacking.lacking(analysis)
    adjusted = adjusted_part(analysis, options)
    pointers = [adjusted.in_brief, basis.who_is_left_out(analysis.figures), lacking.in_brief(not_supplied)]
    alerts = basis.alerts(analysis)
    if options.individuals:
        alerts.append(front.LISTS_INDIVIDUALS)
    sections = [
        summary.summary(analysis, pointers),
        *summary.tables(analysis.figures),
        *by_category.sections(analysis),
        lacking.section(not_supplied),
        *statutes.sections(analysis),
        basis.basis(analysis),
        *adjusted.sections,
        basis.limits(analysis),
        reproduction("How to reproduce this report", outcomes, options, analysis.asked),
    ]
    cover = options.cover_texts
    return Report(
        front.title_of(outcomes, cover, template=template),
        about=[*front.scope(outcomes), front.made(run)],
        alerts=alerts,
        sections=sections,
        cover=front.cover_page(outcomes, cover, template=template) if cover.filled() else None,
    )
