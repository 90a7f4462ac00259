"""What a regression hands to the group table, whether it is of a mean or of a rate."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.pairs import Pair


class Fit(NamedTuple):
    """How well the controls account for the outcome."""

    name: str  # its field in JSON
    value: float
    sentence: str


def closeness_in_words(fit: float, *, close: float, poor: float) -> str:
    """Says how good a fit is, given the least that is close, and the least that is not poor."""
    if fit >= close:
        return "a close fit"
    if fit >= poor:
        return "a moderate fit, so much else plays a part"
    return "a poor fit, so most of what matters is not among them"


@dataclass(frozen=True)
class Adjustment:
    """Some groups against a reference, after controls. Its arrays follow `Compared.groups`.

    Attributes:
        pair: What each group got, beside what it would get on the reference's terms.
        dropped: The controls that added nothing to the others.
        no_figure: By a group's place, why it has no figure, as that follows "since".
        further: Figures that only this kind of regression has.
        warnings: By what each is about, so that the stages of one decision need not repeat it.
        method: What the figures are, for under the table.
    """

    pair: Pair
    fit: Fit
    dropped: list[str] = field(default_factory=list)
    no_figure: dict[int, str] = field(default_factory=dict)
    further: dict[Measure, Estimate] = field(default_factory=dict)
    warnings: dict[Hashable, str] = field(default_factory=dict)
    method: str = ""
