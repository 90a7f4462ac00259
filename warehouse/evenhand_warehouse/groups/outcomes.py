"""What a kind of audit brings to the group engine: its measures, and the words for them."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from evenhand_warehouse.errors import MAX_CHOICES, EvenhandError, choose, find, listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.skewed_pools import SkewedPools
from evenhand_warehouse.groups.strength import Finding
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.measures.side_table import SideTable
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

MAX_CHARTED_MEASURES = 3


class RateWords(NamedTuple):
    """A rate in a sentence: "Of 300 people [among], 30% [outcome]".

    A relative measure reads "The 300 people got 0.8 times [outcome]".
    """

    outcome: str  # "were hired"
    among: str = ""  # "whose true outcome is negative"


class Outcomes(Observations):
    """What one model gives each subject, with the measures that sum it up for a group.

    A kind must give five things: `noun`, `nouns`, `measures`, `everyone` and `title`.

        class Waits(Outcomes):
            noun = "patient"
            nouns = "patients"
            measures = (Measure("wait", "Wait", "The mean wait in days.", Form.MEAN, "days", harm="high"),)

            @property
            def everyone(self) -> str:
                return f"FROM {self.run.scan('subjects')} POSITIONAL JOIN {self.run.scan(self.model.file)}"

            @property
            def title(self) -> str:
                return f"waits under {self.model.label}"

    All else has a default, here or in `Observations`. To replace an attribute or a cached property, assign
    it in the class, or in `__init__` once that of this class has run.

    Attributes:
        measures: The group table's columns. At least one must be a rate or a mean.
        model: The model that the question names, or else the run's usual one.
        model_noun: What made the outcomes, in a sentence.
        also_traded: Names of summary measures that decide the frontier beside those of `trade_off`, where
            every model has them.
        known_totals: Counts whose sum over all groups is no secret, so that a report must hide enough groups
            to stop subtraction.
        of_a_change: Measures that compare each subject with itself under the base. A gate judges them even
            for a group with a missing value.
        adverse: Whether a positive outcome harms the subject.
        fixed_quota: Whether so many are selected, however many subjects there are.
        quota_option: The option that sets that number, which a gate may advise raising.
        settles_ties: Whether the model is a re-ranker that has put tied subjects in the order of their table.
        derived_come_first: Whether derived attributes describe subjects as they were before the model ran,
            so that a gap may be compared within them unasked. Otherwise they may restate the outcome.
        multiplier: Where the default measure is the mean of an amount that could be changed for each row, SQL
            for how many times the row is paid that amount: "1", or such as its hours.
        asked_come_first: Whether findings on other attributes wait until all is said of those asked about.
        is_a_percentage: Whether that amount is one, so that its sum over people means nothing.
        stage: Where a decision is made in stages and the question is about one, its name.
    """

    measures: tuple[Measure, ...]
    model_noun = "model"
    also_traded: tuple[str, ...] = ()
    known_totals: tuple[Measure, ...] = ()
    of_a_change: tuple[Measure, ...] = ()
    adverse = False
    fixed_quota: ClassVar[bool] = False
    quota_option: ClassVar[str] = ""
    settles_ties = False
    derived_come_first: ClassVar[bool] = False
    multiplier: str | None = None
    is_a_percentage = False
    asked_come_first: ClassVar[bool] = False
    stage: str | None = None

    def __init__(self, run: Run, question: Question) -> None:
        if question.model:
            self.model = run.model(question.model, option("model"))
        else:
            self.model = run.manifest.usual_model
        withheld_by_stage = dict(question.withheld_by_stage)
        if self.stage in withheld_by_stage:
            question = question.but(withheld=withheld_by_stage[self.stage])
        super().__init__(run, question)

    @property
    @abstractmethod
    def title(self) -> str:
        """What is being measured, in a line that names the model: "the top 10 of pagerank"."""

    # Which measure is used for what.

    @cached_property
    def default_measure(self) -> Measure:
        """The measure that is tested unless the question names another: the first rate or mean."""
        for measure in self.measures:
            if measure.testable:
                return measure
        raise TypeError(f"{type(self).__name__}.measures needs a rate or a mean")

    @cached_property
    def finding_measures(self) -> tuple[Measure, ...]:
        """The rates and means that findings may be about: the default and the one tested."""
        return tuple(dict.fromkeys([self.default_measure, self.tested]))

    @property
    def worth_charting(self) -> tuple[Measure, ...]:
        """The measures that may be drawn beside the one tested."""
        return self.finding_measures

    @cached_property
    def individual(self) -> tuple[str, ...]:
        """The columns of `everyone` that a list of individuals shows: all that `subjects` does not have."""
        of_subjects = self.run.query(f"FROM {self.run.scan('subjects')} LIMIT 0").column_names
        return tuple(name for name in self.select("*", "LIMIT 0").column_names if name not in of_subjects)

    def worth_showing(self, measure: Measure) -> bool:
        """Returns False for a column that says nothing in this audit. JSON and CSV still have it."""
        return True

    def side_tables(self, cells: Cells) -> list[SideTable]:
        """Returns small tables of measures that are not `worth_showing` in the main one, to follow it."""
        return []

    def without_ties(self, measure: Measure) -> Measure:
        """Returns the measure with tied places shared out: its namesake in `finding_measures`, if any."""
        for namesake in self.finding_measures:
            if namesake.name == measure.name:
                return namesake
        return measure

    def whole_column(self, measure: Measure, cells: Cells) -> tuple[Floats, ...]:
        """Returns each group's value, and any limits, on a measure of `Form.WHOLE` or `Form.P_VALUE`.

        A kind that has one must override it.
        """
        raise NotImplementedError(measure.name)

    # The summary, and the comparison of models.

    @cached_property
    def summary_measures(self) -> tuple[Measure, ...]:
        """The figures that belong to no one group: the gap, and everyone's rates and means.

        A kind that replaces these must also override `summarise`.
        """
        tested = self.tested
        gap = replace(GAP, title=f"Gap in {tested.words}", points=tested.percentage, decimals=tested.decimals)
        return (gap, *self.overall_measures)

    @property
    def overall_measures(self) -> list[Measure]:
        """Those of the group table's measures that the summary gives for everyone."""
        return [measure for measure in self.measures if measure.testable or measure.form is Form.DERIVED]

    @cached_property
    def trade_off(self) -> tuple[str, str]:
        """The names of the summary measures that models are compared on: one of quality, one of fairness."""
        return self.default_measure.name, GAP.name

    def summarise(self, cells: Cells) -> dict[str, Any]:
        """Returns each of `summary_measures` by name, with any limits as `<name>_low` and `<name>_high`.

        An undefined figure is None.
        """
        gap = estimates.gap(cells, self.tested, self.question.min_size)
        figures = estimates.with_limits(GAP.name, gap)
        everyone = cells.margin()
        for measure in self.overall_measures:
            figures |= estimates.with_limits(measure.name, estimates.estimate(self, everyone, measure))
        return figures

    def worth_comparing(self, measure: Measure) -> bool:
        """Returns whether a summary measure earns a column in the table of models."""
        return self.worth_showing(measure)

    def flags(self, cells: Cells) -> dict[str, bool]:
        """Returns what to know of the model before choosing it, by the names in `comparison.FLAGS`."""
        return {}

    def remarks_on(self, summaries: Mapping[str, Mapping[str, Any]]) -> list[str]:
        """Returns sentences on what stands out among the models, given each one's summary by its label."""
        return []

    # Findings and warnings.

    def rate_words(self, measure: Measure) -> RateWords | None:
        """Returns how a sentence says a rate, if there are plainer words for it than its name."""
        return None

    def aside(self, cells: Cells, measure: Measure, group: int) -> str:
        """Returns any sentence that should follow a finding about the group in that row of the cells."""
        return ""

    def cautions(self, compared: Compared) -> list[str]:
        """Returns sentences on how the table's own comparison could mislead, to follow its findings."""
        return []

    def changes(self, cells: Cells) -> list[Finding]:
        """Returns findings on who gains and who loses from the base to the model."""
        return []

    def is_tried_unasked(self, attribute: Attribute) -> bool:
        """Returns whether findings may be about an attribute that the question does not name.

        One that was derived from the model's own input is not tried, since a gap by it is no news.
        """
        return not attribute.derived

    def caveats(self, attributes: Sequence[Attribute]) -> list[str]:
        """Returns warnings that hold when groups are made of these attributes."""
        return []

    def most_skewed(self, partitions: Sequence[Partition], limit: int) -> SkewedPools | None:
        """Returns up to `limit` single pools that are most skewed by these attributes, for a search."""
        return None

    @property
    def is_scoring_rate(self) -> bool:
        """Whether a yes is a score above the median, as New York's rule on hiring tools has it."""
        return False

    # Decisions that are made in stages.

    @cached_property
    def stages(self) -> Sequence["Outcomes"]:
        """If the question is about the whole of several stages, the same question of each that has anyone."""
        return ()

    @property
    def stage_names(self) -> Sequence[str]:
        """The names of all the run's stages, in order."""
        return ()

    @property
    def came_from(self) -> dict[str, str]:
        """Where each rate is of the step into a stage, the stage that the step leaves. Else it is empty.

        Those who fail such a step were rejected at the stage that it leaves, so a reader is told both.
        """
        return {}

    @property
    def stage_words(self) -> str:
        """How a sentence opens that could be about any of several stages, as in "At the stage “exam”"."""
        return ""

    def undecided(self, partitions: Sequence[Partition]) -> dict[Group, int]:
        """Counts each group's rows that came this far and got no decision. They are not among these."""
        return {}

    # The gate, and other runs.

    def refuse_empty_rule(self, measure: Measure, place: str, *, against_base: bool) -> None:
        """Raises `EvenhandError` for a rule of a gate that could not fail, whatever the model did.

        Args:
            measure: What the rule puts a limit on.
            place: The rule as an error names it.
            against_base: Whether the limit is on the change from the base.
        """

    def paired_change(
        self, base: "Outcomes", measure: Measure, *, factor: float, tail: float
    ) -> tuple[float, float, float] | None:
        """Returns the change in a summary measure and its limits, if the kind can pair the two models' rows.

        Args:
            base: The other model's outcomes under the same question.
            measure: One of `summary_measures`.
            factor: What the base's figure is multiplied by before it is subtracted.
            tail: The chance that is left beyond each limit.
        """
        return None

    @property
    def model_as_stored(self) -> str:
        """The model's label, with any stored setting that would make it another model in another run."""
        return self.model.label

    # What follows from the above. A kind does not override these.

    @property
    def heading(self) -> str:
        """The run and the title, with a word on the choice of model if the question left it open."""
        heading = f"{self.run.entry.reference}: {self.title}"
        models = len(self.run.manifest.models)
        if models > 1 and not self.question.model:
            which = "one" if self.model.facts.get("usual") else "the last"
            heading += f" ({which} of {models} {self.model_noun}s)"
        return heading

    @property
    def tested(self) -> Measure:
        """The rate or mean on which groups are compared."""
        if self.question.measure:
            return self.testable(self.question.measure)
        return self.default_measure

    @property
    def tested_without_ties(self) -> Measure:
        """The same with tied places shared out, since the order of tied subjects must decide no test."""
        return self.without_ties(self.tested)

    @property
    def charted_measures(self) -> tuple[Measure, ...]:
        """The measures that are drawn side by side, the one tested first."""
        others = [measure for measure in self.worth_charting if measure.name != self.tested.name]
        return (self.tested, *others)[:MAX_CHARTED_MEASURES]

    def testable(self, name: str) -> Measure:
        """Returns the rate or mean of that name, or refuses a name that cannot be tested here."""
        place = option("measure")
        known = {measure.name: measure for measure in self.measures if measure.testable}
        in_the_table = find(name, [measure.name for measure in self.measures])
        if in_the_table and not find(name, known):
            raise EvenhandError(
                f"{place}: {in_the_table} is in the group table, but only a rate or a mean can be tested."
                f" Choose from: {listing(known, MAX_CHOICES)}."
            )
        measure = known[choose(name, known, what="rate or mean called", place=place)]
        if not measure.value:
            raise EvenhandError(f"{place}: there is no {measure.name} here, since {measure.undefined}.")
        return measure
