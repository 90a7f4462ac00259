"""The controls that a question names, checked against a run."""

from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.groups.partitions import Grouping, Partition
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

SQUARES = ("^2", "²", "**2")


@dataclass(frozen=True)
class Control:
    """One attribute that is held constant.

    Attributes:
        partition: Its categories, or None if it is taken as a number.
        powers: For a number, 1 for itself and 2 for its square.
    """

    attribute: Attribute
    partition: Partition | None
    powers: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        return self.attribute.name


def controls_of(run: Run, question: Question) -> tuple[Control, ...]:
    """Returns one for each attribute, in the order named. A number is cut only by bins of the user's own."""
    powers: dict[Attribute, set[int]] = {}
    for term in question.controls:
        attribute, power = _take_apart(run, term)
        powers.setdefault(attribute, set()).add(power)

    categorical = [run.attribute(name, option("categorical")) for name in question.categorical]
    for attribute in categorical:
        if attribute not in powers:
            raise EvenhandError(
                f"{option('categorical')}: {attribute.name} is not a control. Add it to {option('controls')}."
            )

    grouping = Grouping(run, question)
    controls = []
    for attribute, its_powers in powers.items():
        if attribute.is_amount and attribute not in categorical and not grouping.regrouped(attribute):
            controls.append(Control(attribute, None, tuple(sorted(its_powers))))
        elif 2 in its_powers:
            raise EvenhandError(
                f"{option('controls')}: {attribute.name} is taken as categories, so it has no square. Leave"
                f" out {attribute.name}^2."
            )
        else:
            controls.append(Control(attribute, grouping.as_strata(attribute)))
    return tuple(controls)


def _take_apart(run: Run, term: str) -> tuple[Attribute, int]:
    """Returns a term's attribute and its power. An attribute may itself be called "m^2"."""
    if not find(term, [attribute.name for attribute in run.manifest.attributes]):
        for square in SQUARES:
            if term.endswith(square):
                return run.attribute(term.removesuffix(square).strip(), option("controls")), 2
    return run.attribute(term, option("controls")), 1
