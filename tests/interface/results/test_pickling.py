import copy
import pickle
import shutil
import subprocess
import sys

import pytest

import evenhand
from tests.interface.results.conftest import QUESTIONS, STORED, ask_everything

SHOW_IN_ANOTHER_PROCESS = """
import pickle, sys
from tests.interface.results.test_pickling import every_form
results = pickle.load(sys.stdin.buffer)
pickle.dump({name: every_form(result) for name, result in results.items()}, sys.stdout.buffer)
"""


def every_form(result):
    return {
        "text": str(result),
        "notebook": result._repr_html_(),
        "json": result.to_json(),
        "csv": result.to_csv(),
        "rows": list(result),
        "truth": bool(result),
    }


def test_an_unpickled_result_is_the_same_in_every_form(result):
    assert every_form(pickle.loads(pickle.dumps(result))) == every_form(result)


def test_a_deep_copy_is_the_same_in_every_form(result):
    assert every_form(copy.deepcopy(result)) == every_form(result)


def test_an_unpickled_gate_still_fails_the_rules_that_it_could_not_judge(results):
    gate = pickle.loads(pickle.dumps(results["Check"]))
    assert {(row["verdict"], row["fails"]) for row in gate._json()} == {("skipped", True)}


@pytest.mark.parametrize("name", [name for name in QUESTIONS if name not in ("Check", "Rows")])
def test_an_unpickled_result_draws_the_same_figure(results, name):
    unpickled = pickle.loads(pickle.dumps(results[name]))
    assert unpickled.plot().to_json() == results[name].plot().to_json()


@pytest.mark.slow
def test_another_process_shows_the_same_when_the_warehouse_is_gone(tmp_path):
    warehouse = evenhand.open(shutil.copytree(STORED, tmp_path / "audits"))
    results = ask_everything(warehouse)
    pickled = pickle.dumps(results)  # before anything is printed
    expected = {name: every_form(result) for name, result in results.items()}
    shutil.rmtree(warehouse.folder)
    command = [sys.executable, "-c", SHOW_IN_ANOTHER_PROCESS]
    other = subprocess.run(command, input=pickled, stdout=subprocess.PIPE, cwd=STORED.parents[3], check=True)
    assert pickle.loads(other.stdout) == expected
