"""The rows that a question is asked of: all that it takes to count them into cells."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import pyarrow as pa

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import conditions
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted


class LeftOut(NamedTuple):
    """Rows of an input that no figure counts."""

    reason: str  # as a row of a table has it: "No decision: Withdrew"
    rows: int


class Observations(ABC):
    """One row for each subject, as SQL, narrowed to those whom a question keeps.

    A subclass must give `noun`, `nouns` and `everyone`. Rows are taken to be independent unless it names a
    `unit` or a `pool`.

    Attributes:
        noun: What one subject is called, such as "person".
        nouns: What several are called.
        chance: How a finding says that a gap is more than chance.
        weight: The column of `everyone` that holds weights, if there is one.
        linearised: Whether a weighted mean's variance goes by how each row pulls on it. Otherwise it goes by
            Kish's size, which takes weights to have nothing to do with outcomes.
        unit: Where several rows can be of one person, or one other member of a group, the column that numbers
            those from 0. `noun` is then such a member, and groups are large or small by them.
        units_are_people: False where units are things that share out one total, as items share exposure.
        row_noun: What one row is called where a member can have several, such as "application".
        row_nouns: What several are called.
        pool: Where rows compete for places, as a query's candidates do, the column that numbers the pools.
        pool_noun: What one pool is called, such as "query".
        pool_nouns: What several are called.
        of_pools: The names of the attributes that describe a whole pool.
        members_field: The group table's field for the number of members, where there are units or pools.
        step: How far one place can move a row's value, where values are shares and not yeses and noes.
        looks: How many tables share one level of 5%, as those of each stage and of the whole do.
        discrete: The columns of `everyone` that have only a few values. Naming them only speeds up counting.
        shares_ties: Whether tied subjects count as fractions, so that a rate is not of yeses and noes alone.
        measured: Where only some members have the main measures, the count of those. A report hides a group
            that has only a few of them, however large it is.
        run: The run that is asked.
        question: What is asked of it.
        condition: SQL that is true of the subjects whom the question keeps.
        size: Their number.
        warnings: What a reader must know of any figure from these rows. A subclass may add to it.
        scope: Those of the warnings that say who is counted, with which a report opens.
        alerts: Those that limit what any figure can prove, which a report sets in boxes above its findings.
    """

    noun: str
    nouns: str
    chance: ClassVar[str] = "That is unlikely to be chance"
    weight: str | None = None
    linearised: ClassVar[bool] = False
    unit: str | None = None
    units_are_people = True
    row_noun = "row"
    row_nouns = "rows"
    pool: str | None = None
    pool_noun = "pool"
    pool_nouns = "pools"
    of_pools: frozenset[str] = frozenset()
    members_field = "people"
    step = 1.0
    looks = 1
    discrete: tuple[str, ...] = ()
    shares_ties = False
    measured: Measure | None = None

    def __init__(self, run: Run, question: Question) -> None:
        self.run = run
        self.question = question
        self.condition = conditions.to_sql(run, question.where, question=question)
        _, self.size = self.population
        self.warnings: list[str] = []
        self.scope: list[str] = []
        self.alerts: list[str] = []
        if question.where:
            self._apply_filter()
        if question.withheld:
            self.condition += f" AND NOT coalesce({question.withheld}, false)"
            self.size = self._count_kept()

    @property
    @abstractmethod
    def everyone(self) -> str:
        """SQL for one row per subject: the columns of the table `subjects`, and those that measures read.

        It must give the rows in the same order for every model, so that two models can be set side by side.
        """

    @property
    def population(self) -> tuple[str, int]:
        """A table in SQL of the subjects who count, and their number.

        Override it if `everyone` leaves some subjects out. It is read before a subclass's `__init__` goes on.
        """
        return self.run.scan("subjects"), self.run.manifest.subjects

    @property
    def are_independent(self) -> bool:
        return self.unit is None and self.pool is None

    @property
    def people_recur(self) -> bool:
        """Whether rows are independent but for those of one person, so that effective sizes say it all."""
        return self.unit is not None and self.units_are_people and self.pool is None

    @property
    def member(self) -> str | None:
        """The column that numbers a group's members, or None if each row is one. Usually that of the units.

        Override it where a unit is wider than a member, as a provider is than an item.
        """
        return self.unit

    @property
    def unit_noun(self) -> str:
        """What one unit is called. Override it where a unit is wider than a member."""
        return self.noun

    @cached_property
    def has_whole_pools(self) -> bool:
        """Whether there are pools, and the question keeps all of one or none of it.

        Those whom a report hides do not count against it. The rest are still shuffled inside their pools, and
        a group that meets no other there still cannot be compared.
        """
        if self.pool is None:
            return False
        for condition in self.question.where:
            attribute, _, _ = conditions.take_apart(self.run, condition, option("where", condition))
            if attribute.name not in self.of_pools:
                return False
        return True

    @property
    def identity(self) -> Hashable:
        """What tells these rows from any others of the run, for remembering what is worked out from them."""
        return self.sql("*"), self.unit, self.pool

    @property
    def other_outcomes(self) -> dict[str, str]:
        """The run's other outcomes that may be controls: by name, a query of one number for each subject."""
        return {}

    def left_out(self) -> list[LeftOut]:
        """Returns the rows of the input that are not among these, whatever the question keeps, by reason."""
        return []

    def rows_in_words(self, rows: int) -> str:
        """Returns a number of rows, such as "12 people", or "12 rows" where a person can have several."""
        if self.member:
            return counted(rows, self.row_noun, self.row_nouns)
        return counted(rows, self.noun, self.nouns)

    def select(self, columns: str, rest: str = "") -> pa.Table:
        """Runs the query that `sql` writes."""
        return self.run.query(self.sql(columns, rest))

    def totals(self, columns: str, rest: str = "") -> dict[str, Any]:
        """Returns the one row of a query of aggregates, which is remembered."""
        sql = self.sql(columns, rest)
        return self.run.remember(sql, lambda: dict(self.run.query(sql).to_pylist()[0]))

    def sql(self, columns: str, rest: str = "") -> str:
        """Returns a query of the subjects whom the question keeps.

        Args:
            columns: What follows SELECT.
            rest: Any clauses that follow FROM, such as "GROUP BY ALL".
        """
        return f"SELECT {columns} FROM (FROM ({self.everyone}) WHERE {self.condition}) {rest}"

    def _count_kept(self) -> int:
        table, _ = self.population
        rows = self.run.query(f"SELECT count(*) AS kept FROM {table} WHERE {self.condition}")
        return int(rows["kept"][0].as_py())

    def _apply_filter(self) -> None:
        kept = self._count_kept()
        filter_text = " and ".join(self.question.where)
        if not kept:
            raise EvenhandError(
                f"{option('where')}: no {self.noun} has {filter_text}. Loosen or remove a condition."
            )
        self._warn_of_scope(
            f"The filter {filter_text} keeps {self.rows_in_words(kept)} and leaves out {self.size - kept:,}."
        )
        for doubt in conditions.doubts(self.run, self.question):
            self._warn_of_scope(doubt)
        self.size = kept

    def _warn_of_scope(self, warning: str) -> None:
        """Adds a warning that says who is counted. Subclasses may call it."""
        self.warnings.append(warning)
        self.scope.append(warning)

    def _alert(self, warning: str) -> None:
        """Adds a warning that limits what any figure can prove. Subclasses may call it."""
        self.warnings.append(warning)
        self.alerts.append(warning)
