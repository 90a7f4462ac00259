import pytest

from evenhand_warehouse.no_answer import is_refusal, says_nothing

REFUSALS = [
    "Decline to self-identify",
    "Decline To Self Identify",
    "DECLINE_TO_SELF_IDENTIFY",
    "I decline to self-identify",
    "Prefer not to say",
    "PREFER_NOT_TO_SAY",
    "PreferNotToSay",
    "preferNotToAnswer",
    "DeclineToSelfIdentify",
    "IDontWishToAnswer",
    "UnDisclosed",
    "I'd prefer not to answer this question",
    "I don't wish to answer",
    "I don’t wish to answer",
    "I dont want to say",
    "I do not want to answer",
    "I do not wish to answer. (United States of America)",
    "I do not wish to disclose my veteran status",
    "I do not wish to provide this information",
    "Choose not to disclose",
    "Chose not to self-identify",
    "Declined to state",
    "Refused to answer",
    "9 - Refused to answer",
    "Rather not say",
    "I would rather not say",
    "Not disclosed",
    "Undisclosed",
    "Information not provided by applicant in mail, Internet, or telephone application",
    "Keine Angabe",
    "Je préfère ne pas répondre",
]
REFUSALS_IF_ASKED = [
    "Declined",
    "Refused",
    "Patient refused",
    "Withheld",
    "Opted out",
    "Not stated",
    "NOT_STATED",
    "Not provided",
    "No answer",
    "Unanswered",
    "Did not answer",
    "Declined to provide details",
    "NotStated",
    "PatientOptedOut",
    "Asked but declined",
    "asked-declined",
    "Asked but no answer",
    "Do not wish to be identified",
    "Decline to ID",
    "DeclineToID",
    "Prefer not",
    "I prefer not to",
    "I'd rather not",
    "No, I prefer not to say",
    "Wish to remain anonymous",
    "PNTS",
]
UNKNOWNS = [
    "Unknown",
    "UNKNOWN",
    "UnKnown",
    "NotSpecified",
    "Asked but unknown",
    "Not known",
    "Unspecified",
    "Not specified",
    "Not recorded",
    "Not available",
    "Unknown race",
    "Race Not Available",
    "Don't know",
    "Unknown/Not reported",
    "Declined or unknown",
    "Other/Unknown",
]
ANSWERS = [
    "Other",
    "None",
    "No",
    "Two or more races",
    "I am not a protected veteran",
    "No, I do not have a disability",
    "I am a protected veteran, but I choose not to self-identify the classification",
    "I do not identify as transgender",
    "Prefer to self-describe",
    "PreferToSelfDescribe",
    "I choose not to identify with a gender",
    "Not Hispanic or Latino",
    "Not listed",
    "Non-binary",
    "No religion",
    "Asian, unspecified",
    "White (ethnicity unknown)",
    "Declined offer",
    "Declined to interview",
    "",
]


@pytest.mark.parametrize("value", REFUSALS)
def test_a_refusal_in_full_is_one_anywhere(value):
    assert is_refusal(value)


@pytest.mark.parametrize("value", REFUSALS_IF_ASKED)
def test_a_bare_refusal_is_one_where_the_person_was_asked(value):
    assert is_refusal(value, asked=True)


@pytest.mark.parametrize("value", REFUSALS_IF_ASKED)
def test_a_bare_refusal_is_none_elsewhere(value):
    assert not is_refusal(value)


@pytest.mark.parametrize("value", UNKNOWNS + ANSWERS)
def test_other_values_are_no_refusals(value):
    assert not is_refusal(value, asked=True)


@pytest.mark.parametrize("value", REFUSALS + REFUSALS_IF_ASKED + UNKNOWNS)
def test_refusals_and_unknowns_say_nothing(value):
    assert says_nothing(value)


@pytest.mark.parametrize("value", ANSWERS)
def test_an_answer_says_something(value):
    assert not says_nothing(value)
