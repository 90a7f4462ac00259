"""Runs a plan's trials side by side, keeping each as it finishes."""

import time
from collections.abc import Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing

import joblib
from joblib.externals.loky import get_reusable_executor

from evenhand_pipeline import cluster, progress
from evenhand_pipeline.kinds.classification.experiments.schedule import Schedule
from evenhand_pipeline.kinds.classification.experiments.trial import Material, Result, Trial, run_trial
from evenhand_warehouse.store.checkpoints import Checkpoints

DIED = (
    "Its process died, perhaps for want of memory. Run fewer jobs at once, or train on a smaller fraction of"
    " the rows."
)


class _Ledger:
    """The results so far. It saves each that succeeds, and reports progress.

    Attributes:
        results: By the trial's key, starting with those that an earlier attempt saved.
    """

    def __init__(self, schedule: Schedule, checkpoints: Checkpoints) -> None:
        self._checkpoints = checkpoints
        self.results: dict[str, Result] = {}
        self._work: dict[str, float] = {}  # a trial's time is taken to go with its training rows
        for key, trial in schedule.trials.items():
            if saved := checkpoints.load(key):
                self.results[key] = Result(*saved)
            else:
                self._work[key] = trial.fraction * len(schedule.materials[trial.dataset].labels)
        self._trial_count = len(schedule.trials)
        self._total_work = sum(self._work.values())
        self._work_done = 0.0
        self._start = time.monotonic()
        self._report()

    def waiting(self) -> list[str]:
        return [key for key in self._work if key not in self.results]

    def keep(self, key: str, result: Result) -> None:
        if not result.failure:
            self._checkpoints.save(key, result.splits, result.predictions)
        self.results[key] = result
        self._work_done += self._work[key]
        self._report()

    def _report(self) -> None:
        step = f"{len(self.results):,} of {self._trial_count:,} trials done"
        if self._work_done:
            elapsed = time.monotonic() - self._start
            seconds_left = elapsed * (self._total_work / self._work_done - 1)
            step += f", about {_duration(seconds_left)} left"
        progress.report(step, len(self.results) / self._trial_count)


def run_trials(schedule: Schedule, checkpoints: Checkpoints) -> tuple[dict[str, Result], int]:
    """Returns each trial's result by its key, and how many were kept from an earlier attempt.

    Trials that failed in that attempt are tried again.
    """
    checkpoints.prepare()
    ledger = _Ledger(schedule, checkpoints)
    resumed = len(ledger.results)
    if remote := cluster.current():
        _run_on_cluster(remote, schedule, ledger)
    else:
        _run_here(schedule, ledger)
    return ledger.results, resumed


def _run_on_cluster(remote: cluster.Cluster, schedule: Schedule, ledger: _Ledger) -> None:
    materials = {name: remote.share(material) for name, material in schedule.materials.items()}
    trials = remote.share(schedule.trials)
    keys = {}
    for key in ledger.waiting():
        material = materials[schedule.trials[key].dataset]
        future = remote.submit(cluster.alone, _run_one_of, trials, key, material)
        keys[future] = key
    for future in remote.finishing(list(keys)):
        try:
            ledger.keep(keys[future], remote.result(future))
        except cluster.WorkerDiedError:
            ledger.keep(keys[future], Result.failed(DIED))


def _run_here(schedule: Schedule, ledger: _Ledger) -> None:
    # With two workers even one trial has a process of its own, which it may kill without harm.
    workers = min(schedule.plan.jobs or joblib.cpu_count(), max(len(ledger.waiting()), 2))

    def attempt(keys: Sequence[str]) -> bool:
        """Runs some trials, and returns whether every process survived."""
        tasks = []
        for key in keys:
            trial = schedule.trials[key]
            tasks.append(joblib.delayed(_run_keyed)(key, schedule.materials[trial.dataset], trial))
        # One at a time and none in advance, so that an interrupt loses only what is running.
        pool = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1, pre_dispatch="n_jobs")
        try:
            with closing(pool(tasks)) as finishing:
                for key, result in finishing:
                    ledger.keep(key, result)
        except BrokenExecutor:
            return False
        return True

    try:
        while ledger.waiting() and not attempt(ledger.waiting()):
            # Any of those that were running may be to blame, so each now runs alone.
            for key in ledger.waiting()[:workers]:
                if not attempt([key]):
                    ledger.keep(key, Result.failed(DIED))
    finally:
        if workers > 1:  # workers that stayed would keep an edited model's old code
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def _run_keyed(key: str, material: Material, trial: Trial) -> tuple[str, Result]:
    return key, run_trial(material, trial)


def _run_one_of(trials: Mapping[str, Trial], key: str, material: Material) -> Result:
    return run_trial(material, trials[key])


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"
