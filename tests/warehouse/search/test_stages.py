"""The search of the whole and of every stage."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand_warehouse.search.chance import MAX_LOOKS_SHUFFLED, SHUFFLES, Chance
from evenhand_warehouse.search.dependent.chance import BoundedChance
from evenhand_warehouse.search.progress import Progress, StoppedError, watched
from tests.staged import EVEN, HIDDEN, STAGES, THIN, applications, funnel

LEVEL = {"f": HIDDEN["m"], "m": HIDDEN["m"]}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("stages"))


@pytest.fixture(scope="module")
def audit(shared):
    """Only women in the north lose at the test, and they make it up at the offer."""
    data = pd.concat([applications(HIDDEN, site="north"), applications(LEVEL, site="south")])
    return shared.funnel("hidden", data=data, stages=STAGES)


@pytest.fixture(scope="module")
def found(audit):
    return audit.scan()


def test_a_group_that_loses_at_one_stage_alone_comes_first(found):
    assert (found[0]["sex"], found[0]["site"], found[0]["stage"]) == ("f", "north", "test")


def test_the_whole_shows_nothing_of_it(found):
    [whole] = [summary for summary in found.summary["stages"] if summary["stage"] is None]
    assert whole["strongest"] is None


def test_the_finding_names_its_stage(found):
    assert found.findings[0].startswith("At the stage “test”, of the 8 groups searched")


@pytest.mark.parametrize(("men_offered", "is_said"), [(120, True), (24, False)])
def test_a_later_finding_says_if_a_wider_gap_had_thinned_out_its_sides(warehouse, men_offered, is_said):
    findings = funnel(warehouse, HIDDEN | {"m": (400, 300, 240, men_offered)}).scan().findings
    [later] = [sentence for sentence in findings if sentence.startswith("At the stage “offer”, of")]
    assert ("had got past “test”" in later) == is_said


def test_one_stage_is_searched_at_the_same_level(audit, found):
    assert audit.scan(stage="test")[0] == found[0]


def test_a_p_is_that_of_the_stages_rows_alone_times_the_searches(shared):
    counts = {"f": (200, 100, 50, 25), "m": (200, 125, 62, 31)}
    alone = shared.classify("alone", data=applications(counts)[["sex", "screen"]], prediction="screen")
    staged = funnel(shared, counts, name="staged").scan(stage="screen")
    assert staged[0]["p_adjusted"] == pytest.approx(4 * alone.scan()[0]["p_adjusted"])


def test_the_test_against_the_others_alike_allows_for_the_searches_too(shared, audit):
    rows = pd.concat([applications(HIDDEN, site="north"), applications(LEVEL, site="south")])
    alone = shared.classify("test", data=rows[["sex", "site", "test"]].dropna(), prediction="test")
    p_alone = alone.scan(sensitive="sex")[0]["p_alike"]
    assert audit.scan(sensitive="sex")[0]["p_alike"] / p_alone == pytest.approx(4)


@pytest.mark.parametrize("looks", [2, 5, 6, MAX_LOOKS_SHUFFLED])
@pytest.mark.parametrize("test", [Chance, BoundedChance, partial(BoundedChance, shuffles_alone=True)])
def test_the_evidence_that_is_needed_is_where_flags_begin(test, looks):
    extremes = np.random.default_rng(0).normal(2.5, 0.4, SHUFFLES)
    chance = test(1000, -extremes, extremes, looks=looks)
    just_under, just_over = chance.p_adjusted(chance.needed(1) + np.array([-1e-6, 1e-6]), 1)
    assert just_over < 0.05 <= just_under


def test_a_short_list_has_a_row_for_each_stage_with_a_finding(audit):
    assert [row["stage"] for row in audit.scan(limit=2)] == ["test", "offer"]


def test_echoes_name_their_stage_too(found):
    first = json.loads(found.to_json())["groups"][0]
    assert {echo["stage"] for echo in first["echoes"]} == {"test"}


def test_a_stage_too_thin_to_search_is_named(shared):
    findings = funnel(shared, THIN, name="thin").scan().findings
    assert findings[-1] == "At the stage “offer”, no group has 20 applicants, so nothing was searched."


def test_finding_nothing_says_what_each_stage_could_hide(shared):
    findings = funnel(shared, EVEN, name="even").scan().findings
    assert sum("would have been flagged only at" in sentence for sentence in findings) == 4


def test_progress_runs_once_through_all_the_searches(audit):
    shares = []
    progress = Progress(lambda: shares.append(progress.position.share))
    with watched(progress):
        audit.scan()
    assert shares == sorted(shares)
    assert 0.75 < shares[-1] <= 1


def test_a_search_can_be_ended_at_a_later_stage(audit):
    progress = Progress(lambda: progress.position.part.number == 2)
    with watched(progress), pytest.raises(StoppedError):
        audit.scan()


def test_the_plot_has_a_line_at_each_rows_own_stage(found):
    figure = found.plot()
    assert figure.layout.shapes[0].x0 == pytest.approx((90 + 3 * 240) / 1200)
