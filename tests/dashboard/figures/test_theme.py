import re

import pytest

from evenhand_dashboard.figures.theme import wrapped
from evenhand_warehouse.kinds.recommendation.measures import NDCG

LONG_LABELS = [
    "self_reported_background_of_the_applicant=Native Hawaiian, state=Ohio",
    "race=Asian-Pacific-Islander-or-Native-Hawaiian-or-Other, marital-status=Married-spouse-absent",
]


@pytest.mark.parametrize("label", LONG_LABELS)
def test_a_long_label_breaks_between_words_and_loses_none(label):
    lines = wrapped(label, 24).split("<br>")
    assert re.findall("[A-Za-z]+", " ".join(lines)) == re.findall("[A-Za-z]+", label)


@pytest.mark.parametrize("label", LONG_LABELS)
def test_a_long_label_grows_at_most_half_as_wide_again(label):
    assert max(map(len, wrapped(label, 24).split("<br>"))) <= 36


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0.33, "0.330"),
        (0.09996, "0.100"),
        (0, "0"),
        (0.9999, "0.999"),
        (float("nan"), "–"),
        (float("-inf"), "−∞"),
    ],
)
def test_the_figures_of_a_column_have_the_same_digits(value, shown):
    assert NDCG.show(value) == shown
