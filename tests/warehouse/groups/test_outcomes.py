"""The smallest kind of audit, which leaves all that it can to the defaults."""

import numpy as np
import pandas as pd
import pytest

from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups import findings
from evenhand_warehouse.groups.comparison import compare
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import asked_cells, group_table
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.question import Question

random = np.random.default_rng(0)
PATIENTS = pd.DataFrame({"ward": ["east", "west"] * 100, "old": random.random(200) + [0, 1] * 100})
PATIENTS["new"] = PATIENTS.old / 2
WAIT = Measure("wait", "Wait", "The mean wait.", Form.MEAN, "days", harm="high")
LATE = Measure("late", "Late", "The share who wait over a day.", Form.RATE, "is_late", harm="high")


class Waits(Outcomes):
    noun = "patient"
    nouns = "patients"
    measures = (WAIT, LATE)

    @property
    def everyone(self):
        waits = f"SELECT score AS days, score > 1 AS is_late FROM {self.run.scan(self.model.file)}"
        return f"FROM {self.run.scan('subjects')} POSITIONAL JOIN ({waits})"

    @property
    def title(self):
        return f"waits under {self.model.label}"


@pytest.fixture(scope="module")
def waits(shared_warehouse):
    shared_warehouse.rank("waits", scores=PATIENTS, score=["old", "new"])
    run = shared_warehouse._store.run("waits")

    def outcomes(model="old", kind=Waits, **question):
        return kind(run, Question(by=("ward",), model=model, **question))

    return outcomes


def test_the_summary_has_everyones_value(waits):
    assert group_table(waits()).summary()["wait"] == pytest.approx(PATIENTS.old.mean())


def test_the_summary_has_the_gap_in_the_measure_tested(waits):
    late = (PATIENTS.old > 1).groupby(PATIENTS.ward).mean()
    assert group_table(waits(measure="late")).summary()["gap"] == pytest.approx(late.west - late.east)


def test_findings_are_about_the_first_measure_in_the_kinds_nouns(waits):
    [finding] = findings.find(group_table(waits()))
    assert finding.sentence.startswith("The wait is 1.54 for 100 patients with ward “west”")


def test_models_are_compared_on_the_first_measure_and_its_gap(waits):
    rows = compare({model: waits(model) for model in ("old", "new")}).rows()
    assert [row["model"] for row in rows if row["frontier"]] == ["new"]


def test_a_rule_can_be_put_on_the_summary(waits):
    assert not Requirement.parse("overall.wait<=@previous", waits()).of_groups


def test_an_individuals_columns_are_those_that_the_kind_adds(waits):
    assert waits().individual == ("days", "is_late")


def test_naming_the_few_valued_columns_changes_no_total(waits):
    class Faster(Waits):
        discrete = ("is_late",)

    plain, faster = asked_cells(waits()), asked_cells(waits(kind=Faster))
    for measure in Waits.measures:
        assert np.array(faster[measure].parts) == pytest.approx(np.array(plain[measure].parts))
