"""Each model's mean and spread over folds and seeds, for every data set of a plan."""

import json
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError, choose, listing
from evenhand_warehouse.groups.comparison import FLAGS
from evenhand_warehouse.kinds.classification import measures as classification
from evenhand_warehouse.kinds.classification import regression_measures as regression
from evenhand_warehouse.kinds.classification.experiments.measures import FRACTION, TIMES
from evenhand_warehouse.kinds.classification.experiments.scoring import trial_measures
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.store.run import Run

SPLITS = ("train", "test")
PARAMETER = "parameter."  # keeps a hyperparameter's name apart from a measure's


def schema(task: str) -> pa.Schema:
    """Two rows for each trial, one for each split."""
    return pa.schema(
        dict.fromkeys(("dataset", "audit", "model", "method", "parameters"), pa.string())
        | {"seed": pa.int64(), "fold": pa.int64(), "fraction": pa.float64(), "split": pa.string()}
        | {"size": pa.int64()}
        | {measure.name: pa.float64() for measure in (*trial_measures(task), *TIMES)}
        | dict.fromkeys(FLAGS, pa.bool_())
        | dict.fromkeys(("warning", "failure"), pa.string())
    )


@dataclass(frozen=True)
class TrialSummary:
    rows: list[dict[str, Any]]  # one for each data set, model, fraction and split
    measures: list[Measure]
    quality: Measure
    fairness: Measure
    groups: dict[str, list[str]]  # the sensitive attributes, by data set
    set_aside: dict[str, list[str]]  # the groups that set no gap in the tests

    def distinct(self, column: str) -> list[Any]:
        return list(dict.fromkeys(row[column] for row in self.rows))

    def of_model(self, label: str, place: str) -> "TrialSummary":
        label = choose(label, self.distinct("model"), what="model", place=place)
        return replace(self, rows=[row for row in self.rows if row["model"] == label])

    @property
    def dimensions(self) -> dict[str, Measure]:
        """What can go on an axis: measures, the fraction, and numeric hyperparameters that were varied."""
        tried: dict[tuple[str, str], set[float]] = {}
        for row in self.rows:
            for name, value in json.loads(row["parameters"]).items():
                if type(value) in (int, float):
                    tried.setdefault((row["method"], name), set()).add(value)
        varied = [
            Measure(PARAMETER + name, f"Hyperparameter {name}", "As given in the plan.", Form.SUMMARY)
            for (_, name), values in tried.items()
            if len(values) > 1
        ]
        return {measure.name: measure for measure in (*self.measures, FRACTION, *varied)}

    def dimension(self, name: str | None, usual: Measure) -> Measure:
        """A hyperparameter may go by its bare name."""
        known = {
            key.removeprefix(PARAMETER): value for key, value in self.dimensions.items()
        } | self.dimensions
        return known[choose(name, known, what="dimension", place="The chart")] if name else usual

    @staticmethod
    def counted(row: dict[str, Any]) -> str:
        return f"{row['trials']}" + f", {row['failed']} failed" * bool(row["failed"])

    @property
    def about(self) -> str:
        by = {name: listing(attributes) for name, attributes in self.groups.items()}
        groups = next(iter(by.values())) if len(by) == 1 else "; ".join(f"{a} in {n}" for n, a in by.items())
        return f"Means and standard deviations over folds and seeds. Gaps are between groups by {groups}."

    @property
    def warnings(self) -> list[str]:
        several = len(self.groups) > 1
        failures = [
            f"{row['model']} failed{(' on ' + row['dataset']) * several}: {row['failure']}"
            for row in self.rows
            if row["failed"]
        ]
        flagged = {name: dict.fromkeys(row["model"] for row in self.rows if row[name]) for name in FLAGS}
        return [
            *dict.fromkeys(failures),
            *(
                f"Too small, or with a missing value, and so in no test's gap{f' on {name}' * several}:"
                f" {listing(groups, 5)}."
                for name, groups in self.set_aside.items()
                if groups
            ),
            *(FLAGS[n].said_of(list(models)) for n, models in flagged.items() if models),
        ]


def value_of(row: dict[str, Any], dimension: Measure) -> float | None:
    if not dimension.name.startswith(PARAMETER):
        return row[dimension.name]  # type: ignore[no-any-return]
    value = json.loads(row["parameters"]).get(dimension.name.removeprefix(PARAMETER))
    return float(value) if type(value) in (int, float) else None


def summarise_trials(run: Run) -> TrialSummary:
    facts = run.manifest.facts
    if not run.manifest.is_experiment:
        raise EvenhandError(f"{run.entry.audit} has no trials. Only `evenhand experiment` makes them.")
    # A selection rate says who is favoured, not whether a model is good.
    undirected = (*classification.FOLLOW_THE_PREDICTION, *regression.FOLLOW_THE_PREDICTION)
    measures = {
        m.name: replace(m, harm=None) if m in undirected else m
        for m in (*trial_measures(facts["task"]), *TIMES)
    }
    # A mean of only the folds where a measure is defined would flatter it.
    figures = ", ".join(
        f"CASE WHEN count({quoting.identifier(name)}) = trials - failed THEN"
        f" {function}({quoting.identifier(name)}) END AS {quoting.identifier(name + end)}"
        for name in measures
        for function, end in (("avg", ""), ("stddev_samp", "_sd"))
    )
    rows = run.query(f"""
        SELECT dataset, audit, model, method, parameters, fraction, split, count(*) AS trials,
            count(t.failure) AS failed, {figures},
            {", ".join(f"coalesce(bool_or({name}), false) AS {name}" for name in FLAGS)},
            arg_min(t.failure, place) AS failure
        FROM (SELECT *, row_number() OVER () AS place FROM {run.scan("trials")}) t
        GROUP BY dataset, audit, model, method, parameters, fraction, split ORDER BY min(place)
    """).to_pylist()
    usual = (
        ("rmse", "gap") if facts["task"] == "regression" else ("accuracy", "demographic_parity_difference")
    )
    known = [m for m in measures.values() if m.name in usual or any(row[m.name] is not None for row in rows)]
    return TrialSummary(
        rows,
        known,
        measures[usual[0]],
        measures[usual[1]],
        facts["experiment"]["sensitive"],
        facts["experiment"]["set_aside"],
    )
