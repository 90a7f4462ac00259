"""The ways in which a plan's options may be written."""

from evenhand_pipeline.kinds.classification.experiments.plan import read_plan
from evenhand_pipeline.kinds.classification.experiments.request import ExperimentRequest


def data_set(**given):
    [options] = read_plan(ExperimentRequest.of(given)).datasets
    return options


def test_none_in_a_data_set_cancels_the_option_beside_it():
    assert data_set(datasets=[{"data": "a.csv", "positive": None}], positive=0).positive is None


def test_columns_may_be_written_one_to_a_line():
    assert data_set(data="a.csv", drop="\nname\nzip code\n").drop == ("name", "zip code")
