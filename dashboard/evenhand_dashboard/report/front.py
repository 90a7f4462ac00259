"""What a report opens with: its cover page, and the lines on what it was made from."""

from importlib.metadata import version

from evenhand_dashboard.report.cover import Cover, paragraphs_of
from evenhand_dashboard.report.document import CoverPage
from evenhand_dashboard.report.headcounts import whom_it_counts
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.store.database import now
from evenhand_warehouse.store.run import Run

FACTS = ("employer", "tool", "period", "auditor", "date", "distribution_date", "source")
LISTS_INDIVIDUALS = "This report lists individuals. Hand it only to those who may see their data."


def title_of(outcomes: Outcomes, cover: Cover, *, template: str) -> str:
    """Returns the author's title or else the template's. Either way it says if it is of only a part."""
    title = cover.title or f"{template}: {outcomes.run.entry.audit}"
    if part := _part(outcomes):
        title += f", only {part}"
    return title


def cover_page(outcomes: Outcomes, cover: Cover, *, template: str) -> CoverPage:
    """Returns a page with what the author gave. A key that was not given has no line."""
    texts = cover.filled()
    facts = [(Cover.options()[key].option.label, texts[key]) for key in FACTS if key in texts]
    if part := _part(outcomes):
        facts.append(("Covers only", part))
    notes = paragraphs_of(cover.notes)
    if origin := outcomes.run.manifest.provenance.origin:  # it may say that the data is generated
        notes.append(origin)
    return CoverPage(
        title=cover.title or template,
        subtitle=template if cover.title else outcomes.run.entry.audit,
        facts=[*facts, ("Report written", now()[:10])],
        notes=notes,
        author=cover.auditor or "",
    )


def about(outcomes: Outcomes) -> list[str]:
    """Returns whom a report counts, and when and from what it was made."""
    lines = scope(outcomes)
    subjects = whom_it_counts(outcomes)
    lines.append(f"{subjects}, in groups by {listing(outcomes.question.by)}. Measured: {outcomes.title}.")
    return [*lines, made(outcomes.run)]


def scope(outcomes: Outcomes) -> list[str]:
    """Returns a line on who is counted, if that is not everyone."""
    if not outcomes.scope:
        return []
    return [f"Scope: {' '.join(outcomes.scope)}"]


def made(run: Run) -> str:
    entry = run.entry
    line = (
        f"Run {entry.number} of {entry.audit}, made {entry.created[:10]}. Report written {now()[:10]} by"
        f" evenhand {version('evenhand')}. {run.manifest.provenance.origin}"
    )
    return line.strip()


def on_one_stage(outcomes: Outcomes) -> list[str]:
    if outcomes.stage is None or len(outcomes.stage_names) < 2:
        return []
    stage = across_stages.label(outcomes.stage, outcomes.came_from)
    return [
        f"This report is of one stage, “{stage}”. It says nothing of the other stages, or of the"
        " process as a whole."
    ]


def _part(outcomes: Outcomes) -> str:
    limits = list(outcomes.question.where)
    if outcomes.stage is not None and len(outcomes.stage_names) > 1:
        limits.append(outcomes.title)
    return " and ".join(limits)
