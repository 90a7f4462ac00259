"""Which attributes of a wide table findings try unasked."""

import numpy as np
import pytest

from evenhand_warehouse.asking import question_for
from evenhand_warehouse.groups import findings
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.store.folder import Store


def table_of(warehouse, width):
    """The last columns are `gender`, which has a gap, and `union`, which is marked as sensitive."""
    random = np.random.default_rng(0)
    people = {f"c{number}": random.choice(["x", "y"], 400) for number in range(width - 2)}
    people["gender"] = random.choice(["f", "m"], 400)
    people["union"] = random.choice(["in", "out"], 400)
    people["hired"] = random.random(400) < np.where(people["gender"] == "f", 0.2, 0.7)
    warehouse.classify(f"width-{width}", data=people, prediction="hired", sensitive="union")
    run = Store(warehouse.folder).run(f"width-{width}")
    return group_table(outcomes_of(run, question_for(run, {"by": "c20"})))


def sentences(table):
    singles = findings.attribute_cells(table.outcomes, findings.to_try_alone(table))
    return [finding.sentence for finding in findings.find(table, singles)]


@pytest.fixture(scope="module")
def wide(shared_warehouse):
    return table_of(shared_warehouse, 50)


def test_the_sensitive_the_first_and_the_asked_attributes_are_tried(wide):
    assert findings.to_try_alone(wide) == {"union", "gender", "c20", *(f"c{number}" for number in range(10))}


def test_a_gap_in_a_late_column_with_a_sensitive_name_leads(wide):
    assert "gender “f”" in sentences(wide)[0]


def test_a_finding_says_how_many_were_not_tried(wide):
    assert any("Nothing is known here of the other 37" in sentence for sentence in sentences(wide))


def test_what_is_said_of_the_asked_groups_is_what_the_command_line_says(wide):
    assert {finding.sentence for finding in findings.find(wide)} <= set(sentences(wide))


def test_nothing_is_left_untried_in_a_table_of_thirty(shared_warehouse):
    assert not any("were tried" in sentence for sentence in sentences(table_of(shared_warehouse, 30)))
