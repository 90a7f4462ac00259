"""Generated applications: what was planted in them is there, and nothing else is."""

import pytest

import evenhand
from evenhand_pipeline.kinds.funnel.generator import HARMED, generate_applications
from evenhand_pipeline.kinds.funnel.recipe import LAST_STAGES, OPEN, STAGES, WITHDREW, ApplicationsRecipe


def generated(**options):
    return generate_applications(ApplicationsRecipe(**options))["applications"].to_pandas()


def ratio(passed, frame):
    """The harmed group's rate over everyone else's."""
    rates = passed.groupby(frame.race == HARMED).mean()
    return rates[True] / rates[False]


def ratio_at(stage, frame):
    decided = frame[frame[stage].isin(["yes", "no"])]
    return ratio(decided[stage] == "yes", decided)


@pytest.fixture(scope="module")
def many():
    return generated(rows=150_000, requisitions=3000)


def test_the_assessment_has_the_disparity(many):
    assert ratio_at("assessment", many) == pytest.approx(0.65, abs=0.02)


def test_the_whole_is_even(many):
    decided = many[~many[list(STAGES)].isin([WITHDREW, OPEN]).any(axis=1)]
    assert ratio(decided.offer == "yes", decided) == pytest.approx(1, abs=0.06)


def test_with_no_disparity_every_stage_is_even():
    frame = generated(rows=100_000, disparity=0)
    assert [ratio_at(stage, frame) for stage in STAGES] == pytest.approx([1] * len(STAGES), abs=0.05)


def test_every_requisition_has_an_application(many):
    assert many.requisition.nunique() == 3000


def test_some_people_apply_again(many):
    assert many.applicant_id.nunique() < 0.8 * len(many)


def test_a_person_has_one_sex_and_one_race(many):
    assert len(many[["applicant_id", "sex", "race"]].drop_duplicates()) == many.applicant_id.nunique()


def test_a_stage_is_filled_in_just_for_those_who_passed_the_one_before(many):
    came = many[list(STAGES[1:])].notna().to_numpy()
    assert (came == (many[list(STAGES[:-1])] == "yes").to_numpy()).all()


def test_the_two_layouts_agree_on_how_far_each_application_got():
    passed = (generated(rows=500)[list(STAGES)] == "yes").sum(axis=1)
    assert list(generated(rows=500, layout="reached").last_stage) == [LAST_STAGES[count] for count in passed]


def test_more_requisitions_than_applications_are_refused(tmp_path):
    with pytest.raises(evenhand.EvenhandError, match="cannot be to 30 requisitions"):
        evenhand.generate_applications(tmp_path, rows=20, requisitions=30)
