"""Puts a report together."""

import re
import shlex
from importlib.metadata import version

from evenhand_dashboard.report import group_sections, hiring_sections
from evenhand_dashboard.report.document import Report, Section, Table
from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.asking import with_groups
from evenhand_warehouse.disclosure.hiring import sex_and_race
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.command_line import flags_of
from evenhand_warehouse.store.database import now
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted, impersonal

TEMPLATES = {"standard": group_sections, "hiring": hiring_sections}


def compose(run: Run, question: Question, options: ReportOptions) -> Report:
    template = options.template
    if template == "hiring" and not question.by:
        question = question.but(by=sex_and_race(run))
    outcomes = outcomes_of(run, with_groups(run, question).but(private_under=options.suppress))
    alerts, sections = TEMPLATES[template].sections(outcomes, options)
    if options.individuals:
        sections.append(group_sections.individuals(outcomes, options.suppress, options.suffix))
        alerts.append("This report lists individuals. Hand it only to those who may see their data.")
    entry = run.entry
    about = [
        *([f"Scope: {' '.join(outcomes.scope)}"] if outcomes.scope else []),
        f"{counted(outcomes.size, outcomes.noun, outcomes.nouns)}, in groups by"
        f" {listing(outcomes.question.by)}. Measured: {outcomes.title}.",
        f"Run {entry.number} of {entry.audit}, made {entry.created[:10]}. Report written {now()[:10]} by"
        f" evenhand {version('evenhand')}. {run.manifest.provenance.origin}".strip(),
    ]
    title = f"{TEMPLATES[template].TITLE}: {entry.audit}"
    if question.where:
        title += f", only {' and '.join(question.where)}"
    return Report(title, about, alerts, [*sections, _reproduction(outcomes, options)])


def _reproduction(outcomes: Outcomes, options: ReportOptions) -> Section:
    manifest = outcomes.run.manifest
    provenance = manifest.provenance
    words = [
        *("evenhand", "report", outcomes.run.entry.audit),
        *flags_of(outcomes.question.but(model=outcomes.model.label)),
        *flags_of(
            options.but(
                template=options.template, suppress=options.suppress, output=f"report{options.suffix}"
            )
        ),
    ]
    records = [
        {"role": i.role, "file": i.name, "rows": i.rows, "sha256": i.sha256} for i in provenance.inputs
    ]
    rows = [[i.role, i.name, f"{i.rows:,}", i.sha256] for i in provenance.inputs]
    libraries = ", ".join(f"{name} {number}" for name, number in manifest.libraries.items())
    notes = [note.text for note in provenance.notes if not (note.private and options.suppress > 1)]
    for each in provenance.inputs:  # nor does a reader need the writer's folders
        notes = [re.sub(rf"\S*[/\\](?={re.escape(each.name)})", "", note) for note in notes]
    return Section(
        "Inputs",
        [
            "In a folder that holds these files, the commands below make this report again. It used"
            f" {libraries}."
        ],
        tables=[Table(["Role", "File", "Rows", "SHA-256"], rows, records, prose=True)],
        notes=[impersonal(note) for note in notes],
        commands=[shlex.join(each) for each in (provenance.command, words) if each],
    )
