"""Trials side by side, interrupted, and taken up again."""

import os
import subprocess
import sys

import pandas as pd
import pytest

import evenhand
from evenhand_pipeline.kinds.classification.experiments.running import DIED
from tests.pipeline.kinds.classification.experiments.conftest import PEOPLE
from tests.support import command_in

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


COMMAND = ["experiment", "e", "--data=people.csv", "--label=y", "--sensitive=group", "--model=mine.Counted"]


def write_inputs(folder):
    PEOPLE[:300].to_csv(folder / "people.csv", index=False)
    (folder / "mine.py").write_text(MODELS)


@pytest.fixture
def experiment(command, tmp_path):
    write_inputs(tmp_path)
    return lambda *words, **options: command(*COMMAND, *words, **options)


@pytest.fixture
def in_the_models_folder(tmp_path, monkeypatch):
    write_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("mine", None)


@pytest.mark.slow
@pytest.mark.usefixtures("in_the_models_folder")
def test_the_numbers_do_not_depend_on_how_many_run_at_once(run, warehouse):
    for jobs in (1, 2):
        run("mine.Counted", "hardt", "forest:trees=5", data=PEOPLE[:300], folds=2, seeds=[0, 1], jobs=jobs)
    for view in (
        "* EXCLUDE (fit_seconds, predict_seconds) FROM {}.trials",
        "* FROM {}.predictions ORDER BY ALL",
    ):
        alone = warehouse.sql("SELECT " + view.format('"e@1"')).to_pandas()
        side_by_side = warehouse.sql("SELECT " + view.format('"e@2"')).to_pandas()
        pd.testing.assert_frame_equal(alone, side_by_side, check_exact=True)


@pytest.fixture
def counted(run, write, tmp_path, in_the_models_folder):
    """Runs five folds of mine.Counted in this process, and returns how many of them were trained."""

    def count_fits(*, interrupted=False):
        write("fits", "")
        if interrupted:
            stop = write("stop", "")
            with pytest.raises(KeyboardInterrupt):
                run("mine.Counted", data=PEOPLE[:300], folds=5)
            stop.unlink()
        else:
            run("mine.Counted", data=PEOPLE[:300], folds=5)
        return len((tmp_path / "fits").read_text())

    return count_fits


@pytest.mark.slow
def test_what_a_model_prints_here_is_kept_out_of_the_results(counted, capsys):
    counted()
    assert capsys.readouterr().out == ""


@pytest.mark.slow
def test_each_trial_seeds_the_global_generator_anew(counted, warehouse):
    counted()
    assert len(warehouse.sql("SELECT DISTINCT accuracy FROM e.trials")) > 5


@pytest.mark.slow
def test_an_interrupted_plan_goes_on_from_its_finished_trials(counted):
    counted(interrupted=True)
    assert counted() == 3


@pytest.mark.slow
def test_a_resumed_plan_predicts_as_one_that_ran_through(counted, warehouse):
    counted(interrupted=True)
    counted()
    counted()
    assert list(warehouse.sql('FROM "e@1".predictions')) == list(warehouse.sql('FROM "e@2".predictions'))


@pytest.mark.slow
def test_a_finished_plan_leaves_no_checkpoints(counted, warehouse):
    counted(interrupted=True)
    counted()
    assert list((warehouse.folder / "checkpoints").iterdir()) == []


@pytest.mark.slow
def test_a_damaged_checkpoint_is_trained_again(counted, warehouse):
    counted(interrupted=True)
    next((warehouse.folder / "checkpoints").iterdir()).write_bytes(b"damaged")
    assert counted() == 4


@pytest.mark.slow
def test_an_edited_model_is_trained_again(counted, write):
    counted(interrupted=True)
    write("mine.py", MODELS + "# edited")
    assert counted() == 5


def test_the_command_says_how_to_go_on_and_then_that_it_did(experiment, write):
    stop = write("stop", "")
    assert "run the same plan again" in experiment("--folds", 5, "--jobs", 1, status=130).stderr
    stop.unlink()
    assert "2 of 5 trials were kept" in experiment("--folds", 5, "--jobs", 1).stderr


@pytest.fixture(scope="module")
def with_a_dying_model(tmp_path_factory):
    """The warehouse and the output of a command that runs two workers."""
    folder = tmp_path_factory.mktemp("dying")
    write_inputs(folder)
    done = command_in(folder)(*COMMAND, "--model", "mine.Dies", "--holdout", 0.3, "--jobs", 2)
    return evenhand.open(folder / "audits"), done.stdout


@pytest.mark.slow
def test_a_model_that_kills_its_process_fails_alone(with_a_dying_model):
    warehouse, _ = with_a_dying_model
    failures = {row["model"]: row["failure"] for row in warehouse.sql("FROM e.trials")}
    assert failures == {"mine.Counted": None, "mine.Dies": DIED}


@pytest.mark.slow
def test_what_a_model_prints_in_a_worker_is_kept_out_of_the_results(with_a_dying_model):
    _, output = with_a_dying_model
    assert "chatter" not in output


SCRIPT = """
import sys, evenhand, mine

class InScript(mine.Counted): ...

evenhand.open().experiment("e", data="people.csv", label="y", sensitive="group", models=InScript, jobs=1)
"""


def test_a_class_in_a_script_resumes_unless_a_file_that_it_imports_has_changed(experiment, write, tmp_path):
    environment = {"PYTHONPATH": os.environ.get("PYTHONPATH", "")}

    def fits(*, stop):
        write("fits", "")
        if stop:
            write("stop", "")
        else:
            (tmp_path / "stop").unlink()
        subprocess.run(
            [sys.executable, write("script.py", SCRIPT)], cwd=tmp_path, capture_output=True, env=environment
        )
        return len((tmp_path / "fits").read_text())

    fits(stop=True)
    assert fits(stop=False) == 1
    fits(stop=True)
    write("mine.py", MODELS + "# edited")
    assert fits(stop=False) == 3
