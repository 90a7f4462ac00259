"""The account of a gap starts with the stage at which it arises."""

import pytest

from evenhand_warehouse.asking import question_for
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.why.conclusion import COULD_BE_CHANCE, conclude
from evenhand_warehouse.why.controls import controls_of
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.stages import with_stages
from tests.staged import EVEN, HIDDEN, THIN, funnel

ONE_BAD_STAGE = {"f": (400, 300, 96, 48), "m": (400, 300, 240, 120)}
A_LITTLE_AT_EACH = {"f": (400, 300, 225, 169), "m": (400, 324, 262, 212)}


def concluded(warehouse, counts, **options):
    funnel(warehouse, counts)
    run = warehouse._store.run("f")
    table = group_table(outcomes_of(run, question_for(run, {"by": "sex", "reference": "sex=m", **options})))
    gap = Gap.of(table)
    return with_stages(conclude(gap, controls_of(gap)), table)


@pytest.mark.parametrize(
    ("counts", "headline"),
    [
        (HIDDEN, "The figure for the whole hides a gap at the stage “test”."),
        (ONE_BAD_STAGE, "This group loses most at the stage “test”."),
        (A_LITTLE_AT_EACH, "No single stage shows a gap that is more than chance, but together they do."),
        (EVEN, COULD_BE_CHANCE),
    ],
)
def test_the_headline_goes_by_the_stages(warehouse, counts, headline):
    assert concluded(warehouse, counts).headline == headline


def test_a_gap_that_follows_from_an_earlier_loss_does_not_lead(warehouse):
    assert concluded(warehouse, HIDDEN, reference=None).headline.endswith("at the stage “test”.")


def test_the_two_groups_are_followed_stage_by_stage(warehouse):
    sentence = concluded(warehouse, ONE_BAD_STAGE).claims[0].sentence
    assert sentence.endswith("is 1.00 at “screen”, 0.40 at “test”, 1.00 at “offer”.")


def test_a_stage_with_few_people_gets_no_ratio(warehouse):
    assert "offer" not in concluded(warehouse, THIN).claims[0].sentence


def test_the_account_of_one_stage_says_which_it_is(warehouse):
    assert concluded(warehouse, HIDDEN, stage="test").sentences()[0].startswith("At the stage “test”, of 300")
