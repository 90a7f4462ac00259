"""Puts a report together."""

import re
import shlex
from dataclasses import replace
from importlib.metadata import version

from evenhand_dashboard.report import group_sections, hiring_sections
from evenhand_dashboard.report.document import Options, Report, Section, Table
from evenhand_warehouse.disclosure.hiring import sex_and_race
from evenhand_warehouse.errors import EvenhandError, choose, listing
from evenhand_warehouse.groups.attributes import attributes_to_group_by
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.database import now
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted, impersonal

TEMPLATES = {"standard": group_sections, "hiring": hiring_sections}
# Notes that say something of the outcomes of groups that may be hidden.
TELLING = r" for everyone\.$|too small to stratify"
ADVICE = r"(?<=\.) [A-Z][^.]* --[a-z][^.]*\.$"  # a last sentence that tells the writer which flag to use


def compose(run: Run, question: Question, options: Options) -> Report:
    template = choose(options.template, TEMPLATES, what="template", place="--template")
    if options.suppress < 0:
        raise EvenhandError(f"--suppress {options.suppress}: give a number of people, or 0 to hide nobody.")
    if template == "hiring" and options.individuals:
        raise EvenhandError(
            "--template hiring is for publishing, so it takes no --individuals. Leave one out."
        )
    if template != "hiring" and options.all_categories:
        raise EvenhandError("--all-categories is for --template hiring. Add that, or leave it out.")
    by = question.by or (sex_and_race(run) if template == "hiring" else ())
    outcomes = outcomes_of(
        run, replace(question, by=attributes_to_group_by(run, by), private_under=options.suppress)
    )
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


def _reproduction(outcomes: Outcomes, options: Options) -> Section:
    manifest = outcomes.run.manifest
    provenance = manifest.provenance
    words = [
        *("evenhand", "report", outcomes.run.entry.audit),
        *replace(outcomes.question, model=outcomes.model.label).as_flags(),
        *("--template", options.template, "--suppress", str(options.suppress)),
        *["--individuals"] * options.individuals,
        *(["--all-categories"] if options.all_categories else []),
        *("--output", f"report{options.suffix}"),
    ]
    records = [
        {"role": i.role, "file": i.name, "rows": i.rows, "sha256": i.sha256} for i in provenance.inputs
    ]
    rows = [[i.role, i.name, f"{i.rows:,}", i.sha256] for i in provenance.inputs]
    libraries = ", ".join(f"{name} {number}" for name, number in manifest.libraries.items())
    notes = [n for n in provenance.notes if not (options.suppress > 1 and re.search(TELLING, n))]
    for each in provenance.inputs:  # nor does a reader need the writer's folders
        notes = [re.sub(rf"\S*[/\\](?={re.escape(each.name)})", "", note) for note in notes]
    return Section(
        "Inputs",
        [
            "In a folder that holds these files, the commands below make this report again. It used"
            f" {libraries}."
        ],
        tables=[Table(["Role", "File", "Rows", "SHA-256"], rows, records, prose=True)],
        notes=[re.sub(ADVICE, "", impersonal(note)) for note in notes],
        commands=[shlex.join(each) for each in (provenance.command, words) if each],
    )
