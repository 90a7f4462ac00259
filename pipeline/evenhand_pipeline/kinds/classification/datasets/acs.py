"""Folktables' tasks on the American Community Survey (Ding, Hardt, Miller and Schmidt, 2021)."""

import io
from contextlib import redirect_stdout
from copy import copy
from typing import Any

from pydantic import Field

from evenhand_pipeline import extras, progress
from evenhand_pipeline.datasets.download import data_folder
from evenhand_pipeline.specs import Names, Parameters
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.messages import option

CREDIT = "Folktables (Ding and others, 2021), on the US Census Bureau's American Community Survey"
TASKS = {
    "acs-income": ("ACSIncome", "Who earns over $50,000"),
    "acs-employment": ("ACSEmployment", "Who is employed"),
    "acs-coverage": ("ACSPublicCoverage", "Who, on a low income, has public health insurance"),
    "acs-mobility": ("ACSMobility", "Which young adults have the address that they had a year ago"),
    "acs-travel": ("ACSTravelTime", "Who takes over 20 minutes to get to work"),
}
AMOUNTS = ("AGEP", "SCHL", "WKHP", "PINCP", "POVPIP", "JWMNP")  # the other columns hold codes
NAMES = {
    "SEX": ("male", "female"),
    "RAC1P": (
        *("White", "Black", "American Indian", "Alaska Native", "American Indian or Alaska Native"),
        *("Asian", "Pacific Islander", "Other", "Two or more"),
    ),
}
RENAMED = {"RELSHIPP": "RELP", "JWTRNS": "JWTR", "STATE": "ST"}  # by the Census Bureau, with new codes


class Survey(Parameters):
    states: Names = ("CA",)
    year: int = Field(2018, ge=2014)


def origin(key: str, survey: Survey) -> str:
    return f"{TASKS[key][1]}, in {', '.join(survey.states)} in {survey.year}. From {CREDIT}."


def downloaded() -> bool:
    return any((data_folder() / "folktables").glob("*/1-Year/*.csv"))


def load(key: str, survey: Survey) -> tuple[Any, dict[str, Any]]:
    """The task's table, and how an experiment reads it."""
    extras.require("folktables", option("dataset", key))
    import folktables

    states = [
        choose(state, folktables.state_list, what="state", place=option("dataset", key))
        for state in survey.states
    ]
    folder = data_folder() / "folktables"
    progress.report("Fetching the American Community Survey")
    try:
        with redirect_stdout(io.StringIO()):
            people = folktables.ACSDataSource(survey.year, "1-Year", "person", str(folder)).get_data(
                states, download=True
            )
        task = copy(getattr(folktables, TASKS[key][0]))
        task._postprocess = lambda values: values  # it would write 0 for what is missing
        features, labels, _ = task.df_to_pandas(people.rename(columns=RENAMED))
    except (OSError, KeyError, ValueError, StopIteration) as error:
        raise EvenhandError(
            f"{option('dataset', key)}: the survey cannot be downloaded or read ({type(error).__name__}: {error})."
            " Try again, or save the Census Bureau's person files by hand in"
            f" {folder / str(survey.year) / '1-Year'}."
        ) from error
    named = {name: features[name].map(dict(enumerate(words, 1))) for name, words in NAMES.items()}
    codes = tuple(name for name in features.columns if name not in (*AMOUNTS, *NAMES))
    table = features.assign(**named, label=labels.iloc[:, 0])
    return table, {"label": "label", "sensitive": ("RAC1P",), "categorical": codes}
