"""Each close call is checked by changing the outcomes, and asking the product again."""

from fractions import Fraction

import pytest

from tests.support import people_from, row_of

SIZES = (22, 30)
MOVES = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]
LOWER = range(9)
HIGHER = range(10, 15)


@pytest.fixture(scope="module")
def results(shared_warehouse):
    """The group table of each pair of counts, all from one audit."""
    counts = [(f"a{yeses}", SIZES[0], yeses) for yeses in LOWER]
    counts += [(f"b{yeses}", SIZES[1], yeses) for yeses in HIGHER]
    audit = shared_warehouse.classify("close", data=people_from(["team"], counts), prediction="hired")
    return {
        (own, other): audit.groups("team", where=f"team=a{own}+b{other}", reference=f"team=b{other}")
        for own in LOWER
        for other in HIGHER
    }


def is_under_four_fifths(own, other):
    return Fraction(own, SIZES[0]) / Fraction(other, SIZES[1]) < Fraction(4, 5)


def with_all_their_neighbours():
    return [(own, other) for own in LOWER[:-1] for other in HIGHER[1:-1]]


def turned(verdict):
    return {
        (own, other)
        for own, other in with_all_their_neighbours()
        for more, other_more in MOVES
        if own + more >= 0 and verdict(own + more, other + other_more) != verdict(own, other)
    }


def called(results, verdict):
    return {
        counts
        for counts in with_all_their_neighbours()
        if any(call["verdict"] == verdict for call in results[counts].close_calls)
    }


def test_the_close_calls_on_four_fifths_are_those_that_one_person_turns(results):
    assert called(results, "four_fifths") == turned(is_under_four_fifths) != set()


def test_the_close_calls_on_chance_are_those_that_one_person_turns(results):
    def is_significant(own, other):
        return row_of(results[own, other], team=f"a{own}")["significant"]

    assert called(results, "significant") == turned(is_significant) != set()


def test_a_gap_that_one_selection_reverses_says_so(decisions):
    [call] = decisions("sex", [("men", 80, 4), ("women", 20, 0)]).groups("sex").close_calls
    assert call["sentence"] == (
        "One person could turn the verdict on four fifths for women: with one more favourable outcome for"
        " women, its impact ratio would rise from 0.00 to 1.00. Had one favourable outcome gone to women"
        " instead of men, the gap would run the other way."
    )


def test_a_move_is_no_close_call_if_another_group_then_has_the_best_rate(decisions):
    counts = [("best", 20, 10), ("next", 1000, 499), ("low", 1000, 390)]
    calls = decisions("team", counts).groups("team").close_calls
    assert [
        call for call in calls if (call["group"]["team"], call["verdict"]) == ("low", "four_fifths")
    ] == []
