"""The document's parts, in order."""

import re

from evenhand_dashboard.report.adverse_impact import method
from evenhand_dashboard.report.adverse_impact.analysis import Analysis, analyse
from evenhand_dashboard.report.adverse_impact.each_section import each_section, section_noun
from evenhand_dashboard.report.adverse_impact.ledger import ledger
from evenhand_dashboard.report.adverse_impact.summary import summary
from evenhand_dashboard.report.adverse_impact.tables import tables
from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.front import on_one_stage
from evenhand_dashboard.report.options import ReportOptions
from evenhand_dashboard.report.reproduction import reproduction
from evenhand_dashboard.report.words import series, without_advice
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kind import kind_of

TITLE = "Adverse-impact analysis"


def sections(outcomes: Outcomes, options: ReportOptions) -> list[Section]:
    analysis = analyse(outcomes, options)
    alerts = [*map(without_advice, outcomes.alerts), *_on_the_hidden(analysis), *on_one_stage(outcomes)]
    return [
        _scope(analysis),
        *ledger(analysis),
        *summary(analysis, alerts),
        *tables(analysis),
        *each_section(analysis),
        method.method(analysis),
        method.limits(analysis),
        reproduction("How to reproduce this document", outcomes, options),
        _signature(options),
    ]


def _scope(analysis: Analysis) -> Section:
    outcomes = analysis.everyone.outcomes
    question = outcomes.question
    manifest = outcomes.run.manifest
    each = ", each by itself" if len(question.by) > 1 else ""
    lead = (
        f"This document asks whether some groups of {outcomes.nouns} had the favourable outcome less often"
        " than others, how large any gap is, and whether chance could explain it."
    )
    facts = [("What is analysed", re.sub("^the ", "The ", outcomes.title))]
    if outcomes.stages:
        names = dict.fromkeys([*outcomes.came_from.values(), *outcomes.stage_names])
        facts.append(("Stages, in order", ", ".join(f"“{name}”" for name in names)))
    facts.append(("Groups", f"By {series(question.by, len(question.by))}{each}"))
    given = {
        "Reference group": [group.description for group in analysis.references.values()],
        "Only those with": question.where,
        "Also compared within": question.within,
        "A section for each": analysis.sections[0].group.attributes if analysis.sections else (),
        "Values cut or joined": [*question.bin, *question.merge, *question.binary],
        "Data": [file.name for file in manifest.provenance.inputs],
    }
    facts += [(label, "; ".join(texts)) for label, texts in given.items() if texts]

    # The next section has the counts that the warnings of scope give.
    warnings = [each for each in outcomes.warnings if each not in outcomes.scope + outcomes.alerts]
    paragraphs = [lead, kind_of(outcomes.run).basis(outcomes.run), *map(without_advice, warnings)]
    if outcomes.is_scoring_rate and question.where:
        paragraphs.append("The median is that of everyone in the file, and not of those in the scope alone.")
    return Section("Scope", [paragraph for paragraph in paragraphs if paragraph], facts=facts)


def _on_the_hidden(analysis: Analysis) -> list[str]:
    looks = analysis.everyone.looks
    groups = [group.label for look in looks for group in look.hidden.groups]
    privacy = f"So that the outcomes of fewer than {analysis.suppress} people cannot be worked out"
    if not groups:
        if analysis.everyone.hides_somebody:
            return [f"{privacy}, some tables leave out some people."]
        if any(part.hides_somebody for part in analysis.sections):
            noun = section_noun(analysis.sections[0])
            return [
                f"{privacy}, some groups are hidden in the tables for each {noun}. The main tables hide"
                " nobody."
            ]
        return []
    alert = (
        f"{privacy}, this copy hides these groups in some or all of its tables: {series(groups, 6)}. Any gap"
        " for them there is not reported."
    )
    if any(look.hidden.in_part for look in looks):
        alert += " Other groups' figures leave out some of the hidden people too."
    if any(look.hidden.are_few for look in looks):
        alert += " Give out no total that counts them."
    return [alert]


def _signature(options: ReportOptions) -> Section:
    auditor = options.cover_texts.auditor
    return Section(
        "Signature",
        ["Software produced this document from the data named in it. The auditor adopts it by signing."],
        facts=[("Auditor", auditor)] if auditor else [],
        signatures=["Name", "Position", "Signature", "Date"],
    )
