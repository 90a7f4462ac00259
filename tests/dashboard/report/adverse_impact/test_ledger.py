"""The account of the file's rows, and what it must not give away."""

import numpy as np
import pandas as pd
import pytest

from tests.dashboard.report.applications import STAGES, composed, said, section, two_stages

LEDGER = "From the file to the people analysed"


@pytest.fixture(scope="module", params=[0, 1])
def messy(request, shared):
    """A file with withdrawals, blanks, a small group and people who recur, and the ledger of one site."""
    random = np.random.default_rng(request.param)
    person = random.integers(0, 300, 500)
    race = random.choice(["a", "b", "c", "Unknown", None], 300, p=[0.45, 0.35, 0.05, 0.1, 0.05])[person]
    exam = random.choice(["yes", "no", "Withdrew"], 500, p=[0.6, 0.3, 0.1])
    promotion = np.where(exam == "yes", random.choice(["yes", "no", "Withdrew"], 500), None)
    site = random.choice(["x", "y"], 500, p=[0.8, 0.2])
    data = pd.DataFrame({"who": person, "race": race, "site": site, "exam": exam, "promotion": promotion})
    audit = shared.funnel("messy", data=data, stages=STAGES, exclude="Withdrew", person="who")
    has_a_decision = (data.exam != "Withdrew") & (data.promotion != "Withdrew")
    return data[has_a_decision & (data.site == "x")], section(
        composed(audit, where="site=x", suppress=0), LEDGER
    )


@pytest.mark.parametrize("column", ["“exam”", "“promotion”", "All stages"])
def test_each_column_runs_from_the_file_to_those_analysed(messy, column):
    _, (ledger, _) = messy
    in_the_file, *left_out, analysed = [record[column] for record in ledger.records]
    assert in_the_file == 500 == sum(left_out) + analysed


def test_those_analysed_are_the_decided_in_scope(messy):
    analysed, (ledger, _) = messy
    assert ledger.records[-1]["All stages"] == len(analysed)


def test_people_are_told_from_rows(messy):
    analysed, (ledger, _) = messy
    assert f"of {analysed.who.nunique()} people" in ledger.paragraphs[0]


def test_those_without_an_answer_or_too_few_are_counted(messy):
    analysed, (_, tables) = messy
    whole = tables.records[-1]
    counts = analysed.race.fillna("Unknown").value_counts()
    expected = counts["Unknown"], counts["c"], counts["a"] + counts["b"]
    assert (whole["no_answer"], whole["too_few"], whole["compared"]) == expected


@pytest.mark.parametrize(
    ("one_way", "another"),
    [((4, 3, 2), (4, 2, 1)), ((30, 3, 2), (30, 3, 1))],
    ids=["few from the start", "few at the end"],
)
def test_what_the_hidden_got_changes_nothing_that_is_printed(shared, one_way, another):
    def document(applicants, passed, promoted):
        counts = [
            (sex, race, site, 60, 40, 20 + 5 * (sex == "m")) for sex in "fm" for race in "ab" for site in "xy"
        ]
        data = two_stages(["sex", "race", "site"], [*counts, ("f", "c", "x", applicants, passed, promoted)])
        report = composed(shared.funnel("private", data=data, stages=STAGES), each="site")
        parts = [part for part in report.sections if not part.commands]
        return said(parts), [part.records for part in parts]

    assert document(*one_way) == document(*another)


@pytest.mark.parametrize("person", [None, "who"])
def test_the_ledger_does_not_tell_how_a_few_outside_the_scope_fared(shared, person):
    def accounts(passed):
        data = two_stages(["race"], [("a", 60, 40, 20), ("b", 60, 40, 25), ("c", 3, passed, 0)])
        audit = shared.funnel("scoped", data=data.assign(who=data.index), stages=STAGES, person=person)
        return [part.records for part in section(composed(audit, by="race", where="race!=c"), LEDGER)]

    assert accounts(passed=0) == accounts(passed=2)


def test_a_group_that_is_few_only_at_the_end_keeps_its_first_stage(shared):
    data = two_stages(["race"], [("Black", 200, 3, 1), ("White", 200, 100, 40), ("Asian", 200, 90, 30)])
    report = composed(shared.funnel("late", data=data, stages=STAGES))
    assert "Black applicants passed at a rate of 1.5%" in section(report, "Summary")[0].bullets[0]
