"""Each audit's lead: the finding that its Explore opens on, in the few words and numbers that Home shows.

Leads are worked out when they are first wanted and kept in memory alone. So reading never writes to a
warehouse, and no lead outlives the code that worded it.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.gap_bars import Gap
from evenhand_dashboard.pages.group_panels import VERDICTS, evidence_link
from evenhand_dashboard.pages.panels import explain
from evenhand_dashboard.state import View
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import across_stages, estimates, sentences
from evenhand_warehouse.groups.strength import Finding, Strength, Topic
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import DamagedRunError
from evenhand_warehouse.wording import counted

MORE_THAN_CHANCE = (Strength.HEADLINE, Strength.SMALL)
SECONDS_AT_A_TIME = 0.4  # before the reader is shown what there is so far


class Verdict(Enum):
    """What an audit found, the gravest first. Each has its words and its tone."""

    GAP = VERDICTS[Strength.HEADLINE]
    SMALL = VERDICTS[Strength.SMALL]
    NONE = ("No gap beyond chance", "")  # never green: it does not say that groups are treated alike
    UNTESTED = ("Nothing compared", "")
    FAILED = ("Cannot be read", "warning")

    @property
    def words(self) -> str:
        return self.value[0]

    @property
    def tone(self) -> str:
        return self.value[1]


@dataclass(frozen=True)
class Lead:
    """What Home says of a run. It holds nothing of the run itself, so that hundreds take little memory.

    Attributes:
        sentence: The finding, or why there is none.
        gap: The sentence's numbers, if it is about a gap.
        caution: What a sentence that finds no gap leaves open.
        evidence: A link to the table that it rests on.
        sizes: Its subjects and any choice of models, in its kind's words: "2,000 nodes" and "3 models".
        measured: What the outcome is, and of which model.
        origin: Its data's line of credit.
    """

    verdict: Verdict
    sentence: str
    gap: Gap | None = None
    caution: str = ""
    evidence: str = ""
    sizes: tuple[str, ...] = ()
    measured: str = ""
    origin: str = ""


def lead_of(analysis: Analysis) -> Lead:
    """Returns the first gap that is more than chance, or else says that there is none."""
    real = [finding for finding in analysis.findings if finding.strength in MORE_THAN_CHANCE]
    gaps = [finding for finding in real if finding.topic is Topic.GAP]
    lead = _of_a_gap(analysis, gaps[0]) if gaps else _without_a_gap(analysis)
    outcomes = analysis.outcomes
    changes = [finding for finding in real if finding.topic is Topic.CHANGE]
    if changes and not gaps:
        change = f"A group does gain or lose by more than chance from one {outcomes.model_noun} to another."
        lead = replace(lead, caution=f"{lead.caution} {changes[0].gist or change}")

    entry = analysis.run.entry
    sizes = [outcomes.rows_in_words(entry.subjects)]
    if len(entry.models) > 1:
        sizes.append(counted(len(entry.models), outcomes.model_noun))
    # A remedy's side effect must not pass for a finding on the data, or on the other models. A measure's own
    # phrase, such as "mean bonus", names its model already.
    if len(entry.models) > 1 and not (lead.gap and outcomes.default_measure.phrase):
        sentence = f"Under {outcomes.model.label}: {lead.sentence[0].lower()}{lead.sentence[1:]}"
        lead = replace(lead, sentence=sentence)
    measured = outcomes.title
    if outcomes.stages:
        measured = f"each stage, and {measured}"
    return replace(
        lead,
        sizes=tuple(sizes),
        measured=measured,
        origin=analysis.run.manifest.provenance.origin,
    )


def _of_a_gap(analysis: Analysis, finding: Finding) -> Lead:
    assert finding.group
    assert finding.reference
    assert finding.measure
    gap = Gap(
        measure=finding.measure,
        group=finding.group.label,
        value=finding.figures["value"],
        reference=finding.reference.label,
        reference_value=finding.figures["other_side"],
        stage=finding.stage and across_stages.label(finding.stage, analysis.outcomes.came_from),
    )
    verdict = Verdict.GAP if finding.strength is Strength.HEADLINE else Verdict.SMALL
    link = evidence_link(analysis, finding.group, finding.measure, stage=finding.stage)
    return Lead(verdict, finding.gist, gap=gap, evidence=f"{link}#groups")


def _without_a_gap(analysis: Analysis) -> Lead:
    compared = analysis.table.compared
    if not compared.tested.any():
        caution = "So this says nothing yet of how groups are treated."
        return Lead(Verdict.UNTESTED, _why_untested(analysis), caution=caution)

    words = compared.measure.words
    evidence = f"{analysis.view.link}#groups"
    _, least_gap, _ = estimates.gap(compared.cells, compared.measure, analysis.question.min_size)
    if least_gap > 0:
        attributes = listing(compared.cells.attributes)
        return Lead(
            Verdict.GAP,
            sentences.at_its_stage(
                analysis.outcomes, f"Two groups by {attributes} differ in their {words} by more than chance."
            ),
            caution="Neither is the reference group. Open the audit, and make one of them the reference.",
            evidence=evidence,
        )
    ruled_out = sentences.what_is_ruled_out(compared).removesuffix(sentences.ONE_SIDED).strip()
    return Lead(
        Verdict.NONE,
        "No gap beyond chance was found. That does not show that groups are treated alike.",
        caution=sentences.at_its_stage(
            analysis.outcomes,
            f"No group's {words} is clearly worse than that of {analysis.outcomes.nouns} with"
            f" {sentences.reference_of(compared)}. {ruled_out}",
        ),
        evidence=evidence,
    )


def _why_untested(analysis: Analysis) -> str:
    if analysis.run.manifest.attributes and not analysis.question.by:
        return "No attribute is marked as sensitive. Open the audit, and choose those that make the groups."
    return analysis.findings[0].sentence


class Leads:
    """The leads of a warehouse's audits, as far as they are known: at most one for each audit."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_run: dict[str, Lead] = {}
        self._sweeping = threading.Lock()

    def known(self, latest: Iterable[Entry]) -> dict[str, Lead]:
        """Returns those worked out so far by their runs' ids, and drops any that is not of these runs."""
        wanted = {entry.id for entry in latest}
        known = dict(self._by_run)
        for run_id in known.keys() - wanted:
            del known[run_id]
            self._by_run.pop(run_id, None)
        return known

    def forget_failures(self) -> None:
        """Lets runs that could not be read be tried again, since their files may have been restored."""
        for run_id, lead in dict(self._by_run).items():
            if lead.verdict is Verdict.FAILED:
                self._by_run.pop(run_id, None)

    def work_out(self, entries: Iterable[Entry]) -> None:
        """Works out one lead after another for a moment. The runs stay open, for the reader's next click."""
        for entry in self._unknown_for_a_moment(entries):
            self._by_run[entry.id] = _attempt(self._store, entry)

    def sweep(self, entries: Iterable[Entry]) -> None:
        """Like `work_out`, for runs that nobody is looking at. Readers take turns, and share the results."""
        if not self._sweeping.acquire(timeout=SECONDS_AT_A_TIME):
            return
        try:
            for entry in self._unknown_for_a_moment(entries):
                self._in_passing(entry)
        finally:
            self._sweeping.release()

    def of_all(self, entries: Iterable[Entry]) -> dict[str, Lead]:
        """Returns the lead of each of these runs by its id, however long that takes."""
        return {entry.id: self._by_run.get(entry.id) or self._in_passing(entry) for entry in entries}

    def _unknown_for_a_moment(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        deadline = time.monotonic() + SECONDS_AT_A_TIME
        for entry in entries:
            if entry.id not in self._by_run:
                yield entry
                if time.monotonic() >= deadline:
                    return

    def _in_passing(self, entry: Entry) -> Lead:
        """Works out a lead and leaves nothing else behind, so that the runs in use keep their answers."""
        store = self._store.apart()
        lead = _attempt(store, entry)
        if lead.verdict is not Verdict.FAILED:
            store.open(entry).forget()
        self._by_run[entry.id] = lead
        return lead


def _attempt(store: Store, entry: Entry) -> Lead:
    try:
        return lead_of(Analysis(store, View((("audit", entry.reference),))))
    except DamagedRunError:
        return Lead(
            Verdict.FAILED,
            "This run's files are missing, or are not those that were stored.",
            caution="Restore them from a backup, or run the audit again.",
        )
    except Exception as error:  # one audit must not hide the others
        return Lead(Verdict.FAILED, explain(error))
