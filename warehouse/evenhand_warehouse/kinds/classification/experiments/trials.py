"""Each model's mean and spread over folds and seeds, for every data set of a plan."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import pyarrow as pa

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError, choose, listing
from evenhand_warehouse.groups.comparison import FLAGS
from evenhand_warehouse.kinds.classification.experiments.measures import FRACTION, TIMES
from evenhand_warehouse.kinds.classification.facts import RunFacts, Task
from evenhand_warehouse.kinds.classification.measure_sets import MEASURE_SETS
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.store.run import Run

SPLITS = ("train", "test")
PARAMETER = "parameter."  # keeps a hyperparameter's name apart from a measure's

Row = dict[str, Any]


def schema(task: Task) -> pa.Schema:
    """Returns the columns of the stored trials, which have a row for each split of each trial."""
    columns = {
        "dataset": pa.string(),
        "audit": pa.string(),
        "model": pa.string(),
        "method": pa.string(),
        "parameters": pa.string(),
        "seed": pa.int64(),
        "fold": pa.int64(),
        "fraction": pa.float64(),
        "split": pa.string(),
        "size": pa.int64(),
    }
    for measure in (*MEASURE_SETS[task].summary, *TIMES):
        columns[measure.name] = pa.float64()
    for flag in FLAGS:
        columns[flag] = pa.bool_()
    columns["warning"] = pa.string()
    columns["failure"] = pa.string()
    return pa.schema(columns)


@dataclass(frozen=True)
class TrialSummary:
    """A plan's trials, averaged over folds and seeds.

    Attributes:
        rows: One for each data set, model, fraction and split, with each measure's mean and its `_sd`.
        measures: Those that some row has a figure for.
        quality: The usual measure of how good a model is.
        fairness: The usual measure of how fair it is.
        groups: The sensitive attributes, by data set.
        set_aside: The groups that set no gap in the tests, by data set.
    """

    rows: list[Row]
    measures: list[Measure]
    quality: Measure
    fairness: Measure
    groups: dict[str, list[str]]
    set_aside: dict[str, list[str]]

    def distinct(self, column: str) -> list[Any]:
        """Returns a column's values, each once and in order."""
        return list(dict.fromkeys(row[column] for row in self.rows))

    def of_model(self, label: str, place: str) -> Self:
        """Returns one model's rows. `place` says where its label was given, for a refusal."""
        label = choose(label, self.distinct("model"), what="model", place=place)
        return replace(self, rows=[row for row in self.rows if row["model"] == label])

    @property
    def dimensions(self) -> dict[str, Measure]:
        """What can go on an axis: measures, the fraction, and numeric hyperparameters that were varied."""
        values_tried = defaultdict(set)
        for row in self.rows:
            for name, value in _numeric_parameters(row).items():
                values_tried[row["method"], name].add(value)
        varied = [
            Measure(PARAMETER + name, f"Hyperparameter {name}", "As given in the plan.", Form.SUMMARY)
            for (_, name), values in values_tried.items()
            if len(values) > 1
        ]
        return {measure.name: measure for measure in (*self.measures, FRACTION, *varied)}

    def dimension(self, name: str | None, usual: Measure) -> Measure:
        """Returns the dimension of that name, or else `usual`. A hyperparameter may go by its bare name."""
        if not name:
            return usual
        dimensions = self.dimensions
        by_bare_name = {key.removeprefix(PARAMETER): measure for key, measure in dimensions.items()}
        known = by_bare_name | dimensions
        return known[choose(name, known, what="dimension", place="The chart")]

    @staticmethod
    def counted(row: Row) -> str:
        """Returns how many trials a row stands for, as in "6, 1 failed"."""
        if row["failed"]:
            return f"{row['trials']}, {row['failed']} failed"
        return str(row["trials"])

    @property
    def about(self) -> str:
        """A line that says what the figures are."""
        if len(self.groups) == 1:
            [attributes] = self.groups.values()
            groups = listing(attributes)
        else:
            groups = "; ".join(f"{listing(names)} in {dataset}" for dataset, names in self.groups.items())
        return f"Means and standard deviations over folds and seeds. Gaps are between groups by {groups}."

    @property
    def warnings(self) -> list[str]:
        """What failed, which groups were set aside, and which models are flagged."""
        warnings = []
        for row in self.rows:
            if row["failed"]:
                warnings.append(f"{row['model']} failed{self._on(row['dataset'])}: {row['failure']}")
        for dataset, groups in self.set_aside.items():
            if groups:
                warnings.append(
                    f"Too small, or with a missing value, and so in no test's gap{self._on(dataset)}:"
                    f" {listing(groups, 5)}."
                )
        for name, flag in FLAGS.items():
            models = list(dict.fromkeys(row["model"] for row in self.rows if row[name]))
            if models:
                warnings.append(flag.said_of(models))
        return list(dict.fromkeys(warnings))

    def _on(self, dataset: str) -> str:
        """Names a data set in a sentence, unless it is the only one."""
        if len(self.groups) == 1:
            return ""
        return f" on {dataset}"


def value_of(row: Row, dimension: Measure) -> float | None:
    """Returns a row's mean of a measure, or its value of a hyperparameter if it has that one."""
    if dimension.name.startswith(PARAMETER):
        return _numeric_parameters(row).get(dimension.name.removeprefix(PARAMETER))
    value: float | None = row[dimension.name]
    return value


def _numeric_parameters(row: Row) -> dict[str, float]:
    parameters = json.loads(row["parameters"])
    return {name: float(value) for name, value in parameters.items() if type(value) in (int, float)}


def summarise_trials(run: Run) -> TrialSummary:
    facts = RunFacts.of(run.manifest)
    if facts.experiment is None:
        raise EvenhandError(f"{run.entry.audit} has no trials. Only `evenhand experiment` makes them.")
    declared = MEASURE_SETS[facts.task]
    measures = (*declared.summary, *TIMES)
    rows = run.query(_summary_sql(run, measures)).to_pylist()

    shown = []
    for measure in measures:
        has_figures = any(row[measure.name] is not None for row in rows)
        if not has_figures and measure not in (declared.quality, declared.fairness):
            continue
        if measure in declared.follow_the_prediction:  # neither end of it makes a model better
            shown.append(replace(measure, harm=None))
        else:
            shown.append(measure)
    return TrialSummary(
        rows=rows,
        measures=shown,
        quality=declared.quality,
        fairness=declared.fairness,
        groups=facts.experiment.sensitive,
        set_aside=facts.experiment.set_aside,
    )


def _summary_sql(run: Run, measures: Iterable[Measure]) -> str:
    figures = []
    for measure in measures:
        column = quoting.identifier(measure.name)
        spread = quoting.identifier(f"{measure.name}_sd")
        # A mean of only the folds where a measure is defined would flatter it.
        always_defined = f"count({column}) = trials - failed"
        figures.append(f"CASE WHEN {always_defined} THEN avg({column}) END AS {column}")
        figures.append(f"CASE WHEN {always_defined} THEN stddev_samp({column}) END AS {spread}")
    for flag in FLAGS:
        figures.append(f"coalesce(bool_or({flag}), false) AS {flag}")
    keys = "dataset, audit, model, method, parameters, fraction, split"
    return f"""
        SELECT {keys}, count(*) AS trials, count(t.failure) AS failed, {", ".join(figures)},
            arg_min(t.failure, place) AS failure
        FROM (SELECT *, row_number() OVER () AS place FROM {run.scan("trials")}) t
        GROUP BY {keys} ORDER BY min(place)
    """
