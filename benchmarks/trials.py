"""Puts many generated data sets through the public API. They are stored in batches."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import evenhand

BATCH = 50

Make = Callable[[np.random.Generator], pd.DataFrame]
Judge = Callable[[evenhand.Audit, str], dict[str, float]]


def workers() -> Executor:
    return ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_without_notes)


def _without_notes() -> None:
    logging.getLogger("evenhand").setLevel(logging.ERROR)


def simulate(pool: Executor, make: Make, judge: Judge, *, trials: int, **options: Any) -> dict[str, float]:
    """The mean of each of the judge's figures. `options` are those of `classify`."""
    batches = pool.map(partial(_batch, make, judge, options), range(trials // BATCH))
    verdicts = pd.DataFrame([verdict for batch in batches for verdict in batch])
    return {str(name): float(share) for name, share in verdicts.astype(float).mean().items()}


def claims_a_gap(sentence: str) -> bool:
    """Goes by the words, since they are what a reader acts on."""
    return "unlikely to be chance" in sentence or "detectable but small" in sentence


def _batch(make: Make, judge: Judge, options: dict[str, Any], seed: int) -> list[dict[str, float]]:
    random = np.random.default_rng(seed)
    data = pd.concat([make(random).assign(trial=trial) for trial in range(BATCH)], ignore_index=True)
    with TemporaryDirectory() as folder:
        audit = evenhand.open(folder).classify("trials", data=data, **({"prediction": "y"} | options))
        return [judge(audit, f"trial={trial}") for trial in range(BATCH)]
