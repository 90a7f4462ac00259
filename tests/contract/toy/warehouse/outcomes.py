"""Each person's wait, for the group engine."""

from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Form, Measure

from .options import WaitingQuestion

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
GROUP_MEASURES = (MEAN_WAIT, LONG_WAITS)


class Waits(Outcomes):
    question: WaitingQuestion
    noun = "person"
    nouns = "people"
    measures = GROUP_MEASURES

    @property
    def everyone(self) -> str:
        return f"""
            SELECT *, minutes > {self.question.patience} AS is_long
            FROM {self.run.scan("subjects")} POSITIONAL JOIN {self.run.scan(self.model.file)}
        """

    @property
    def title(self) -> str:
        return f"the waits in {self.model.label}"
