"""Runs a plan's trials side by side, keeping each as it finishes."""

import time
from collections.abc import Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing

import joblib
from joblib.externals.loky import get_reusable_executor

from evenhand_pipeline import cluster, progress
from evenhand_pipeline.kinds.classification.experiments.trial import Material, Result, Trial, run_trial
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.checkpoints import Checkpoints

DIED = f"Its process died, perhaps for want of memory. Try fewer {option('jobs')}, or smaller {option('fractions')}."


def run_trials(
    trials: Mapping[str, Trial], materials: Mapping[str, Material], checkpoints: Checkpoints, jobs: int | None
) -> tuple[dict[str, Result], int]:
    """The result for each key, and how many were kept from an earlier attempt. Failures are tried again."""
    checkpoints.prepare()
    results = {key: Result(*kept) for key in trials if (kept := checkpoints.load(key))}
    resumed, start = len(results), time.monotonic()
    waiting = [key for key in trials if key not in results]
    # A trial's time is taken to go with its training rows.
    work = {key: trials[key].fraction * len(materials[trials[key].dataset].labels) for key in waiting}

    def report() -> None:
        done = sum(amount for key, amount in work.items() if key in results)
        left = (
            f", about {_duration((time.monotonic() - start) * (sum(work.values()) / done - 1))} left"
            if done
            else ""
        )
        progress.report(f"{len(results):,} of {len(trials):,} trials done{left}", len(results) / len(trials))

    def keep(key: str, result: Result) -> None:
        if not result.failure:
            checkpoints.save(key, result.splits, result.predictions)
        results[key] = result
        report()

    def attempt(keys: Sequence[str], workers: int) -> None:
        tasks = (joblib.delayed(_keyed)(key, materials[trials[key].dataset], trials[key]) for key in keys)
        # One at a time and none in advance, so that an interrupt loses only what is running.
        pool = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1, pre_dispatch="n_jobs")
        with closing(pool(tasks)) as finishing:
            for key, result in finishing:
                keep(key, result)

    report()
    if remote := cluster.current():
        shared = {name: remote.share(material) for name, material in materials.items()}
        plan = remote.share(dict(trials))
        keys = {
            remote.submit(cluster.alone, _of_the_plan, key, shared[trials[key].dataset], plan): key
            for key in waiting
        }
        for future in remote.finishing(list(keys)):
            try:
                keep(keys[future], remote.result(future))
            except cluster.WorkerDiedError:
                keep(keys[future], Result.failed(DIED))
        return results, resumed
    workers = min(jobs or joblib.cpu_count(), max(len(waiting), 2))
    try:
        while waiting := [key for key in waiting if key not in results]:
            try:
                attempt(waiting, workers)
            except BrokenExecutor:
                # Any of those that were running may be to blame, so each now runs alone.
                for key in [key for key in waiting if key not in results][:workers]:
                    try:
                        attempt([key], workers)
                    except BrokenExecutor:
                        keep(key, Result.failed(DIED))
    finally:
        if workers > 1:  # workers that stayed would keep an edited model's old code
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)
    return results, resumed


def _keyed(key: str, material: Material, trial: Trial) -> tuple[str, Result]:
    return key, run_trial(material, trial)


def _of_the_plan(key: str, material: Material, trials: Mapping[str, Trial]) -> Result:
    return run_trial(material, trials[key])


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
