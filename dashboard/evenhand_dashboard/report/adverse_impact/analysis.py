"""The document's tables: one for each attribute at each stage, of everyone and then of each section."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from evenhand_dashboard.report.adverse_impact import scope
from evenhand_dashboard.report.options import ReportOptions
from evenhand_dashboard.report.shown import table_of_the_shown, without
from evenhand_warehouse.disclosure.across_tables import Hidden, Place, hide_across_tables
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import across_stages, impact_ratio
from evenhand_warehouse.groups.cells import Group, count_cells
from evenhand_warehouse.groups.close_calls import CloseCall, close_calls
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.reference import unidentified
from evenhand_warehouse.groups.table import GroupRow, GroupTable, group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.common import IMPACT_RATIO
from evenhand_warehouse.measures.comparison import RATIO
from evenhand_warehouse.messages import option


@dataclass(frozen=True, eq=False)
class Look:
    """The groups of one attribute, at one stage or in the whole.

    Attributes:
        everyone: All who are there, with the hidden. Only its words may be printed.
        hidden: Whom it leaves out.
        shown: The table of the others, if there are any.
    """

    everyone: Outcomes
    hidden: Hidden
    shown: GroupTable | None

    @property
    def table(self) -> GroupTable:
        assert self.shown
        return self.shown

    @property
    def outcomes(self) -> Outcomes:
        return self.table.outcomes

    @property
    def attribute(self) -> str:
        return self.everyone.question.by[0]

    @property
    def place(self) -> str:
        """Its stage within a sentence, as in "at the stage “exam”", or nothing if there are no others."""
        words = self.everyone.stage_words
        return words[:1].lower() + words[1:]

    @property
    def name(self) -> str:
        """Its stage as a row of a table has it."""
        if self.everyone.stage is None:
            return "All stages"
        return across_stages.label(self.everyone.stage, self.everyone.came_from)

    @cached_property
    def without_an_answer(self) -> list[Group]:
        cells = self.table.cells
        unknown = cells.incomplete | unidentified(cells)
        return [row.group for row, is_unknown in zip(self.table.rows, unknown, strict=True) if is_unknown]

    @cached_property
    def tested_rows(self) -> list[GroupRow]:
        """The groups that are compared with the reference. Having given no answer makes no such group."""
        if self.shown is None:
            return []
        rows = [self.table.rows[index] for index in self.table.compared.groups]
        return [row for row in rows if row.group not in self.without_an_answer]

    @property
    def reference(self) -> GroupRow | None:
        if not self.tested_rows:
            return None
        assert self.table.compared.reference is not None
        return self.table.rows[self.table.compared.reference]

    @property
    def allows_for_others(self) -> bool:
        family = self.table.compared.family
        return family.groups > 2 or family.strictness > 1

    def impact_ratio(self, group: Group) -> float | None:
        """Returns a group's rate of the favourable outcome over the best, which is the guideline's test."""
        [row] = [row for row in self._against_the_best.rows if row.group == group]
        ratio: float | None = row.fields[IMPACT_RATIO.name]
        return ratio

    @property
    def best(self) -> Group:
        """The group that is compared and has the best rate of the favourable outcome."""
        assert self.reference
        groups = [row.group for row in (self.reference, *self.tested_rows)]
        return max(groups, key=lambda group: self.impact_ratio(group) or 0)

    def ratio_is_the_impact_ratio(self, row: GroupRow) -> bool:
        shown = IMPACT_RATIO.show(self.impact_ratio(row.group))
        return not self.outcomes.adverse and RATIO.show(row.fields[RATIO.name]) == shown

    @cached_property
    def close_calls(self) -> list[CloseCall]:
        if self.reference is None:
            return []
        calls = close_calls(self.table)
        if self._against_the_best is not self.table:
            calls = [
                *(call for call in close_calls(self._against_the_best) if call.verdict == "four_fifths"),
                *(call for call in calls if call.verdict == "significant"),
            ]
        return [call for call in calls if call.group not in self.without_an_answer]

    @cached_property
    def _against_the_best(self) -> GroupTable:
        """A table's impact ratios go by a named reference, which may not have the best rate."""
        table = self.table
        assert table.adverse_impact
        if impact_ratio.highest_beside(table, table.adverse_impact.measure, table.reference) is None:
            return table
        question = table.outcomes.question.but(reference=None, within=())
        return group_table(outcomes_of(table.outcomes.run, question))


@dataclass(frozen=True)
class Part:
    """Everyone, or those of one section.

    Attributes:
        group: Whom it is of. For everyone, it has no attributes.
        outcomes: Theirs, with the hidden.
        looks: Attribute by attribute, each stage and then the whole.
    """

    group: Group
    outcomes: Outcomes
    looks: Sequence[Look]

    @property
    def tested(self) -> list[Look]:
        return [look for look in self.looks if look.tested_rows]

    @property
    def hides_somebody(self) -> bool:
        return any(look.hidden.sql for look in self.looks)

    def by(self, attribute: str) -> list[Look]:
        return [look for look in self.looks if look.attribute == attribute]


@dataclass(frozen=True)
class Analysis:
    """All that the document is written from.

    Attributes:
        references: The group that was named as the reference, by attribute.
        suppress: The fewest people whose outcomes may be told.
    """

    everyone: Part
    sections: Sequence[Part]
    references: dict[str, Group]
    suppress: int


def analyse(outcomes: Outcomes, options: ReportOptions) -> Analysis:
    """Makes every table.

    Raises:
        EvenhandError: If the document cannot be made of this audit or question, or could show nobody.
    """
    scope.refuse_what_it_cannot_honour(outcomes)
    references = scope.references(outcomes)
    partition = scope.sections(outcomes, options.each)
    tables = [(name,) for name in outcomes.question.by]
    hidden = hide_across_tables(outcomes, tables, options.suppress, sections=partition)

    def part(group: Group, own: Outcomes, section: int | None) -> Part:
        looks = []
        for attribute in outcomes.question.by:
            for view in (*outcomes.stages, outcomes):
                stage = None if view is outcomes else view.stage
                left_out = hidden[Place((attribute,), stage, section)]
                question = scope.question_of_a_table(view, own, attribute, references.get(attribute))
                everyone = outcomes_of(outcomes.run, question)
                looks.append(Look(everyone, left_out, table_of_the_shown(everyone, left_out)))
        return Part(group, own, looks)

    everyone = part(Group((), ()), outcomes, None)
    if not any(look.shown for look in everyone.looks):
        raise EvenhandError(
            f"{option('suppress', options.suppress)} would hide every group, to protect a few people. Merge"
            " the smallest groups with others, or set it to 0 for a private copy."
        )
    sections = []
    if partition:
        for code in sorted({place.section for place in hidden if place.section is not None}):
            group = Group((partition.attribute.name,), (partition.levels[code].label,))
            sections.append(part(group, _only(outcomes, partition, code), code))
    return Analysis(everyone, sections, references, options.suppress)


def people_in(outcomes: Outcomes) -> int:
    if not outcomes.size:
        return 0
    return int(count_cells(outcomes, [], []).members[0])


def _only(outcomes: Outcomes, partition: Partition, code: int) -> Outcomes:
    """Returns those of one section, who are not compared within what they all share."""
    within = tuple(name for name in outcomes.question.within if name != partition.attribute.name)
    unstratified = outcomes_of(outcomes.run, outcomes.question.but(within=within))
    return without(unstratified, f"NOT coalesce({partition.holds_sql(code)}, false)")
