"""Trials side by side, interrupted, and taken up again."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from evenhand_pipeline import progress

MODELS = """
import os, pathlib, numpy

class Counted:
    def fit(self, X, y):
        with open("fits", "a") as fits:
            fits.write("x")
        if pathlib.Path("stop").exists() and len(pathlib.Path("fits").read_text()) == 3:
            raise KeyboardInterrupt
        print("chatter")
    def predict(self, X): return numpy.random.random(len(X)) < 0.5

class Dies(Counted):
    def fit(self, X, y): os._exit(1)
"""


@pytest.fixture
def experiment(command, write, people, tmp_path):
    people[:300].to_csv(tmp_path / "people.csv", index=False)
    write("mine.py", MODELS)
    plan = (
        "experiment",
        "e",
        "--data",
        "people.csv",
        "--label",
        "y",
        "--sensitive",
        "group",
        "--model",
        "mine.Counted",
    )
    return lambda *words, **options: command(*plan, *words, **options)


def test_the_numbers_do_not_depend_on_how_many_run_at_once(experiment, warehouse):
    for jobs in (1, 2):
        done = experiment("--model", "hardt", "--model", "forest:trees=5", "--seeds", "0,1", "--jobs", jobs)
        assert "chatter" not in done.stdout
    for view in (
        "* EXCLUDE (fit_seconds, predict_seconds) FROM {}.trials",
        "* FROM {}.predictions ORDER BY ALL",
    ):
        first, second = (warehouse.sql("SELECT " + view.format(f'"e@{run}"')).to_pandas() for run in (1, 2))
        pd.testing.assert_frame_equal(first, second, check_exact=True)
    assert len(warehouse.sql("SELECT DISTINCT accuracy FROM e.trials WHERE model = 'mine.Counted'")) > 6


def test_an_interrupted_plan_resumes_and_an_edited_model_does_not(experiment, warehouse, write, tmp_path):
    fits, kept = tmp_path / "fits", warehouse.folder / "checkpoints"

    def interrupt():
        fits.write_text("")
        write("stop", "")
        assert "run the same plan again" in experiment("--folds", 5, "--jobs", 1, status=130).stderr
        (tmp_path / "stop").unlink()
        fits.write_text("")

    interrupt()
    assert "2 of 5 trials were kept" in experiment("--folds", 5, "--jobs", 1).stderr
    assert (fits.read_text(), list(kept.iterdir())) == ("xxx", [])

    interrupt()
    next(kept.iterdir()).write_bytes(b"damaged")
    experiment("--folds", 5, "--jobs", 1)
    assert fits.read_text() == "xxxx"

    interrupt()
    write("mine.py", MODELS + "# edited")
    experiment("--folds", 5, "--jobs", 1)
    assert fits.read_text() == "xxxxx"
    resumed, whole = (list(warehouse.sql(f'FROM "e@{run}".predictions')) for run in (1, 3))
    assert resumed == whole


def test_a_model_that_kills_its_process_fails_alone(experiment, trials):
    experiment("--model", "mine.Dies", "--holdout", 0.3, "--jobs", 2)
    failures = trials("split = 'test'").set_index("model")["failure"]
    assert pd.isna(failures["mine.Counted"])
    assert "process died" in failures["mine.Dies"]


def test_progress_tells_the_time_left_and_the_callers_generator_is_untouched(run):
    said = []
    np.random.seed(7)
    with progress.reporting_to(lambda step, done: said.append(step)):
        run("logistic")
    assert any(step.startswith("2 of 3 trials done, about ") for step in said)
    assert np.random.random() == np.random.RandomState(7).random()


SCRIPT = """
import sys, evenhand, mine

class InScript(mine.Counted): ...

evenhand.open().experiment("e", data="people.csv", label="y", sensitive="group", models=InScript, jobs=1)
"""


def test_a_class_in_a_script_resumes_unless_a_file_that_it_imports_has_changed(experiment, write, tmp_path):
    def fits(*, stop):
        write("fits", "")
        write("stop", "") if stop else (tmp_path / "stop").unlink()
        subprocess.run(
            [sys.executable, write("script.py", SCRIPT)], cwd=tmp_path, capture_output=True, env={}
        )
        return len((tmp_path / "fits").read_text())

    assert (fits(stop=True), fits(stop=False), fits(stop=True)) == (3, 1, 3)
    write("mine.py", MODELS + "# edited")
    assert fits(stop=False) == 3
