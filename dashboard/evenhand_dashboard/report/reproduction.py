"""The section that says how to make a report again."""

import re
import shlex
from collections.abc import Sequence

from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.command_line import flags_of
from evenhand_warehouse.store.manifest import Input, Provenance
from evenhand_warehouse.tables.table import Column, Table, count_cell, text_cell
from evenhand_warehouse.wording import impersonal

COVER_FILE = "report-cover.toml"


def reproduction(
    title: str, outcomes: Outcomes, options: ReportOptions, asked: Question | None = None
) -> Section:
    """Returns the inputs with their hashes, the commands, and the notes on how the inputs were read.

    `asked` is the user's question, if the outcomes are under another.
    """
    manifest = outcomes.run.manifest
    provenance = manifest.provenance
    libraries = ", ".join(f"{name} {number}" for name, number in manifest.libraries.items())
    lead = (
        f"In a folder that holds these files, the commands below make this report again. It used {libraries}."
    )
    commands = [*_cover_commands(options), _report_command(outcomes, asked or outcomes.question, options)]
    if provenance.command:
        commands.insert(0, shlex.join(provenance.command))
    records = [
        {"role": file.role, "file": file.name, "rows": file.rows, "sha256": file.sha256}
        for file in provenance.inputs
    ]
    return Section(
        title,
        paragraphs=[lead],
        tables=[_files_table(provenance.inputs)],
        records=records,
        prose=True,
        commands=commands,
        notes=_notes_for_readers(provenance, options.suppress),
    )


def _cover_commands(options: ReportOptions) -> list[str]:
    """The cover is written out, since it may have come from a form, and so be in no file."""
    if options.cover is None:
        return []
    lines = options.cover_texts.as_toml() or [""]
    return [rf"printf '%s\n' {shlex.join(lines)} > {COVER_FILE}"]


def _report_command(outcomes: Outcomes, asked: Question, options: ReportOptions) -> str:
    # These are spelled out even where they were left to their defaults, which may change.
    question = asked.but(model=outcomes.model.label)
    options = options.but(
        template=options.template, suppress=options.suppress, output=f"report{options.suffix}"
    )
    if options.cover is not None:
        options = options.but(cover=COVER_FILE)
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
