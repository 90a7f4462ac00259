"""Folktables' tasks on the American Community Survey (Ding, Hardt, Miller and Schmidt, 2021)."""

import io
from contextlib import redirect_stdout
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from evenhand_pipeline import extras, progress
from evenhand_pipeline.datasets.download import data_folder
from evenhand_pipeline.specs import Names, Parameters
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.messages import option

CREDIT = "Folktables (Ding and others, 2021), on the US Census Bureau's American Community Survey"


class Task(NamedTuple):
    name: str  # in Folktables
    description: str


TASKS = {
    "acs-income": Task("ACSIncome", "Who earns over $50,000"),
    "acs-employment": Task("ACSEmployment", "Who is employed"),
    "acs-coverage": Task("ACSPublicCoverage", "Who, on a low income, has public health insurance"),
    "acs-mobility": Task("ACSMobility", "Which young adults have the address that they had a year ago"),
    "acs-travel": Task("ACSTravelTime", "Who takes over 20 minutes to get to work"),
}
AMOUNTS = ("AGEP", "SCHL", "WKHP", "PINCP", "POVPIP", "JWMNP")  # the other columns hold codes
# The words for each column's codes, from 1 up.
WORDS = {
    "SEX": ("male", "female"),
    "RAC1P": (
        "White",
        "Black",
        "American Indian",
        "Alaska Native",
        "American Indian or Alaska Native",
        "Asian",
        "Pacific Islander",
        "Other",
        "Two or more",
    ),
}
RENAMED = {"RELSHIPP": "RELP", "JWTRNS": "JWTR", "STATE": "ST"}  # by the Census Bureau, with new codes


class Survey(Parameters):
    """Which part of the survey to take."""

    states: Names = ("CA",)
    year: int = Field(2018, ge=2014)


def origin(key: str, survey: Survey) -> str:
    """Returns the line of credit."""
    return f"{TASKS[key].description}, in {', '.join(survey.states)} in {survey.year}. From {CREDIT}."


def describe_tasks(command: str) -> list[dict[str, Any]]:
    """Returns each task's row in the list of data sets."""
    downloaded = any(_folder().glob("*/1-Year/*.csv"))
    return [
        {
            "key": key,
            "command": command,
            "downloaded": downloaded,
            "terms": "public domain",
            "description": task.description,
            "credit": CREDIT,
            "caveat": None,
        }
        for key, task in TASKS.items()
    ]


def load(key: str, survey: Survey) -> tuple[Any, dict[str, Any]]:
    """Returns a task's data frame, and the options with which an experiment reads it."""
    place = option("dataset", key)
    extras.require("folktables", place)
    import folktables

    states = [choose(state, folktables.state_list, what="state", place=place) for state in survey.states]
    progress.report("Fetching the American Community Survey")
    try:
        with redirect_stdout(io.StringIO()):
            source = folktables.ACSDataSource(survey.year, "1-Year", "person", str(_folder()))
            people = source.get_data(states, download=True)
        task = copy(getattr(folktables, TASKS[key].name))
        task._postprocess = lambda values: values  # it would write 0 for what is missing
        features, labels, _ = task.df_to_pandas(people.rename(columns=RENAMED))
    except (OSError, KeyError, ValueError, StopIteration) as error:
        raise EvenhandError(
            f"{place}: the survey cannot be downloaded or read ({type(error).__name__}: {error}). Try again,"
            f" or save the Census Bureau's person files by hand in {_folder() / str(survey.year) / '1-Year'}."
        ) from error
    in_words = {name: features[name].map(dict(enumerate(words, 1))) for name, words in WORDS.items()}
    table = features.assign(**in_words, label=labels.iloc[:, 0])
    codes = tuple(name for name in features.columns if name not in AMOUNTS and name not in WORDS)
    return table, {"label": "label", "sensitive": ("RAC1P",), "categorical": codes}


def _folder() -> Path:
    return data_folder() / "folktables"
