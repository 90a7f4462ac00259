"""A yes and a no, in the words of the audit's own columns."""

from types import SimpleNamespace

import pytest

from evenhand_warehouse.kinds.classification.facts import ModelFacts, RunFacts
from evenhand_warehouse.kinds.classification.words import outcome_words
from evenhand_warehouse.messages import worded


def words_for(column, *, positive=None, adverse=False, labelled=0, **model_facts):
    facts = RunFacts(task="classification", adverse=adverse, labelled=labelled, weighted=False)
    provenance = SimpleNamespace(options={"positive": positive})
    manifest = SimpleNamespace(facts=facts.stored(), provenance=provenance)
    model = SimpleNamespace(label=column, facts=ModelFacts(**model_facts).stored())
    return outcome_words(manifest, model, None)


@pytest.mark.parametrize(
    ("column", "options", "yes"),
    [
        ("Was_Hired", {}, "were hired"),
        ("status", {"positive": "Approved"}, "were approved"),
        ("status", {"positive": "A"}, "had the decision “A”"),
        ("status", {"positive": "Approved", "labelled": 5}, "had the favourable decision"),
        ("prediction", {}, "were selected"),
        ("prediction", {"adverse": True}, "were flagged"),
        ("stage2", {}, "had a yes for “stage2”"),
        ("risk", {"threshold": 5.0, "strictly_above": False}, "scored 5 or more"),
        ("risk", {"threshold": 5.0, "strictly_above": True}, "scored above the median"),
    ],
)
def test_a_yes_is_said_in_the_users_words(column, options, yes):
    assert words_for(column, **options).yes == yes


@pytest.mark.parametrize(
    ("column", "adverse", "remedy"),
    [("rejected", False, "with adverse="), ("hired", True, "without adverse=")],
)
def test_a_name_that_goes_against_how_it_is_counted_is_doubted(column, adverse, remedy):
    assert remedy in worded(words_for(column, adverse=adverse).doubt)


@pytest.mark.parametrize(("column", "adverse"), [("rejected", True), ("hired", False)])
def test_a_name_that_agrees_with_how_it_is_counted_is_not_doubted(column, adverse):
    assert words_for(column, adverse=adverse).doubt == ""
