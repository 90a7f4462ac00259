"""Compare's panels as data: the form that one line leads to, the rules offered, and many groups."""

import numpy as np
import pytest

from evenhand._jobs.forms import all_forms
from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import as_trees
from evenhand_dashboard.pages.gains import GAINS
from evenhand_dashboard.pages.model_rules import suggested_rule
from evenhand_dashboard.state import View
from evenhand_warehouse.gate.remedy import parse_rule
from evenhand_warehouse.kind import kind_of

AUDITS = ["gaps", "scored", "shop"]


@pytest.mark.parametrize("name", AUDITS)
def test_an_audits_form_builds_its_kind(examples, name):
    run = examples.analyse(f"audit={name}").run
    assert all_forms()[kind_of(run).builder(run.manifest)].kind == run.manifest.kind


@pytest.mark.parametrize("name", AUDITS)
def test_the_rule_that_each_measure_starts_with_can_be_used(examples, name):
    compared = examples.analyse(f"audit={name}&min_size=1").comparison
    rules = [parse_rule(compared, suggested_rule(compared, measure)) for measure in compared.measures]
    assert [rule.measure for rule in rules] == compared.measures


def test_among_many_groups_the_one_that_loses_is_drawn(examples):
    team = np.repeat([f"t{number}" for number in range(100)], 40)
    old = np.tile([True, False], 2000)
    data = {"team": team, "old": old, "new": old & (team != "t50")}
    examples.warehouse.classify("many_teams", data=data, prediction=["new", "old"], sensitive="team")
    analysis = Analysis(examples.store, View.from_query("audit=many_teams&chosen=new"))
    _, chart = GAINS.draw(analysis).body
    assert "'t50'" in str(as_trees(chart))
