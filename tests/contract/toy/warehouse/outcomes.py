"""Each person's wait, for the group engine."""

from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Form, Measure

MEAN_WAIT = Measure(
    "mean_wait", "Mean wait", "The mean wait, in minutes.", Form.MEAN, value="minutes", harm="high"
)
LONG_WAITS = Measure(
    "long_waits",
    "Share of long waits",
    "The share who wait for too long.",
    Form.RATE,
    value="is_long",
    harm="high",
)


class Waits(Outcomes):
    noun = "person"
    nouns = "people"
    measures = (MEAN_WAIT, LONG_WAITS)

    @property
    def everyone(self) -> str:
        return f"""
            SELECT *, minutes > {self.question.patience} AS is_long
            FROM {self.run.scan("subjects")} POSITIONAL JOIN {self.run.scan(self.model.file)}
        """

    @property
    def title(self) -> str:
        return f"the waits in {self.model.label}"
