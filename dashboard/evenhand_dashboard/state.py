"""The view: everything that the reader has chosen. It lives in the URL."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

from evenhand_warehouse.asking import default_attributes, question_for, question_options
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.store.run import Run

Changes = dict[str, str | Sequence[str] | None]


@dataclass(frozen=True)
class View:
    """A link's parameters. They are whatever the client sent, so each is checked as it is read."""

    pairs: tuple[tuple[str, str], ...] = ()

    @classmethod
    def from_query(cls, query: object) -> Self:
        return cls(tuple(parse_qsl(str(query or "").removeprefix("?"), keep_blank_values=True)))

    @property
    def link(self) -> str:
        return f"?{urlencode(self.pairs)}"

    def changed(self, changes: Changes) -> Self:
        """None removes a parameter."""
        kept = [pair for pair in self.pairs if pair[0] not in changes]
        for name, value in changes.items():
            kept += [(name, each) for each in ([value] if isinstance(value, str) else value or ())]
        return type(self)(tuple(kept))

    def reset(self) -> Self:
        return type(self)(tuple(pair for pair in self.pairs if pair[0] in ("audit", "tab")))

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(value for key, value in self.pairs if key == name and value)

    def text(self, name: str) -> str | None:
        return next(reversed(self.texts(name)), None)

    def switch(self, name: str) -> bool:
        return self.text(name) in ("1", "true")

    def number(self, name: str, least: float, most: float = math.inf) -> float | None:
        if (written := self.text(name)) is None:
            return None
        try:
            value = float(written)
        except ValueError:
            value = math.nan
        if not (math.isfinite(value) and least <= value <= most):
            upper = f"to {most:g}" if math.isfinite(most) else "up"
            limits = f" from {least:g} {upper}" if math.isfinite(least) else ""
            raise EvenhandError(f'{name} cannot be "{written}". Give a number{limits}.')
        return value

    def whole(self, name: str, least: int, most: float = math.inf) -> int | None:
        value = self.number(name, least, most)
        return None if value is None else int(value)

    def given(self, options: Iterable[Declared]) -> dict[str, Any]:
        """Returns what the link says for each of these options, as it is written."""
        given: dict[str, Any] = {}
        for declared in options:
            if texts := self.texts(declared.name):
                given[declared.name] = texts if declared.shape.repeatable else texts[-1]
        return given

    def question(self, run: Run) -> Question:
        given = self.given(question_options().values())
        # An empty `by` is the choice of no attributes; no `by` at all is no choice yet.
        if "by" not in dict(self.pairs):
            given["by"] = default_attributes(run)
        return question_for(run, given)
