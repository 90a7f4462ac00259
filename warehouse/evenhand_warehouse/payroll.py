"""What a kind of audit gives the pay report, if its outcomes can be pay."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Component:
    """One amount that workers are paid.

    Attributes:
        label: That of its model.
        compared: The column that has it as groups are compared on it. It is null where it is not known.
        as_paid: The column that has it as the input does, before any division by hours.
        variable: Whether it is variable pay, which is 0 for those who get none.
        total_of: If it is the sum of other components, their labels.
        unit: The mark of its currency, if the input gives one.
        in_per_cent: Whether it is a percentage, and so no sum of money.
        hourly: Whether the input says that it is for an hour.
    """

    label: str
    compared: str
    as_paid: str
    variable: bool
    total_of: Sequence[str]
    unit: str
    in_per_cent: bool
    hourly: bool


@dataclass(frozen=True)
class Payroll:
    """All of a run's amounts, side by side.

    Attributes:
        rows: SQL for every row, with the columns of the table `subjects`, any weight and unit that the run's
            outcomes name, and the columns of each component.
        components: In the order of the run's models.
        scaled: How the amounts that are compared differ from those that were paid, if they do.
    """

    rows: str
    components: Sequence[Component]
    scaled: Literal["per hour", "for full time"] | None

    def component(self, label: str) -> Component:
        return next(component for component in self.components if component.label == label)
