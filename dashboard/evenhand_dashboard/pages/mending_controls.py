"""What must give way when a view's controls clash with another of its choices.

Where either could go, the later choice stays. The browser puts what was changed last at the end of the link.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evenhand_dashboard.pages.controls import label_of
from evenhand_dashboard.pages.held_constant import linked
from evenhand_dashboard.state import Changes, View
from evenhand_warehouse.asking import attribute_names
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups.controls.terms import take_apart
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.kind import kind_of, outcomes_of
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run

NO_CONTROLS: Changes = {"controls": None, "categorical": None, "log": None}


class Repair(NamedTuple):
    changes: Changes
    note: str


def first_clash(run: Run, view: View) -> Repair | None:
    """Returns what ends one clash. A view that is at fault in some other way has none."""
    if not (kind_of(run).takes_controls and any(view.texts(name) for name in NO_CONTROLS)):
        return None
    try:
        return next(_clashes(run, view, view.question(run)), None)
    except EvenhandError:
        return None


def without_each_control(run: Run, view: View) -> dict[str, Changes]:
    """Returns by each control's name, the latest first, the changes that take it out."""
    if not (kind_of(run).takes_controls and view.texts("controls")):
        return {}
    try:
        question = view.question(run)
        names = dict.fromkeys(name for name, _ in _terms(run, question).values())
        return {name: _without(run, question, [name]) for name in reversed(names)}
    except EvenhandError:  # a name that the run lacks, which is better told than dropped
        return {}


def _clashes(run: Run, view: View, question: Question) -> Iterator[Repair]:
    if not question.controls:
        if question.log or question.categorical:
            name = "log" if question.log else "categorical"
            yield Repair(NO_CONTROLS, f"“{label_of(name)}” was dropped, as there are no controls.")
        return

    if question.within:
        why = "they are two ways to compare those who are alike."
        if _is_later(view, "within"):
            yield Repair(NO_CONTROLS, f"The controls were dropped for “{label_of('within')}”, as {why}")
        else:
            yield Repair({"within": None}, f"“{label_of('within')}” was dropped for the controls, as {why}")

    outcomes = outcomes_of(run, question.without_controls())
    tested = outcomes.tested
    if tested.form not in (Form.RATE, Form.MEAN):
        why = f"work on a mean or a rate, and not on the {tested.words}."
        if _is_later(view, "measure") or not question.measure:
            yield Repair(NO_CONTROLS, f"The controls were dropped, as they {why}")
        else:
            yield Repair({"measure": None}, f"The audit's usual measure is shown, as controls {why}")
    if question.log and tested.form is Form.RATE:
        yield Repair({"log": None}, f"“{label_of('log')}” was dropped, as the {tested.words} is a rate.")

    # These come last, since the controls that they rewrite would pass for the later choice.
    yield from _of_single_controls(outcomes, question)


def _of_single_controls(outcomes: Outcomes, question: Question) -> Iterator[Repair]:
    run = outcomes.run
    terms = _terms(run, question)
    held = {name for name, _ in terms.values()}
    for name in question.by:
        if (grouped := run.attribute(name, option("by")).name) in held:
            note = f"The control “{grouped}” was dropped, as it now makes the groups."
            yield Repair(_without(run, question, [grouped]), note)
    shown = outcomes.model.label
    if shown in held and shown not in attribute_names(run):
        note = f"The control “{shown}” was dropped, as it is now the {outcomes.model_noun} in view."
        yield Repair(_without(run, question, [shown]), note)

    if strays := [name for name in _categorical(run, question) if name not in held]:
        note = f"“{label_of('categorical')}” was dropped for {listing(strays)}: it is only for controls."
        yield Repair(_without(run, question, strays), note)

    grouping = Grouping(run, question)
    regrouped = [attribute.name for attribute in run.manifest.attributes if grouping.regrouped(attribute)]
    for term, (name, power) in terms.items():
        if power == 2 and name in regrouped:
            kept = dict.fromkeys(name if each == term else each for each in terms)
            note = f"The square of “{name}” was dropped, as its bins are now held constant."
            yield Repair({"controls": [linked(each) for each in kept]}, note)


def _terms(run: Run, question: Question) -> dict[str, tuple[str, int]]:
    """Returns what each of the question's controls is of, and its power."""
    known = list(dict.fromkeys([*attribute_names(run), *run.entry.models]))
    return {term: take_apart(run, term, known) for term in question.controls}


def _without(run: Run, question: Question, names: Sequence[str]) -> Changes:
    kept = [term for term, (name, _) in _terms(run, question).items() if name not in names]
    if not kept:
        return NO_CONTROLS
    return {
        "controls": [linked(term) for term in kept],
        "categorical": [name for name in _categorical(run, question) if name not in names],
    }


def _categorical(run: Run, question: Question) -> list[str]:
    return [run.attribute(name, option("categorical")).name for name in question.categorical]


def _is_later(view: View, name: str) -> bool:
    """Returns whether a parameter was set after the controls were."""
    return [key for key, _ in view.pairs if key in (name, "controls")][-1] == name
