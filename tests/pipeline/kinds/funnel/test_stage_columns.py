"""A file with a column for each stage."""

import random

import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.funnel.stored import endings, notes, rates

TWO = {"stages": "screen,offer"}
THREE = {"stages": "screen,test,offer"}
PLAIN = ["yes,yes", "yes,no", "no,"]
LONGER = ["yes,yes,yes", "yes,yes,no", "yes,no,", "no,,"]


@pytest.mark.parametrize(
    ("yes", "no", "blank"),
    [
        ("Y", "N", ""),
        ("1.0", "0", "N/A"),
        ("TRUE", "false", "-"),
        ("Passed", "FAILED", "Not reached"),
        ("Advanced", "Not selected", ""),
        ("✓", "✗", ""),
        ("2024-03-01", "Rejected - skills", ""),
    ],
)
def test_the_usual_spellings_are_read(funnel, yes, no, blank):
    audit = funnel("screen,offer", [f"{yes},{yes}", f"{yes},{no}", f"{no},{blank}"], **TWO)
    assert rates(audit) == {"screen": (2, 3), "offer": (1, 2)}


@pytest.mark.parametrize("fill", ["", "no"])
@pytest.mark.parametrize("seed", range(3))
def test_the_counts_are_those_of_the_simulation_that_wrote_the_file(funnel, seed, fill):
    chance = random.Random(seed)
    names = ["s1", "s2", "s3", "s4"]
    counts = {name: [0, 0] for name in names}
    rows = []
    for _ in range(300):
        cells = []
        for name in names:
            if name == "s2" and chance.random() < 0.2:
                cells.append("")
                continue
            # One who is still open after a skip looks the same in the file, and is in neither stage.
            cell = chance.choices(["yes", "no", "Withdrew", ""], [12, 5, 1, 1])[0]
            cells.append(cell)
            counts[name][0] += cell == "yes"
            counts[name][1] += cell in ("yes", "no")
            if cell != "yes":
                break
        cells += [fill if cells[-1] == "no" else ""] * (len(names) - len(cells))
        rows.append(",".join(cells))
    audit = funnel(",".join(names), rows, stages=names, exclude="withdrew")
    assert rates(audit) == {name: tuple(pair) for name, pair in counts.items()}


def test_a_blank_after_a_yes_is_open(funnel):
    assert endings(funnel("screen,offer", [*PLAIN, "yes,"], **TWO))[-1] == ("still open", "offer")


def test_an_open_application_is_noted_with_its_line(funnel):
    audit = funnel("screen,offer", [*PLAIN, "yes,"], **TWO)
    assert "line 5: 1 application had no decision yet, and was left out" in notes(audit)


def test_a_note_with_lines_is_private(funnel):
    stored = funnel("screen,offer", [*PLAIN, "yes,"], **TWO)._run.manifest.provenance.notes
    assert [note.private for note in stored if "line 5" in note.text] == [True]


def test_a_no_for_all_but_the_hires_does_not_reject_the_open(funnel):
    audit = funnel("screen,test,offer", [*LONGER, "yes,,no"], **THREE)
    assert endings(audit)[-1] == ("still open", "test")


@pytest.mark.parametrize("cell", ["", "Waived"])
def test_a_skipped_stage_does_not_count_the_application(funnel, cell):
    audit = funnel("screen,test,offer", [*LONGER, f"yes,{cell},yes", f"yes,{cell},no"], **THREE)
    assert rates(audit) == {"screen": (5, 6), "test": (2, 3), "offer": (2, 4)}


def test_a_file_that_marks_only_yeses_is_refused(funnel):
    with pytest.raises(EvenhandError, match=r"(?s)would be 100%.*blank_is_no="):
        funnel("screen,offer", ["x,x", "x,", ","], positive="x", **TWO)


@pytest.mark.parametrize("date", ["2024-03-01 09:30", "3/14/2024", "14.03.24", "14 March 2024", "14-Mar-24"])
def test_dates_are_passes_once_a_blank_is_a_no(funnel, date):
    audit = funnel("screen,offer", [f"{date},{date}", f"{date},", ","], blank_is_no=True, **TWO)
    assert rates(audit) == {"screen": (2, 3), "offer": (1, 2)}


def test_a_frames_dates_are_passes(warehouse):
    day = pd.Timestamp("2024-03-01")
    data = pd.DataFrame({"sex": list("fmf"), "screen": [day, day, None], "offer": [day, None, None]})
    assert endings(warehouse.funnel("a", data=data, blank_is_no=True, **TWO)) == [True, False, False]


def test_a_stand_in_for_no_date_is_no_pass(funnel):
    with pytest.raises(EvenhandError, match="1900-01-01"):
        funnel("screen,offer", ["2024-03-01,2024-03-02", "2024-03-01,1900-01-01"], **TWO)


def test_a_blank_stays_open_in_a_column_that_has_noes(funnel):
    audit = funnel("screen,offer", ["yes,yes", "yes,no", ",", "yes,"], blank_is_no=True, **TWO)
    assert endings(audit) == [True, False, False, ("still open", "offer")]


def test_a_status_says_what_a_blank_is(funnel):
    rows = ["1/2/24,1/3/24,Hired", "1/2/24,,Rejected", "1/2/24,,Active", ",,Withdrew"]
    audit = funnel("screen,offer,status", rows, status="status", exclude=["Active", "Withdrew"], **TWO)
    assert endings(audit) == [True, False, ("Active", "offer"), ("Withdrew", "screen")]


def test_a_declined_offer_can_count_as_passing(funnel):
    rows = ["yes,yes,Hired", "yes,no,Offer declined", "no,,Rejected"]
    audit = funnel("screen,offer,status", rows, status="status", positive="Offer declined", **TWO)
    assert endings(audit) == [True, True, False]


def test_a_trackers_own_words_can_be_named(funnel):
    audit = funnel("screen,offer", ["Go,Go", "Go,Stop", "Stop,"], positive="go", negative="stop", **TWO)
    assert endings(audit) == [True, False, False]


@pytest.mark.parametrize("cell", ["Pending", "Withdrew", "Declined", "unknown"])
def test_what_sounds_undecided_is_never_among_the_other_rejections(funnel, cell):
    with pytest.raises(EvenhandError, match=f'(?s)line 5: "{cell}" in offer.*exclude="{cell}"'):
        funnel("screen,offer", [*PLAIN, f"yes,{cell}"], negative="(other)", **TWO)


def test_one_is_no_yes_among_other_numbers(funnel):
    with pytest.raises(EvenhandError, match='"1" in screen'):
        funnel("screen,offer", ["2,2", "2,1", "1,"], positive="2", **TWO)


def test_a_hire_who_failed_earlier_is_refused_with_lines(funnel):
    with pytest.raises(EvenhandError, match=r'offer is "yes", though .* screen is "no".*lines 5, 6'):
        funnel("screen,offer", [*PLAIN, "no,yes", "no,yes"], **TWO)


def test_a_contradictory_row_can_leave_every_stage(funnel):
    audit = funnel("screen,offer", [*PLAIN, "no,yes"], exclude="(contradictory)", **TWO)
    assert endings(audit)[-1] == ("contradictory record", None)


def test_a_hire_by_status_who_failed_is_refused(funnel):
    with pytest.raises(EvenhandError, match='line 3: status is "Hired", though screen is "no"'):
        funnel("screen,offer,status", ["yes,no,Rejected", "no,,Hired"], status="status", **TWO)


@pytest.mark.parametrize("rows", [PLAIN, ["yes,yes", "yes,no", "no,no"], ["yes,yes", "yes,", ","]])
def test_stages_in_the_wrong_order_are_refused(funnel, rows):
    with pytest.raises(EvenhandError, match=r"(?s)wrong order.*screen before offer"):
        funnel("screen,offer", rows, stages="offer,screen", blank_is_no=True)


def test_a_stage_that_nobody_came_to_is_refused(funnel):
    with pytest.raises(EvenhandError, match="nobody came to the stage offer"):
        funnel("screen,offer", ["no,", "no,no"], **TWO)


def test_a_hire_without_a_date_does_not_turn_every_blank_into_a_skip(funnel):
    rows = ["2024-03-01,yes", "2024-03-01,no", ",no", ",no", ",yes"]
    assert rates(funnel("screen,offer", rows, blank_is_no=True, **TWO))["screen"] == (2, 4)


def test_an_empty_column_is_refused(funnel):
    with pytest.raises(EvenhandError, match='"test" is empty'):
        funnel("screen,test,offer", ["yes,,yes", "yes,,no", "no,,"], **THREE)
