"""The view: everything that the reader has chosen. It lives in the URL."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import parse_qsl, urlencode

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.attributes import default_attributes
from evenhand_warehouse.question import Question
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

    def question(self, run: Run) -> Question:
        # An empty `by` is the choice of no attributes; no `by` at all is no choice yet.
        by = self.texts("by") if "by" in dict(self.pairs) else default_attributes(run.manifest)
        if len(by) == 1 and by[0] not in (attribute.name for attribute in run.manifest.attributes):
            by = tuple(by[0].split(","))  # as on the command line
        return Question(
            by=by,
            measure=self.text("measure"),
            reference=self.text("reference"),
            within=tuple(name for name in self.texts("within") if name not in by),
            threshold=self.number("threshold", -math.inf),
            where=self.texts("where"),
            bin=self.texts("bin"),
            merge=self.texts("merge"),
            binary=self.texts("binary"),
            min_size=self.whole("min_size", 1) or Question.min_size,
            model=self.text("model"),
            base=self.text("base"),
            top=None if self.text("ranks") else self.whole("top", 1),
            ranks=self.text("ranks"),
            cohort=self.text("cohort") or Question.cohort,
            divergence=self.text("divergence") or Question.divergence,
        )
