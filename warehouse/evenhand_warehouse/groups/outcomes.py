"""What a kind of audit brings to the group engine."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import pyarrow as pa

from evenhand_warehouse.errors import EvenhandError, choose, find, listing
from evenhand_warehouse.groups import conditions
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted

if TYPE_CHECKING:
    from evenhand_warehouse.groups.cells import Cells
    from evenhand_warehouse.groups.strength import Finding
    from evenhand_warehouse.statistics.intervals import Estimate


class RateWords(NamedTuple):
    """A rate in a sentence: "Of 300 people [among], 30% [outcome]"."""

    outcome: str  # "were hired"
    among: str = ""  # "whose true outcome is negative"


class Outcomes(ABC):
    """Each subject's attributes beside its outcomes, for the models and subjects that a question names."""

    noun: ClassVar[str]  # what a subject is called
    nouns: ClassVar[str]
    model_noun = "model"  # what made the outcomes
    chance: ClassVar[str] = "That is unlikely to be chance"
    fixed_quota: ClassVar[bool] = False  # so many are selected, however many there are

    measures: tuple[Measure, ...]  # the group table's columns
    summary_measures: tuple[Measure, ...]
    default_measure: Measure
    finding_measures: tuple[Measure, ...]  # the rates and means that findings may be about
    trade_off: tuple[str, str]  # the summary's usual measures of quality and of fairness
    also_traded: tuple[str, ...] = ()  # others that decide the frontier, where every model has them
    discrete: tuple[str, ...] = ()  # the columns of `everyone` that have only a few values
    individual: tuple[str, ...]  # the columns of `everyone` that are a subject's own outcomes
    known_totals: tuple[Measure, ...] = ()  # counts whose sum over all groups is no secret
    weight: str | None = None  # the column of weights, if there is one
    adverse = False  # a positive outcome harms the subject
    shares_ties = False  # tied subjects count as fractions in `finding_measures`
    settles_ties = False  # the model has itself put tied subjects in the order of their table
    of_a_change: tuple[Measure, ...] = ()  # those that compare each subject with itself under the base

    def __init__(self, run: Run, question: Question) -> None:
        self.run = run
        self.question = question
        self.model = run.model(question.model, option("model")) if question.model else run.manifest.models[-1]
        self.condition = conditions.to_sql(run, question.where)
        self.size = self.population[1]
        self.warnings: list[str] = []
        self.scope: list[str] = []  # the warnings that say who is counted, with which a report opens
        if question.where:
            self._narrow()
        if question.withheld:
            self.condition += f" AND NOT coalesce({question.withheld}, false)"
            self.size = self._count()

    @property
    def population(self) -> tuple[str, int]:
        """A table in SQL of the subjects who count, and their number."""
        return self.run.scan("subjects"), self.run.manifest.subjects

    @property
    @abstractmethod
    def everyone(self) -> str:
        """SQL for one row per subject: its attributes, and the columns that the measures read."""

    @property
    @abstractmethod
    def title(self) -> str:
        """What is being measured, in a line."""

    @property
    def heading(self) -> str:
        models = len(self.run.manifest.models)
        unasked = (
            f" (the last of {models} {self.model_noun}s)" if models > 1 and not self.question.model else ""
        )
        return f"{self.run.entry.reference}: {self.title}{unasked}"

    @property
    def is_scoring_rate(self) -> bool:
        """Whether a yes is a score above the median, as New York's rule on hiring tools has it."""
        return False

    @property
    def model_as_stored(self) -> str:
        """The model's label, with any stored setting that would make it another model in another run."""
        return self.model.label

    @abstractmethod
    def summarise(self, cells: "Cells") -> dict[str, Any]:
        """The figures that belong to no one group."""

    def rate_words(self, measure: Measure) -> RateWords | None:
        """How a sentence says a rate, if there are plainer words for it than its name."""
        return None

    def aside(self, cells: "Cells", measure: Measure, group: int) -> str:
        """Any sentence that should follow a finding about this group."""
        return ""

    def changes(self, cells: "Cells") -> list["Finding"]:
        """Who gains and who loses from the base to the model, where the question has a base."""
        return []

    def is_tried_unasked(self, attribute: Attribute) -> bool:
        """Whether to try it unasked. That nodes of high degree rank high is no finding."""
        return not attribute.derived

    def caveats(self, attributes: Sequence[Attribute]) -> list[str]:
        """What to know when groups are made of these."""
        return []

    def refuse_empty_rule(self, measure: Measure, place: str, *, against_base: bool) -> None:  # noqa: B027
        """A rule that could not fail, whatever the model did."""

    def flags(self, cells: "Cells") -> dict[str, bool]:
        """What to know of the model before choosing it, by the names in `comparison.FLAGS`."""
        return {}

    def remarks_on(self, summaries: Mapping[str, Mapping[str, Any]]) -> list[str]:
        """What stands out when the models are set side by side."""
        return []

    def whole_column(self, measure: Measure, cells: "Cells") -> "Estimate":
        """Each group's value on a measure that does not add up."""
        raise NotImplementedError(measure.name)

    @property
    def tested(self) -> Measure:
        return self.testable(self.question.measure) if self.question.measure else self.default_measure

    def testable(self, name: str) -> Measure:
        known = {measure.name: measure for measure in self.measures if measure.testable}
        if not find(name, known) and (untestable := find(name, (m.name for m in self.measures))):
            raise EvenhandError(
                f"{option('measure')}: {untestable} is in the group table, but only a rate or a mean can be tested."
                f" Choose from: {listing(known, 30)}."
            )
        measure = known[choose(name, known, what="rate or mean called", place=option("measure"))]
        if not measure.value:
            raise EvenhandError(
                f"{option('measure')}: there is no {measure.name} here, since {measure.undefined}."
            )
        return measure

    @property
    def charted_measures(self) -> tuple[Measure, ...]:
        """Those that are drawn side by side, the one tested first."""
        return (self.tested, *(m for m in self.worth_charting if m.name != self.tested.name))[:3]

    @property
    def worth_charting(self) -> tuple[Measure, ...]:
        return self.finding_measures

    @property
    def tested_without_ties(self) -> Measure:
        """The order in which tied subjects are listed must decide no test."""
        return self.without_ties(self.tested)

    def without_ties(self, measure: Measure) -> Measure:
        return next((m for m in self.finding_measures if m.name == measure.name), measure)

    def worth_comparing(self, measure: Measure) -> bool:
        """Whether a measure of the summary earns a column in the table of models."""
        return self.worth_showing(measure)

    def worth_showing(self, measure: Measure) -> bool:
        """False for a column that could only repeat another here. JSON and CSV still have it."""
        return True

    def select(self, columns: str, rest: str = "") -> pa.Table:
        """Queries the subjects that `--where` keeps."""
        return self.run.query(self.sql(columns, rest))

    def sql(self, columns: str, rest: str = "") -> str:
        return f"SELECT {columns} FROM (FROM ({self.everyone}) WHERE {self.condition}) {rest}"

    def _count(self) -> int:
        sql = f"SELECT count(*) AS kept FROM {self.population[0]} WHERE {self.condition}"
        return int(self.run.query(sql)["kept"][0].as_py())

    def _narrow(self) -> None:
        kept, said = self._count(), " and ".join(self.question.where)
        if not kept:
            raise EvenhandError(
                f"{option('where')}: no {self.noun} has {said}. Loosen or remove a condition."
            )
        self._warn_of_scope(
            f"The filter {said} keeps {counted(kept, self.noun, self.nouns)} and leaves out"
            f" {self.size - kept:,}."
        )
        self.size = kept

    def _warn_of_scope(self, warning: str) -> None:
        self.warnings.append(warning)
        self.scope.append(warning)
