"""Who passed one stage of a funnel, or all of them, for the group engine."""

from collections.abc import Sequence
from functools import cached_property

from evenhand_warehouse.errors import EvenhandError, choose, find
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.observations import LeftOut
from evenhand_warehouse.groups.outcomes import Outcomes, RateWords
from evenhand_warehouse.groups.partitions import Grouping, Partition
from evenhand_warehouse.kinds.funnel.applications import Applications, all_rows
from evenhand_warehouse.kinds.funnel.facts import WHOLE, RunFacts, stage_column
from evenhand_warehouse.kinds.funnel.measures import GROUP_MEASURES
from evenhand_warehouse.kinds.funnel.options import FunnelQuestion
from evenhand_warehouse.kinds.funnel.undecided import uneven_shares
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.persons import doubts_about_people
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted


class Passes(Outcomes):
    """The applications that came to the stage in view and were decided there, or else all that were decided.

    Attributes:
        facts: What holds for the run.
        number: That of the stage in view from 0, or None for the whole.
    """

    question: FunnelQuestion
    noun = "applicant"
    nouns = "applicants"
    row_noun = "application"
    row_nouns = "applications"
    model_noun = "process"
    measures = GROUP_MEASURES
    discrete = ("selected",)
    individual = ("selected",)

    def __init__(self, run: Run, question: Question) -> None:
        assert isinstance(question, FunnelQuestion)
        self.facts = RunFacts.of(run.manifest)
        self.number = _number_of(question.stage, self.facts)
        self._column = WHOLE
        if self.number is not None:
            self.stage = self.facts.stages[self.number]
            self._column = stage_column(self.number)
        if len(self.facts.stages) > 1:
            self.looks = len(self.facts.stages) + 1
        if self.facts.people and self.facts.people < run.manifest.subjects:
            self.unit = "person"
        super().__init__(run, question)
        self._warn_of_the_undecided()
        for doubt in doubts_about_people(run.manifest, self.facts.persons):
            self._alert(doubt)

    @property
    def population(self) -> tuple[str, int]:
        rows = f"({self.everyone})"
        sql = f"SELECT count(*) AS decided FROM {rows}"
        decided: int = self.run.remember(sql, lambda: self.run.query(sql)["decided"][0].as_py())
        if not decided:
            raise EvenhandError(f"{option('stage', self.stage)}: nobody was decided there. Choose another.")
        return rows, decided

    @property
    def everyone(self) -> str:
        return f"SELECT *, {self._column} AS selected FROM {all_rows(self.run)} WHERE selected IS NOT NULL"

    @cached_property
    def stages(self) -> Sequence[Outcomes]:
        if self.stage is not None or self.looks == 1:
            return ()
        counts = ", ".join(f"count({stage_column(number)})" for number in range(len(self.facts.stages)))
        decided = self._applications.totals(f"[{counts}] AS decided")["decided"]
        return [
            Passes(self.run, self.question.but(stage=name))
            for name, count in zip(self.facts.stages, decided, strict=True)
            if count
        ]

    @property
    def stage_names(self) -> Sequence[str]:
        return self.facts.stages

    @property
    def came_from(self) -> dict[str, str]:
        return self.facts.came_from

    @property
    def title(self) -> str:
        stages = self.facts.stages
        if self.stage is None and self.looks > 1:
            return f"the whole process, from “{self.facts.start or stages[0]}” to “{stages[-1]}”"
        if self.facts.start is not None:
            stage = self.stage or stages[-1]
            return f"the step from “{self.came_from[stage]}” to “{stage}”"
        return f"the stage “{self.stage or stages[-1]}”"

    @property
    def stage_words(self) -> str:
        if self.looks == 1:
            return ""
        if self.stage is None:
            return "For the whole process"
        return across_stages.opening([self.stage], self.came_from)

    def rate_words(self, measure: Measure) -> RateWords | None:
        last = self.facts.stages[-1]
        if self.facts.start is not None:
            return RateWords(f"reached “{self.stage or last}”")
        if self.looks == 1:
            return RateWords(f"passed “{last}”")
        if self.stage is None:
            return RateWords("passed every stage")
        return RateWords("passed")

    def undecided(self, partitions: Sequence[Partition]) -> dict[Group, int]:
        return self._applications.undecided(partitions, self.number)

    def caveats(self, attributes: Sequence[Attribute]) -> list[str]:
        is_a_search = not self.question.by  # whose attributes make no groups all together
        if is_a_search or not self._undecided_by_reason(self.condition):
            return []
        grouping = Grouping(self.run, self.question)
        partitions = [grouping.in_order(attribute) for attribute in attributes]
        return self.run.remember(
            ("uneven shares", self.question, tuple(partitions)),
            lambda: uneven_shares(self._applications, partitions, self.number),
        )

    def left_out(self) -> list[LeftOut]:
        """Accounts for every row of the file that is not at this stage."""
        undecided = self._undecided_by_reason()
        left_out = [LeftOut(f"No decision: {reason}", rows) for reason, rows in undecided.items()]
        _, decided = self.population
        if the_rest := self.run.manifest.subjects - decided - sum(undecided.values()):
            left_out.append(LeftOut("Did not come to this stage", the_rest))
        return left_out

    @cached_property
    def _applications(self) -> Applications:
        return Applications(self.run, self.question)

    def _undecided_by_reason(self, condition: str = "true") -> dict[str, int]:
        """Counts those who are missing from the stage in view, or may be, for want of a decision."""
        if self.number is not None:
            condition += f" AND coalesce(left_at, {self.number}) = {self.number}"
        sql = f"""
            SELECT left_as, count(*) AS rows FROM {all_rows(self.run)}
            WHERE left_as IS NOT NULL AND {condition} GROUP BY ALL ORDER BY left_as
        """
        counts = self.run.remember(sql, lambda: self.run.query(sql).to_pylist())
        return {self.facts.reasons[count["left_as"]]: count["rows"] for count in counts}

    def _warn_of_the_undecided(self) -> None:
        undecided = self._undecided_by_reason(self.condition)
        if not undecided:
            return
        reasons = ", ".join(f"{reason} ({rows:,})" for reason, rows in undecided.items())
        rows = sum(undecided.values())
        where = " here" if self.stage else ""
        self._warn_of_scope(
            f"{counted(rows, 'application')} got no decision{where}, and no rate takes that for a rejection:"
            f" {reasons}."
        )


def _number_of(stage: str | None, facts: RunFacts) -> int | None:
    if stage is None:
        return None
    if facts.start is not None and find(stage, [facts.start]) and not find(stage, facts.stages):
        raise EvenhandError(
            f"{option('stage', stage)}: everyone starts there, so it has no rate. For the step out of it,"
            f" give {option('stage', facts.stages[0])}."
        )
    return facts.stages.index(choose(stage, facts.stages, what="stage", place=option("stage")))
