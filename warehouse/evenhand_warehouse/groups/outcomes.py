"""What a kind of audit brings to the group engine."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar

import pyarrow as pa

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.groups import conditions
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted

if TYPE_CHECKING:
    from evenhand_warehouse.groups.cells import Cells
    from evenhand_warehouse.groups.findings import Finding


class Outcomes(ABC):
    """Each subject's attributes beside its outcomes, for the models and subjects that a question names."""

    noun: ClassVar[str]  # what a subject is called
    chance: ClassVar[str]  # how a finding says that it is significant

    measures: tuple[Measure, ...]  # the group table's columns
    summary_measures: tuple[Measure, ...]
    default_measure: Measure
    finding_measures: tuple[Measure, ...]  # the rates that findings may be about

    def __init__(self, run: Run, question: Question) -> None:
        self.run = run
        self.question = question
        self.condition = conditions.to_sql(run, question.where)
        self.size = run.manifest.subjects
        self.warnings: list[str] = []
        if question.where:
            self._narrow()

    @property
    @abstractmethod
    def everyone(self) -> str:
        """SQL for one row per subject: its attributes, and the columns that the measures read."""

    @property
    @abstractmethod
    def title(self) -> str:
        """What is being measured, in a line."""

    @abstractmethod
    def summarise(self, cells: "Cells") -> dict[str, Any]:
        """The figures that belong to no one group."""

    @abstractmethod
    def describe(self, finding: "Finding") -> str:
        """A finding's facts in a sentence that names both sides."""

    def testable(self, name: str) -> Measure:
        known = {measure.name: measure for measure in self.measures if measure.testable}
        return known[choose(name, known, what="rate or mean called", place="--measure")]

    def worth_showing(self, measure: Measure) -> bool:
        """False for a column that could only repeat another here. JSON and CSV still have it."""
        return True

    def select(self, columns: str, rest: str = "") -> pa.Table:
        """Queries the subjects that `--where` keeps."""
        return self.run.query(f"SELECT {columns} FROM (FROM ({self.everyone}) WHERE {self.condition}) {rest}")

    def _narrow(self) -> None:
        sql = f"SELECT count(*) AS kept FROM {self.run.scan('subjects')} WHERE {self.condition}"
        kept = self.run.query(sql)["kept"][0].as_py()
        said = " and ".join(self.question.where)
        if not kept:
            raise EvenhandError(f"--where: no {self.noun} has {said}. Loosen or remove a condition.")
        self.warnings.append(
            f"The filter {said} keeps {counted(kept, self.noun)} and leaves out {self.size - kept:,}."
        )
        self.size = kept
