"""Twenty signed-in clients read while a job adds a run. Every number is checked against numpy's."""

import csv
import io
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import requests

import evenhand
from benchmarks.timing import Line
from tests.browser.serving import serving

CLIENTS, ROWS, LEAST_SECONDS, MAX_SECONDS = 20, 300_000, 15, 240
PASSWORD = "only for this run"


def run(scratch: Path) -> Iterator[Line]:
    # The runs differ in size, so an answer tells which it is of, and a mixture would match neither.
    runs = [_people(ROWS + number, number) for number in range(2)]
    warehouse = evenhand.open(scratch)
    warehouse.classify("load", data=runs[0], score="score", threshold=0.5)
    store = warehouse._store
    store.accounts.add("reader", "viewer", PASSWORD)
    upload = store.uploads.add("second.csv", io.BytesIO(runs[1].to_csv(index=False).encode()), "bench")
    truth = {
        len(people): [np.sort(team.to_numpy()) for _, team in people.groupby("team").score] for people in runs
    }
    with serving(scratch) as address, ThreadPoolExecutor(CLIENTS) as pool:
        sessions = [requests.Session() for _ in range(CLIENTS)]
        for session in sessions:
            session.post(f"{address}sign-in", {"name": "reader", "password": PASSWORD}).raise_for_status()
        start = time.monotonic()
        values = {"data": upload.id, "score": ["score"], "threshold": "0.5"}
        job = store.jobs.add("load", {"form": "classify", "values": values}, "bench")

        def client(number: int) -> list[tuple[float, str, int]]:
            random, answers = np.random.default_rng(number), []
            while (spent := time.monotonic() - start) < MAX_SECONDS and (
                spent < LEAST_SECONDS or not answers or answers[-1][2] == ROWS
            ):
                answers.append(_ask(sessions[number], address, float(random.random()), truth))
            return answers

        waits, faults, sizes = zip(
            *(a for each in pool.map(client, range(CLIENTS)) for a in each), strict=True
        )
    errors, wrong = faults.count("error") + (store.jobs.get(job).state != "done"), faults.count("wrong")
    yield Line(
        f"{CLIENTS} clients on {ROWS:,} rows, uncached, while a job writes",
        f"{len(waits):,} answers ({sizes.count(ROWS):,} before the new run), {errors} errors, {wrong} wrong;"
        f" median {np.median(waits):.2f} s, slowest {max(waits):.2f} s",
        "no error or wrong number",
        errors == wrong == 0 and set(sizes) == set(truth),
    )


def _people(size: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    return pd.DataFrame({"team": random.choice(list("abcdef"), size), "score": random.random(size).round(9)})


def _ask(
    session: requests.Session, address: str, threshold: float, truth: dict[int, list[np.ndarray]]
) -> tuple[float, str, int]:
    start = time.monotonic()
    try:
        response = session.get(
            f"{address}numbers/groups.csv?audit=load&by=team&threshold={threshold}", timeout=60
        )
        response.raise_for_status()
    except requests.RequestException:
        return time.monotonic() - start, "error", ROWS
    wait, rows = time.monotonic() - start, list(csv.DictReader(response.text.splitlines()))
    size = sum(int(row["size"]) for row in rows)
    expected = [len(scores) - np.searchsorted(scores, threshold) for scores in truth.get(size, ())]
    return wait, "" if rows and [int(row["selected"]) for row in rows] == expected else "wrong", size
