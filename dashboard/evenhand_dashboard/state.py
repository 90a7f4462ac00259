"""The view: everything that the reader has chosen. It lives in the URL."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

from evenhand_warehouse.asking import (
    attribute_names,
    default_attributes,
    question_for,
    question_options,
    run_asked,
)
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.requests.shapes import several
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

Changes = dict[str, str | Sequence[str] | None]


@dataclass(frozen=True)
class View:
    """A link's parameters. They are whatever the client sent, so each is checked as it is read.

    Attributes:
        pairs: Each parameter's name and value.
        unlinked: The parameters that `link` leaves out unless they are changed. The browser changes these
            without asking the server, so it adds them to a link when the link is used.
    """

    pairs: tuple[tuple[str, str], ...] = ()
    unlinked: frozenset[str] = frozenset()

    @classmethod
    def from_query(cls, query: object) -> Self:
        text = str(query or "").removeprefix("?")
        return cls(tuple(parse_qsl(text, keep_blank_values=True)))

    @property
    def link(self) -> str:
        linked = [(name, value) for name, value in self.pairs if name not in self.unlinked]
        return f"?{urlencode(linked)}"

    def changed(self, changes: Changes) -> Self:
        """Returns the view with each of these parameters set to one value or several. None removes it."""
        pairs = [(name, value) for name, value in self.pairs if name not in changes]
        for name, values in changes.items():
            pairs += [(name, value) for value in several(values)]
        return type(self)(tuple(pairs), self.unlinked - changes.keys())

    def reset(self) -> Self:
        """Returns the same tab of the same audit, as it first opens."""
        pairs = [(name, value) for name, value in self.pairs if name in ("audit", "tab")]
        return type(self)(tuple(pairs))

    def texts(self, name: str) -> tuple[str, ...]:
        """Returns a parameter's values, but for any that are empty."""
        return tuple(value for key, value in self.pairs if key == name and value)

    def text(self, name: str) -> str | None:
        """Returns a parameter's last value."""
        texts = self.texts(name)
        return texts[-1] if texts else None

    def switch(self, name: str) -> bool:
        return self.text(name) in ("1", "true")

    def number(self, name: str, least: float, most: float = math.inf) -> float | None:
        """Returns a parameter as a number, and refuses one that is not from `least` to `most`."""
        written = self.text(name)
        if written is None:
            return None
        try:
            value = float(written)
        except ValueError:
            value = math.nan
        if not (math.isfinite(value) and least <= value <= most):
            raise EvenhandError(f'{name} cannot be "{written}". Give {_number_between(least, most)}.')
        return value

    def whole(self, name: str, least: int, most: float = math.inf) -> int | None:
        """Like `number`, with any fraction dropped."""
        value = self.number(name, least, most)
        if value is None:
            return None
        return int(value)

    def given(self, options: Iterable[Declared]) -> dict[str, Any]:
        """Returns what the link says for each of these options, as it is written."""
        given: dict[str, Any] = {}
        for declared in options:
            texts = self.texts(declared.name)
            if texts and declared.shape.repeatable:
                given[declared.name] = texts
            elif texts:
                given[declared.name] = texts[-1]
        return given

    def run_in(self, store: Store) -> Run:
        """Returns the link's run, with the subjects that it asks about, even if its rest is at fault."""
        run = store.run(self.text("audit") or "")
        question = kind_of(run).question
        sound = {}
        for name, value in self.given(question.options().values()).items():
            with suppress(EvenhandError):
                question.of({name: value})
                sound[name] = value
        return run_asked(run, sound)

    def grouped_by(self, run: Run) -> tuple[str, ...]:
        """Returns the attributes that make the groups, even if the rest of the link is at fault."""
        # An empty `by` is the choice of no attributes; no `by` at all is no choice yet.
        if "by" not in dict(self.pairs):
            return default_attributes(run)
        return Question.of({"by": self.texts("by")}, attributes=attribute_names(run)).by

    def question(self, run: Run) -> Question:
        """Returns what the link asks of a run, and refuses it as Python would."""
        given = self.given(question_options().values())
        if by := self.grouped_by(run):
            given["by"] = by
        return question_for(run, given)


def _number_between(low: float, high: float) -> str:
    if not math.isfinite(low):
        return "a number"
    if not math.isfinite(high):
        return f"a number from {low:g} up"
    return f"a number from {low:g} to {high:g}"
