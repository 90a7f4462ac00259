"""The group table against Fairlearn's MetricFrame, on a million rows."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from fairlearn import metrics
from sklearn.metrics import accuracy_score, f1_score, precision_score

import evenhand
from benchmarks.timing import Line, ratio, seconds

ROWS = 1_000_000
# The peer gets only the measures that it has. evenhand computes its whole table, intervals and tests too.
MEASURES = {
    "selection_rate": metrics.selection_rate,
    "tpr": metrics.true_positive_rate,
    "fpr": metrics.false_positive_rate,
    "fnr": metrics.false_negative_rate,
    "tnr": metrics.true_negative_rate,
    "precision": precision_score,
    "accuracy": accuracy_score,
    "f1": f1_score,
}


def run(scratch: Path) -> Iterator[Line]:
    random = np.random.default_rng(0)
    people = pd.DataFrame(
        {"race": random.choice(list("abcde"), ROWS), "sex": random.choice(list("fm"), ROWS)}
    )
    label = random.integers(2, size=ROWS)
    prediction = label ^ (random.random(ROWS) < 0.3)
    evenhand.open(scratch).classify(
        "big", data=people.assign(label=label, y=prediction), label="label", prediction="y"
    )

    def ours() -> evenhand.Groups:
        return evenhand.open(scratch)["big"].groups("race,sex")  # opened anew, so nothing is cached

    def theirs() -> metrics.MetricFrame:
        return metrics.MetricFrame(
            metrics=MEASURES, y_true=label, y_pred=prediction, sensitive_features=people
        )

    distance = np.abs(ours().to_pandas()[list(MEASURES)].to_numpy() - theirs().by_group.to_numpy()).max()
    yield Line(
        f"Group table, {ROWS:,} rows: largest difference from Fairlearn",
        f"{distance:.1e}",
        "1e-12",
        distance < 1e-12,
    )
    own, peer = seconds(ours, theirs, rounds=3)
    yield ratio("  with intervals and tests, against MetricFrame without", own, "Fairlearn", peer, 100)
