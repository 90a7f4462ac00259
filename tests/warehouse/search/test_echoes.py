"""Echoes against a plain fold over rows."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evenhand_warehouse.search import chance

OVER = ["a", "b", "c", "d"]


def uneven_table(seed, size=3000):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: random.choice(list("xyz"), size, p=[0.6, 0.3, 0.1]) for name in OVER})
    a, b, c, d = (frame[name] == "x" for name in OVER)
    rate = 0.9 - 0.3 * a - 0.25 * (a & b) - 0.15 * c - 0.2 * (~b & d)
    frame["weight"] = random.uniform(0.2, 3, size)
    return frame.assign(y=random.random(size) < rate, amount=rate * random.lognormal(0, 0.5, size))


def size_mean_and_variance(values, weights):
    size = weights.sum() ** 2 / (weights**2).sum()
    variance = np.cov(values, aweights=weights) if len(values) > 1 else 0
    return size, np.average(values, weights=weights), variance


def z_within(strata, members, values, weights):
    total_gap = if_alike = if_unlike = 0
    for rows in strata:
        own, other = rows[members[rows]], rows[~members[rows]]
        if not len(own) or not len(other):
            continue
        n, mean, variance = size_mean_and_variance(values[own], weights[own])
        m, other_mean, other_variance = size_mean_and_variance(values[other], weights[other])
        gap, precision = mean - other_mean, n * m / (n + m)
        squares = (n - 1) * variance + (m - 1) * other_variance + precision * gap**2
        total_gap += precision * gap
        if_alike += precision * squares / (n + m - 1)
        if_unlike += precision**2 * (variance / n + other_variance / m)
    return total_gap / np.sqrt(max(if_alike, if_unlike)) if if_alike else 0


def plain_fold(frame, flagged, *, values, weights, bar):
    """Each leader's conditions, with those of its echoes."""
    leaders = []
    strata = [np.arange(len(frame))]  # the rows of people who are in the same leaders
    for row in flagged:
        members = (frame[list(row["group"])] == list(row["group"].values())).all(axis=1).to_numpy()
        left = z_within(strata, members, values, weights) * np.sign(row["z"])
        shared = [(members & inside).sum() for _, inside, _ in leaders]
        if any(shared) and left < min(bar, 2 / 3 * abs(row["z"])):
            leaders[np.argmax(shared)][2].append(row["group"])
        else:
            leaders.append((row["group"], members, []))
            strata = [rows[members[rows]] for rows in strata] + [rows[~members[rows]] for rows in strata]
            strata = [rows for rows in strata if len(rows)]
    return [(group, echoes) for group, _, echoes in leaders]


@pytest.mark.parametrize("end", ["groups", pytest.param("best", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("seed", "column", "task", "weight"),
    [
        pytest.param(0, "y", "classification", None, marks=pytest.mark.slow),
        (1, "y", "classification", "weight"),
        pytest.param(2, "amount", "regression", None, marks=pytest.mark.slow),
        pytest.param(3, "amount", "regression", "weight", marks=pytest.mark.slow),
    ],
)
def test_echoes_are_those_of_a_plain_fold(warehouse, monkeypatch, end, seed, column, task, weight):
    monkeypatch.setattr(chance, "MAX_WORK_PER_SHUFFLE", 0)  # Bonferroni's bar can be worked out here
    frame = uneven_table(seed)
    audit = warehouse.classify("d", data=frame, prediction=column, task=task, weight=weight)
    result = json.loads(audit.scan(OVER, limit=1000).to_json())
    leaders = [row for row in result[end] if row["significant"]]
    flagged = leaders + [echo for row in leaders for echo in row["echoes"]]
    flagged.sort(key=lambda row: (-round(abs(row["z"]), 9), len(row["group"])))
    expected = plain_fold(
        frame,
        flagged,
        values=frame[column].to_numpy(float),
        weights=frame["weight"].to_numpy() if weight else np.ones(len(frame)),
        bar=stats.norm.isf(0.05 / result["summary"]["searched"]),
    )
    assert 1 < len(expected) < len(flagged) / 2, "the table must have both leaders and echoes"
    assert [(row["group"], [echo["group"] for echo in row["echoes"]]) for row in leaders] == expected
