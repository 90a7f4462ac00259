"""Who gains, where one person has many rows."""

from evenhand_warehouse.asking import question_for
from evenhand_warehouse.gate.gains import gains
from evenhand_warehouse.kind import each_model
from tests.searches import searches


def test_a_sentence_counts_a_groups_people_and_not_its_rows(warehouse):
    log = searches({"a": 30, "b": 30})
    log["new"] = log.s + 3 * (log.team == "a")
    run = warehouse.queries("log", results=log, score=["s", "new"])._run
    gain, _ = gains(*each_model(run, question_for(run, {"by": "team", "top": 3})).values()).sentences()
    assert "the 30 candidates with team “a”" in gain
