"""The query that adds up every measure for every group, in one pass over the rows."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.tally import Floats, Tally
from evenhand_warehouse.store.run import Run

# Whether some values can be worked out from some columns. The answer is the same in every run.
_computable: dict[tuple[tuple[str, ...], tuple[str, ...]], bool] = {}


class Summand(NamedTuple):
    """What one tally adds up, as SQL. Measures that have the same share a tally.

    An `expected` value stands where the tally has its weight, so that its mean is observed over expected.
    """

    value: str
    weight: str | None
    expected: str = ""
    among: str = ""

    @classmethod
    def of(cls, measure: Measure, weight: str | None) -> "Summand":
        if measure.form is Form.COUNT:  # a count is of rows, whatever their weights
            return cls(measure.value, None)
        return cls(measure.value, weight, measure.expected, measure.among)


class Sums(NamedTuple):
    """What the query gives, with a row for each combination of keys."""

    rows: pa.Table  # it has the key columns
    sizes: Floats
    tallies: dict[Summand, Tally]


def add_up(observations: Observations, measures: Iterable[Measure], keys: dict[str, str]) -> Sums:
    """Returns the totals of some measures.

    The query has two steps. The inner one groups the rows by the keys and by the few-valued columns. A value
    that reads only those columns is then summed by the outer step, over a few counts in place of every row.

    Args:
        observations: The rows.
        measures: What to add up.
        keys: SQL for each column to group by, by its name.
    """
    needs_squares = _summands(observations, measures)
    values = [summand.value for summand in needs_squares]
    few_valued, their_columns = _few_valued(observations, values)

    query = _Query()
    columns_of_tally = {}
    for summand, squared in needs_squares.items():
        if summand.value in few_valued and not summand.expected:
            columns_of_tally[summand] = query.sum_over_counts(summand)
        else:
            columns_of_tally[summand] = query.sum_over_rows(summand, squared=squared)
    rows = observations.run.query(query.sql(observations, keys, their_columns))

    tallies = {}
    for summand, columns in columns_of_tally.items():
        tallies[summand] = Tally(*(_floats(rows[name]) for name in columns))
    return Sums(rows, _floats(rows["size"]), tallies)


class _Query:
    """Gathers the sums of the two steps, and names each once however many tallies need it."""

    def __init__(self) -> None:
        self._inner_names = {"count(*)": "n"}
        self._outer_names: dict[str, str] = {}

    def sum_over_rows(self, summand: Summand, *, squared: bool) -> list[str]:
        """Adds the five parts of a tally to the inner step, and returns their columns in the result."""
        x = f"({summand.value})::DOUBLE"
        w = summand.weight
        count = f"count({x})"
        if w:
            weighted_x = f"{w} * {x}"
            weight = f"sum({_unless_null(w, x)})"
            weight_squares = f"sum({_unless_null(f'{w} * {w}', x)})"
        else:
            weighted_x = x
            weight = weight_squares = count
        if summand.expected:
            e = f"{w or 1} * ({summand.expected})::DOUBLE"
            weight = f"sum({_unless_null(e, x)})"
            weight_squares = f"sum({_unless_null(f'{e} * {e}', x)})"
        total = f"sum({weighted_x})"
        squares = total
        if squared:
            squares = f"sum({weighted_x} * {x})"
        return [self._outer(self._inner(sql)) for sql in (count, total, squares, weight, weight_squares)]

    def sum_over_counts(self, summand: Summand) -> list[str]:
        """Adds the five parts of a tally to the outer step, and returns their columns in the result."""
        x = f"({summand.value})::DOUBLE"
        w = w_squared = "n"
        if summand.weight:
            w = self._inner(f"sum({summand.weight})")
            w_squared = self._inner(f"sum({summand.weight} * {summand.weight})")
        terms = [
            _unless_null("n", x),
            f"{w} * {x}",
            f"{w} * {x} * {x}",
            _unless_null(w, x),
            _unless_null(w_squared, x),
        ]
        return [self._outer(term) for term in terms]

    def sql(self, observations: Observations, keys: dict[str, str], few_valued_columns: list[str]) -> str:
        inner_columns = [f"{sql} AS {name}" for name, sql in keys.items()]
        inner_columns += few_valued_columns
        inner_columns += [f"{sql} AS {name}" for sql, name in self._inner_names.items()]
        inner = observations.sql(", ".join(inner_columns), "GROUP BY ALL")

        outer_columns = [*keys, "sum(n)::DOUBLE AS size"]
        outer_columns += [f"sum({term})::DOUBLE AS {name}" for term, name in self._outer_names.items()]
        return f"SELECT {', '.join(outer_columns)} FROM ({inner}) GROUP BY ALL"

    def _inner(self, aggregate: str) -> str:
        return self._inner_names.setdefault(aggregate, f"part{len(self._inner_names)}")

    def _outer(self, term: str) -> str:
        return self._outer_names.setdefault(term, f"sum{len(self._outer_names)}")


def _unless_null(term: str, x: str) -> str:
    """Returns SQL for a term that is null wherever x is, so that a sum leaves those rows out."""
    return f"{term} + 0 * {x}"


def _summands(observations: Observations, measures: Iterable[Measure]) -> dict[Summand, bool]:
    """Returns what the measures add up, and whether each needs a sum of squares. A yes or no is its own."""
    needs_squares: dict[Summand, bool] = {}
    for measure in measures:
        for part in measure.parts or [measure]:
            if not part.value:  # this audit cannot have it
                continue
            summand = Summand.of(part, observations.weight)
            has_fractions = observations.shares_ties or part.shared_out
            is_yes_or_no = part.form not in (Form.MEAN, Form.RELATIVE) and not has_fractions
            needs_squares[summand] = needs_squares.get(summand, False) or not is_yes_or_no
    return needs_squares


def _few_valued(observations: Observations, values: list[str]) -> tuple[tuple[str, ...], list[str]]:
    """Returns the values that read only few-valued columns, and the columns that they need."""
    run = observations.run
    discrete = observations.discrete
    if not discrete:
        return (), []
    few_valued = tuple(value for value in values if _can_compute(run, (value,), discrete))
    if not few_valued:
        return (), []
    needed = []
    for column in sorted(discrete):
        the_others = tuple(other for other in discrete if other != column)
        if not _can_compute(run, few_valued, the_others):
            needed.append(column)
    return few_valued, needed


def _can_compute(run: Run, values: tuple[str, ...], columns: tuple[str, ...]) -> bool:
    """Asks the database whether it can work out the values from a table that has only these columns."""
    import duckdb

    if (values, columns) not in _computable:
        empty_row = ", ".join(["NULL", *(f"NULL AS {column}" for column in columns)])
        try:
            run.query(f"DESCRIBE SELECT {', '.join(values)} FROM (SELECT {empty_row})")
        except duckdb.BinderException:
            _computable[values, columns] = False
        else:
            _computable[values, columns] = True
    return _computable[values, columns]


def _floats(column: pa.ChunkedArray) -> Floats:
    """The sum of no values is null in SQL, and 0 here."""
    floats: Floats = np.nan_to_num(np.asarray(column, float))
    return floats
