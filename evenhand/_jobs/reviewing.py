"""Puts a new audit's questions, and rehearses its job. `reader.py` runs this in a process of its own."""

import json
import logging
import os
import signal
import sys
from collections.abc import Hashable, Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from cachetools import LRUCache

from evenhand._jobs import sampling
from evenhand._jobs.workshop import Workshop
from evenhand_dashboard.auth.server_paths import without_paths
from evenhand_dashboard.workshop import (
    ANYWHERE,
    DROPPED,
    ChosenFile,
    Entries,
    Field,
    Form,
    Review,
    Sample,
    Values,
    listed,
)
from evenhand_pipeline import usual_prompts
from evenhand_pipeline.builder import Builder, builders
from evenhand_pipeline.interview import ANY_TABLE, Interview, Suitability
from evenhand_pipeline.own_code import refusing_import_paths
from evenhand_pipeline.reading import conventions, glances
from evenhand_pipeline.reading.files import Alias
from evenhand_pipeline.reading.glances import Glance
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import mentions
from evenhand_warehouse.requests.prompts import Reply
from evenhand_warehouse.requests.shapes import split_at_commas
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.uploads import Upload

logger = logging.getLogger("evenhand")

MAX_KEPT_TABLES = 12


class Reviewer(Workshop):
    """A workshop that reads files in its own process."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._tables: MutableMapping[Hashable, Table] = LRUCache(MAX_KEPT_TABLES)

    def review(self, entries: Entries) -> Review:
        review = Review(form=entries.form, values=dict(entries.values))
        glance = Glance(whole=True) if entries.whole else Glance(tables=self._tables)
        with glances.taking(glance), refusing_import_paths():
            interview = None
            if not entries.form:
                interview = self._interview(entries, review)
            with _noting_faults(review, place=ANYWHERE):
                self._look_at_files(entries, review)
            if glance.whole:  # the rehearsal reads its own, and two copies may not fit
                glance.tables.clear()
            if review.form and not review.faults and not review.open_prompts:
                self._rehearse(review, interview)
        review.cut_short = glance.cut_short
        return self._without_paths(review)

    def _fetch_sample(self, upload: Upload, role: str, reading: Values) -> Sample:
        with glances.taking(Glance(tables=self._tables)):
            return sampling.sample_of(self._alias(upload), role, reading)

    def _alias(self, upload: Upload) -> Alias:
        return Alias(upload.name, self._store.uploads.path(upload))

    # ---- The questions

    def _interview(self, entries: Entries, review: Review) -> Interview:
        interview = Interview(
            dropped=entries.dropped,
            files={upload.id: self._alias(upload) for upload in self._store.uploads.all()},
            answers=entries.answers,
            values=entries.values,
            read=sampling.read_upload,
        )
        with _noting_faults(review, place=DROPPED):
            self._store.uploads.get(entries.dropped)
            self._put_questions(interview, review)
        if message := review.faults.pop(DROPPED, None):
            asked_before = len(interview.prompts)
            usual_prompts.ask_about_doubts(interview, [message])
            if len(interview.prompts) == asked_before:  # it follows from the last answer
                place = interview.prompts[-1].parameter if interview.prompts else DROPPED
                review.faults[place] = message
        review.values = interview.values
        review.prompts = interview.prompts
        review.settled = sorted(interview.settled)
        return interview

    def _put_questions(self, interview: Interview, review: Review) -> None:
        roles = {field.name for form in self.forms.values() for field in form.files} - {ANY_TABLE}
        if not usual_prompts.ask_for_sheet(interview, roles):
            return
        usual_prompts.ask_about_doubts(interview)
        with conventions.following(interview.conventions):
            with glances.taking(Glance(tables=self._tables)):  # its start is enough to tell its kind
                interview.read_dropped()  # refuses what no builder could read
                builder = self._ask_for_builder(interview)
            if builder:
                review.form = builder.verb
                builder.interview(interview)

    def _ask_for_builder(self, interview: Interview) -> Builder[Any] | None:
        offered = builders()
        suitabilities = {verb: _suitability(builder, interview) for verb, builder in offered.items()}
        best = [verb for verb in offered if suitabilities[verb] == max(suitabilities.values())]
        replies = [
            Reply(form.name, form.title, form.purpose) for form in self.forms.values() if not form.generates
        ]
        proposed = best[0] if len(best) == 1 else None
        verb = interview.ask("kind", "What kind of audit is this?", replies, proposed=proposed)
        return offered[verb] if verb else None

    # ---- The files

    def _look_at_files(self, entries: Entries, review: Review) -> None:
        """Adds each file's first rows, and the columns that the job would find by their usual names."""
        form = self.forms.get(review.form)
        for field in form.files if form else ():
            for upload_id in listed(review.values.get(field.name)):
                with _noting_faults(review, place=_place_of(review, [field.name])):
                    self._add_file(review, upload_id, role=field.name)
        if entries.dropped and not review.files and not review.faults:
            self._add_file(review, entries.dropped, role=ANY_TABLE, may_be_unclear=True)
        if form and not review.faults:
            review.recognised = self.recognise(form, review.values)
            for field in form.fields:
                _fill_in_columns(review, form, field, is_guided=not entries.form)

    def _add_file(self, review: Review, upload_id: str, *, role: str, may_be_unclear: bool = False) -> None:
        upload = self._store.uploads.get(upload_id)
        sample = self.sample(upload, role, review.values)
        if not sample.fault:
            review.files.append(ChosenFile(role, upload, sample))
        elif not may_be_unclear:
            raise EvenhandError(sample.fault)

    # ---- The rehearsal

    def _rehearse(self, review: Review, interview: Interview | None) -> None:
        form = self.forms[review.form]
        with _noting_faults(review, place=ANYWHERE):
            options = self.checked_options(form, review.values)
            if not form.generates:
                builder = builders()[form.name]
                request = builder.request.of(options)
                with conventions.following(request):
                    review.census = builder.rehearse(request, self._store)
        message = review.faults.pop(ANYWHERE, "")
        if interview:
            notes = review.census.notes if review.census else ()
            usual_prompts.ask_about_doubts(interview, [*notes, message])
            review.settled = sorted(interview.settled)
        if review.open_prompts:
            review.census = None
        elif message:
            boxes = {field.name for field in form.fields} | {"models"}
            mentioned = [mention.name for mention in mentions(message) if mention.name in boxes]
            review.faults[_place_of(review, mentioned)] = message

    def _without_paths(self, review: Review) -> Review:
        """Takes the server's folders out of the names of files, such as those of a public data set."""
        shortened = partial(without_paths, self._store)
        review.faults = {place: shortened(message) for place, message in review.faults.items()}
        review.cut_short = {shortened(name): rows for name, rows in review.cut_short.items()}
        if review.census:
            review.census = replace(review.census, notes=tuple(map(shortened, review.census.notes)))
        return review


@contextmanager
def _noting_faults(review: Review, *, place: str) -> Iterator[None]:
    """Keeps a refusal in the review, with its options not yet named. The first at a place stays."""
    try:
        yield
    except EvenhandError as error:
        review.faults.setdefault(place, " ".join(error.lines))
    except Exception:
        logger.exception("A new audit could not be checked")
        review.faults.setdefault(place, "This could not be checked. The server's log has the details.")


def _suitability(builder: Builder[Any], interview: Interview) -> Suitability:
    try:
        return builder.suitability(interview)
    except EvenhandError:  # it cannot read the file in its own way
        return Suitability.NONE


def _place_of(review: Review, options: list[str]) -> str:
    """Returns where to show a refusal that is about these options: at a question, or else at a box."""
    for name in options:
        for prompt in reversed(review.prompts):
            if name in prompt.options:
                return prompt.parameter
    for name in options:
        if name not in review.settled:
            return name
    return ANYWHERE


def _fill_in_columns(review: Review, form: Form, field: Field, *, is_guided: bool) -> None:
    """Gives a field the column that has its usual name, unless the user or a question has spoken."""
    recognised = review.recognised.get(field.name)
    if field.name in review.settled:
        return
    if field.kind == "column" and recognised and (not is_guided or field.name not in review.values):
        review.values[field.name] = review.values.get(field.name) or recognised
    if field.kind == "columns" and recognised:
        review.values.setdefault(field.name, [] if is_guided else [recognised])
    takes_commas = any(each.name == field.name and each.shape.commas for each in form.options)
    if field.kind == "columns" and takes_commas and review.values.get(field.name):
        names = []
        for written in listed(review.values[field.name]):
            names += split_at_commas(written, review.columns_of(field.of))
        review.values[field.name] = names


def main(folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it ends with the server, whose pipe then closes
    # Whatever a library prints must not get among the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    store = Store(folder)
    reviewer = Reviewer(store)
    for line in sys.stdin:
        question = json.loads(line)
        answer: Review | Sample
        if "entries" in question:
            answer = reviewer.review(Entries(**question["entries"]))
        else:
            answer = reviewer.sample(Upload(**question["upload"]), question["role"], question["reading"])
        print(json.dumps(asdict(answer)), file=answers, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
