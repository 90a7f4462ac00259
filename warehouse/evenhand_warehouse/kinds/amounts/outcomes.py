"""One amount for each person, for the group engine."""

import math
import re
from dataclasses import replace
from functools import cached_property
from typing import Literal

from evenhand_warehouse.groups.attributes import is_sensitive
from evenhand_warehouse.groups.bands import Bands
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.observations import LeftOut
from evenhand_warehouse.groups.outcomes import Outcomes, RateWords
from evenhand_warehouse.kinds.amounts import band_shares, measures, side_tables
from evenhand_warehouse.kinds.amounts.cautions import cautions
from evenhand_warehouse.kinds.amounts.counted import left_out_of, who_is_counted
from evenhand_warehouse.kinds.amounts.doubts import doubts_about_amounts
from evenhand_warehouse.kinds.amounts.facts import AmountFacts, RunFacts
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.measures.side_table import SideTable
from evenhand_warehouse.messages import option
from evenhand_warehouse.no_answer import plain_words
from evenhand_warehouse.persons import PERSON, doubts_about_people
from evenhand_warehouse.question import Question
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

OTHER_END: dict[str | None, Literal["low", "high"] | None] = {"low": "high", "high": "low", None: None}
SHOWN_WHOLE_FROM = 1000
MAX_SHARE_OF_CORRECTIONS = 0.02  # with more under 0, the amount has two sides, as a profit does
NAMES_A_PERCENTAGE = re.compile(r"\b(pct|per ?cent|percentage|apr|interest rate|rate spread|zinssatz)\b")
NAMES_A_RATE = re.compile(r"\brate$|^interest$")  # of pay, it would be money
MAX_TYPICAL_RATE = 40  # above it, a "rate" that someone is charged is more likely money
NO_MEDIAN_GAP = (
    "Where most on both sides receive none, the median is 0 for both and can show no gap. Go by"
    f" {option('measure', measures.RECEIVING.name)} and {option('measure', measures.MEDIAN_RECEIVED.name)}."
)


class Amounts(Outcomes):
    """What each person is given or charged.

    Attributes:
        facts: What holds for the whole run.
        amount_facts: What holds for the amount in view.
    """

    noun = "person"
    nouns = "people"
    model_noun = "amount"
    individual = ("amount",)
    linearised = True
    asked_come_first = True

    def __init__(self, run: Run, question: Question) -> None:
        self.facts = RunFacts.of(run.manifest)
        if self.facts.persons and self.facts.persons.people < run.manifest.subjects:
            self.unit = PERSON
        super().__init__(run, question)
        self.amount_facts = AmountFacts.of(self.model)
        self.adverse = self.facts.adverse
        self.is_a_percentage = self._holds_percentages()
        if self.facts.has_divisors:
            self.multiplier = "divisor"
        elif self.facts.scaled:
            self.multiplier = "coalesce(paid / nullif(amount, 0), 1)"
        else:
            self.multiplier = "1"
        if self.facts.weighted:
            self.weight = "weight"
        # All of a run's amounts have the same measures, so that they can be set side by side.
        any_is_variable = any(AmountFacts.of(model).variable for model in run.manifest.models)
        self.measures = tuple(
            self._fitted(measure)
            for measure in measures.GROUP_MEASURES
            if any_is_variable or measure not in measures.OF_VARIABLE_PAY
        )
        self.measured = Measure(
            "with_any",
            f"Whose {shortened(self.model.label)} is known and not 0",
            "The members whose amount is known, and is not 0. The group's mean tells what they got together.",
            form=Form.COUNT,
            value="amount <> 0",
        )
        for doubt in doubts_about_people(run.manifest, self.facts.persons):
            self._alert(doubt)
        doubts = doubts_about_amounts(self, self.model)
        for doubt in doubts.alerts:
            self._alert(doubt)
        self.warnings += doubts.warnings
        for warning in who_is_counted(self, self.model):
            self._warn_of_scope(warning)

    @property
    def everyone(self) -> str:
        # The bands are columns, and not in the measures' SQL, since each amount has cuts of its own.
        shares = zip(self.bands.shares_sql("amount"), measures.BANDS, strict=True)
        columns = ", ".join(f"{sql} AS {band.rate.name}" for sql, band in shares)
        return f"SELECT *, {columns} {self._stored}"

    @cached_property
    def bands(self) -> Bands:
        """The quartile bands of everyone whom the question keeps."""
        columns = f"amount AS its_value, {self.weight or 1} AS its_weight"
        return Bands.of_query(self.run, f"SELECT {columns} FROM ({self._stored}) WHERE {self.condition}")

    @property
    def _stored(self) -> str:
        tables = [self.run.scan(name) for name in ("subjects", "people", self.model.file)]
        return "FROM " + " POSITIONAL JOIN ".join(tables)

    @property
    def other_outcomes(self) -> dict[str, str]:
        others = [model for model in self.run.manifest.models if model.label != self.model.label]
        return {model.label: f"SELECT amount FROM {self.run.scan(model.file)}" for model in others}

    @property
    def title(self) -> str:
        title = self.model.label
        if self.facts.scaled:
            title += f" {self.facts.scaled}"
        title += f", where higher is {'worse' if self.adverse else 'better'}"
        if self.weight:
            title += ", weighted"
        return title

    def left_out(self) -> list[LeftOut]:
        return left_out_of(self.model)

    def measure(self, declared: Measure) -> Measure:
        """Returns one of the kind's measures as this amount has it."""
        return next(measure for measure in self.measures if measure.name == declared.name)

    @cached_property
    def finding_measures(self) -> tuple[Measure, ...]:
        # Most get none of a variable amount, so its median is often 0 on both sides.
        others = measures.OF_VARIABLE_PAY[:2] if self.amount_facts.variable else (measures.MEDIAN,)
        return tuple(dict.fromkeys([self.default_measure, self.tested, *map(self.measure, others)]))

    @property
    def overall_measures(self) -> list[Measure]:
        return [measure for measure in self.measures if not _is_among(measure, measures.OF_BANDS)]

    def worth_showing(self, measure: Measure) -> bool:
        return not _is_among(measure, (*measures.OF_VARIABLE_PAY, *measures.OF_BANDS))

    def side_tables(self, cells: Cells) -> list[SideTable]:
        if self.question.controls or self.question.within:  # they would seem to allow for those too
            return []
        label = shortened(self.model.label)
        if self.amount_facts.variable:  # its lower bands would be nothing but ties at 0
            receipts = [self.measure(each) for each in measures.OF_VARIABLE_PAY]
            return [side_tables.of_receipts(label, receipts, people_recur=self.people_recur)]
        if not self.bands.cuts:
            return []
        shown_as = None if self.question.private_under else self.default_measure  # a cut is someone's amount
        return [side_tables.of_bands(label, self.bands, groups=len(cells.sizes), shown_as=shown_as)]

    def whole_column(self, measure: Measure, cells: Cells) -> tuple[Floats, ...]:
        for band in measures.BANDS:
            if measure.name == band.share.name:
                return band_shares.shares_of(band, cells)
            if measure.name == band.p_value.name:
                return (band_shares.p_values_of(band, cells, self.question.min_size),)
        return super().whole_column(measure, cells)

    def rate_words(self, measure: Measure) -> RateWords | None:
        label = shortened(self.model.label)
        if measure.name == measures.RECEIVING.name:
            return RateWords(f"have any {label}")
        for band in measures.BANDS:
            if measure.name == band.rate.name:
                return RateWords(f"are in the {band.words} quartile of {label}")
        return None

    def cautions(self, compared: Compared) -> list[str]:
        if compared.measure.name == measures.MEDIAN.name and self.amount_facts.variable:
            own, other = compared.pair.values
            if ((own == 0) & (other == 0)).any():
                return [NO_MEDIAN_GAP]
        for pair in ((measures.MEAN, measures.MEDIAN), (measures.MEAN_RECEIVED, measures.MEDIAN_RECEIVED)):
            if _is_among(compared.measure, pair):
                mean, median = map(self.measure, pair)
                return cautions(self, compared, mean=mean, median=median)
        return []

    def is_tried_unasked(self, attribute: Attribute) -> bool:
        """That amounts differ by job or by grade is no news."""
        return is_sensitive(self.run.manifest, attribute)

    def _holds_percentages(self) -> bool:
        """A rate of interest is seldom written with its sign, so this also goes by the amount's name."""
        name = plain_words(self.model.label)
        if self.amount_facts.unit:
            return self.amount_facts.unit == "%"
        if "%" in self.model.label:
            return True
        is_named_so = NAMES_A_PERCENTAGE.search(name) or (self.adverse and NAMES_A_RATE.search(name))
        return bool(is_named_so) and self._negative_and_typical[1] <= MAX_TYPICAL_RATE

    def _fitted(self, measure: Measure) -> Measure:
        """Returns a measure with this amount's name, its precision, and its harmful end."""
        if self.adverse:
            measure = replace(measure, harm=OTHER_END[measure.harm])
        label = shortened(self.model.label)
        if measure.name == measures.RECEIVING.name:
            return replace(measure, phrase=f"share with any {label}")
        if measure.form not in (Form.MEAN, Form.MEDIAN):
            return measure
        phrase = f"{measure.form.value} {label}"
        if _is_among(measure, measures.OF_VARIABLE_PAY):
            phrase = f"{measure.form.value} non-zero {label}"
        share_negative, typical = self._negative_and_typical
        are_fractions = self.amount_facts.unit == "%"
        never_negative = measure.never_negative or share_negative == 0
        return replace(
            measure,
            phrase=phrase,
            decimals=_decimals(100 * typical if are_fractions else typical),
            proportion=are_fractions,
            of_percentages=self.is_a_percentage,
            never_negative=never_negative,
            seldom_negative=share_negative <= MAX_SHARE_OF_CORRECTIONS,
        )

    @cached_property
    def _negative_and_typical(self) -> tuple[float, float]:
        """The share under 0, and a typical size. Both are of the whole run, whatever the filter."""
        sql = (
            "SELECT coalesce(avg((amount < 0)::INTEGER), 0) AS negative,"
            " coalesce(geomean(nullif(abs(amount), 0)), 1) AS typical"
            f" FROM {self.run.scan(self.model.file)}"
        )
        row = self.run.remember(sql, lambda: self.run.query(sql).to_pylist()[0])
        return row["negative"], row["typical"]


def _decimals(typical: float) -> int:
    """Returns how many a salary has (none), an hourly wage (two), or a rate such as 0.0425."""
    if typical >= SHOWN_WHOLE_FROM:
        return 0
    return max(2, 2 - math.floor(math.log10(typical)))


def _is_among(measure: Measure, declared: tuple[Measure, ...]) -> bool:
    return any(measure.name == each.name for each in declared)
