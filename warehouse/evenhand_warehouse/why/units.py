"""How the figures of a decomposition read."""

from dataclasses import dataclass, replace

from evenhand_warehouse.measures.declaration import Form, Measure


@dataclass(frozen=True)
class Units:
    """Those of a difference in a measure, or with `log`, hundredths of a difference in its natural log."""

    measure: Measure
    log: bool

    @property
    def difference(self) -> Measure:
        if self.log:
            return replace(self.measure, form=Form.MEAN, signed=True, points=True, decimals=None)
        return self.measure.as_difference()

    @property
    def name(self) -> str:
        """Such as "points", or nothing where they are the amount's own."""
        if self.log:
            return "log points"
        return "points" if self.difference.points else ""

    @property
    def subject(self) -> str:
        """What differs between the groups, as it follows "this group's"."""
        return "geometric mean" if self.log else self.measure.words

    @property
    def axis_title(self) -> str:
        title = f"Gap in {self.subject}"
        return f"{title}, in {self.name}" if self.name else title

    def bare(self, value: float) -> str:
        return self.difference.show_bare(value)

    def size(self, value: float) -> str:
        """Returns a figure without its sign."""
        return f"{self.bare(abs(value)).removeprefix('+')} {self.name}".strip()

    def limits(self, low: float, high: float) -> str:
        return self.difference.show_limits(low, high)

    def estimate(self, value: float, low: float, high: float) -> str:
        """Returns such as "−3.1 points (−4.0 to −2.2)"."""
        figure = f"{self.bare(value)} {self.name}".strip()
        return f"{figure} ({self.limits(low, high)})"
