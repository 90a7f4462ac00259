"""What a report says beside its tables."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from evenhand_dashboard.report.content import compose
from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.messages import Message, option
from evenhand_warehouse.wording import personal
from tests.dashboard.report.reading import sheets, words

NOTES = [
    Message("Nobody in team x was hired.", private=True),
    Message("The outcome is the same for everyone."),  # worded as private notes once were
    Message("The id is the first column.", advice=f"Choose another with {option('id')}."),
    Message(f"Two ids repeat: {personal('ann, bob')}."),
]


@pytest.fixture
def notes(hiring, monkeypatch):
    run = hiring([("f", "a", 30, 10), ("m", "a", 30, 20)])._run
    provenance = replace(run.manifest.provenance, notes=NOTES)
    monkeypatch.setattr(run, "manifest", replace(run.manifest, provenance=provenance))

    def in_a_report(suppress):
        options = ReportOptions(output="r.html", suppress=suppress)
        return compose(run, question_for(run, {"by": "sex"}), options).sections[-1].notes

    return in_a_report


def test_a_report_has_no_private_note_advice_or_example(notes):
    assert notes(suppress=5) == [
        "The outcome is the same for everyone.",
        "The id is the first column.",
        "Two ids repeat: (examples left out).",
    ]


def test_a_report_that_hides_nobody_has_the_private_notes(notes):
    assert "Nobody in team x was hired." in notes(suppress=0)


@pytest.fixture(scope="module")
def people():
    """Women are mostly clerks, who are seldom hired. Race b is hired less in every job."""
    random = np.random.default_rng(2)
    size = 3000
    table = pd.DataFrame({"sex": random.choice(["f", "m"], size), "race": random.choice(["a", "b"], size)})
    table["band"] = random.choice(list("pqrstuvwxyz"), size)
    is_clerk = random.random(size) < np.where(table.sex == "f", 0.8, 0.2)
    table["job"] = np.where(is_clerk, "clerk", "driver")
    table["hired"] = random.random(size) < np.where(is_clerk, 0.2, 0.5) * np.where(table.race == "b", 0.7, 1)
    return table


@pytest.fixture(scope="module")
def audit(shared, people):
    return shared.classify("jobs", data=people, prediction="hired")


@pytest.fixture(scope="module")
def within_jobs(audit):
    return words(audit, "sex,race,band", within="job")


def test_like_with_like_finds_the_gap_that_stays_in_each_job(within_jobs):
    gap = "the same job, the selection rate of those with race “b” is [0-9.]+ points lower"
    assert re.search(gap, within_jobs)


def test_like_with_like_answers_for_the_gap_that_jobs_explain(within_jobs):
    assert "By sex: Among those with the same job, no group" in within_jobs


def test_each_attribute_alone_has_its_verdict_on_four_fifths(within_jobs):
    assert "guideline, even allowing for chance: sex f (" in within_jobs


def test_each_attribute_alone_has_its_own_rates(audit, people):
    rates = sheets(audit, "sex,race")["By race"].selection_rate
    assert rates.tolist() == pytest.approx(people.groupby("race").hired.mean().tolist())
