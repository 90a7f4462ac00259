"""From the options that a user gave, on any surface, to a question that a run can answer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.kind import all_kinds, does_not_apply, kind_of, run_for
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.option import Declared

if TYPE_CHECKING:
    from evenhand_warehouse.store.run import Run


def question_options() -> dict[str, Declared]:
    """Returns every option that a question can have: the shared ones, and then each kind's own."""
    options = dict(Question.options())
    for kind in all_kinds().values():
        for name, declared in kind.question.options().items():
            options.setdefault(name, declared)
    return options


def question_for(run: Run, given: Mapping[str, Any]) -> Question:
    """Checks the options of a question, and refuses those that belong to another kind of audit."""
    kind = kind_of(run)
    own = {}
    for name, value in given.items():
        if name in kind.question.options():
            own[name] = value
        elif value is not None and value != question_options()[name].default:
            raise does_not_apply(name, run)
    return kind.question.of(own, attributes=attribute_names(run_asked(run, own)))


def run_asked(run: Run, given: Mapping[str, Any]) -> Run:
    """Returns the run with the subjects that some options are about. They may be those of any request."""
    return run_for(run, kind_of(run).question.picked_from(given, attributes=attribute_names(run)))


def attribute_names(run: Run) -> list[str]:
    return [attribute.name for attribute in run.manifest.attributes]


def default_attributes(run: Run) -> tuple[str, ...]:
    """Returns the attributes that an audit opens on: the sensitive ones, or else a guess at them."""
    manifest = run.manifest
    if manifest.sensitive:
        return tuple(manifest.sensitive)
    kind = kind_of(run)
    attributes = kind.likely_sensitive(manifest) or kind.fallback_attributes(manifest)
    return tuple(attribute.name for attribute in attributes)


def with_groups(run: Run, question: Question) -> Question:
    """Returns the question, grouped by the attributes that the audit opens on if it names none."""
    run = run_for(run, question)
    if not run.manifest.attributes:
        raise EvenhandError(
            f"{run.entry.audit} has no attributes to make groups of. Build it again with a table of them."
        )
    by = question.by or default_attributes(run)
    if not by:
        raise EvenhandError(
            f"Name the attributes that make a group with {option('by')}. Choose from:"
            f" {listing(attribute_names(run))}."
        )
    return question.but(by=by)
