"""Puts a report together."""

import re
import shlex
from collections.abc import Sequence
from importlib.metadata import version

from evenhand_dashboard.report import hiring_sections, standard_sections
from evenhand_dashboard.report.document import Report, Section
from evenhand_dashboard.report.headcounts import whom_it_counts
from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.asking import with_groups
from evenhand_warehouse.disclosure.hiring import sex_and_race
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.command_line import flags_of
from evenhand_warehouse.store.database import now
from evenhand_warehouse.store.manifest import Input, Provenance
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.tables.table import Column, Table, count_cell, text_cell
from evenhand_warehouse.wording import impersonal

# Each has a `TITLE`, and `sections`, which returns the alerts and the sections.
TEMPLATES = {"standard": standard_sections, "hiring": hiring_sections}


def compose(run: Run, question: Question, options: ReportOptions) -> Report:
    """Returns a report's words, tables and charts, ready to be written in either form."""
    if options.template == "hiring" and not question.by:
        question = question.but(by=sex_and_race(run))
    outcomes = outcomes_of(run, with_groups(run, question).but(private_under=options.suppress))
    template = TEMPLATES[options.template]
    alerts, sections = template.sections(outcomes, options)
    if options.individuals:
        sections.append(standard_sections.individuals(outcomes, options))
        alerts.append("This report lists individuals. Hand it only to those who may see their data.")
    sections.append(_inputs(outcomes, options))

    title = f"{template.TITLE}: {run.entry.audit}"
    if question.where:
        title += f", only {' and '.join(question.where)}"
    return Report(title, about=_about(outcomes), alerts=[*outcomes.alerts, *alerts], sections=sections)


def _about(outcomes: Outcomes) -> list[str]:
    entry = outcomes.run.entry
    lines = []
    if outcomes.scope:
        lines.append(f"Scope: {' '.join(outcomes.scope)}")
    subjects = whom_it_counts(outcomes)
    lines.append(f"{subjects}, in groups by {listing(outcomes.question.by)}. Measured: {outcomes.title}.")
    made = (
        f"Run {entry.number} of {entry.audit}, made {entry.created[:10]}. Report written {now()[:10]} by"
        f" evenhand {version('evenhand')}. {outcomes.run.manifest.provenance.origin}"
    )
    return [*lines, made.strip()]


def _inputs(outcomes: Outcomes, options: ReportOptions) -> Section:
    """Returns the section that says how to make the report again."""
    manifest = outcomes.run.manifest
    provenance = manifest.provenance
    libraries = ", ".join(f"{name} {number}" for name, number in manifest.libraries.items())
    lead = (
        f"In a folder that holds these files, the commands below make this report again. It used {libraries}."
    )
    commands = [_report_command(outcomes, options)]
    if provenance.command:
        commands.insert(0, shlex.join(provenance.command))
    records = [
        {"role": file.role, "file": file.name, "rows": file.rows, "sha256": file.sha256}
        for file in provenance.inputs
    ]
    return Section(
        "Inputs",
        paragraphs=[lead],
        tables=[_files_table(provenance.inputs)],
        records=records,
        prose=True,
        commands=commands,
        notes=_notes_for_readers(provenance, options.suppress),
    )


def _report_command(outcomes: Outcomes, options: ReportOptions) -> str:
    # These are spelled out even where they were left to their defaults, which may change.
    question = outcomes.question.but(model=outcomes.model.label)
    options = options.but(
        template=options.template, suppress=options.suppress, output=f"report{options.suffix}"
    )
    words = ["evenhand", "report", outcomes.run.entry.audit, *flags_of(question), *flags_of(options)]
    return shlex.join(words)


def _files_table(files: Sequence[Input]) -> Table:
    return Table(
        [
            Column("role", "Role", [text_cell(file.role) for file in files]),
            Column("file", "File", [text_cell(file.name) for file in files]),
            Column("rows", "Rows", [count_cell(file.rows) for file in files]),
            Column("sha256", "SHA-256", [text_cell(file.sha256) for file in files]),
        ]
    )


def _notes_for_readers(provenance: Provenance, suppress: int) -> list[str]:
    """Returns the build's notes without their advice, examples of individuals, or the writer's folders."""
    can_hide_a_group = suppress > 1
    notes = []
    for note in provenance.notes:
        if note.private and can_hide_a_group:
            continue
        text = note.text
        for file in provenance.inputs:
            folder = rf"\S*[/\\](?={re.escape(file.name)})"
            text = re.sub(folder, "", text)
        notes.append(impersonal(text))
    return notes
