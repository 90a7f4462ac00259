"""Small tables of people, and other helpers that many tests share."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from evenhand._jobs.workshop import Workshop
from evenhand_dashboard.app import create_app
from evenhand_dashboard.auth.site import Site

PASSWORD = "four plain words here"


def applicants(size=600, seed=0, rates=(0.5, 0.3)):
    random = np.random.default_rng(seed)
    sex = random.choice(["m", "f"], size)
    return pd.DataFrame(
        {
            "id": [f"person-{n}" for n in range(size)],
            "sex": sex,
            "race": random.choice(["a", "b", "c"], size),
            "age": random.integers(20, 70, size),
            "hired": random.random(size) < np.where(sex == "m", *rates),
        }
    )


def app_of(store, **site):
    return create_app(store, Workshop(store), Site(**site))


def people_from(names, counts):
    """A row for each person, from (values…, people, yeses). The outcome is `hired`."""
    rows = [(*values, n < yeses) for *values, people, yeses in counts for n in range(people)]
    return pd.DataFrame(rows, columns=[*names, "hired"])


def row_of(result, **values):
    [row] = [row for row in result if all(row[name] == value for name, value in values.items())]
    return row


def command_in(folder):
    """Returns a function that runs the installed command in that folder."""
    environment = {name: value for name, value in os.environ.items() if name != "EVENHAND_WAREHOUSE"}

    def run(*words, status=0, stdin=""):
        program = [Path(sys.executable).with_name("evenhand"), *map(str, words)]
        done = subprocess.run(
            program, cwd=folder, env=environment, input=stdin, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
