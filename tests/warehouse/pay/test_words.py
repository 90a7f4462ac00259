import pytest

from evenhand_warehouse.pay.sexes import men_and_women
from evenhand_warehouse.pay.words import beside_the_mark, in_per_cent


@pytest.mark.parametrize(
    ("share", "text"), [(0.21875, "21.9%"), (0.1225, "12.3%"), (-0.1225, "−12.3%"), (-0.0001, "0.0%")]
)
def test_a_half_is_rounded_away_from_zero(share, text):
    assert in_per_cent(share) == text


@pytest.mark.parametrize(
    ("share", "text"), [(0.04999, "4.99%"), (-0.0496, "−4.96%"), (0.0494, "4.9%"), (0.05, "5.0%")]
)
def test_a_gap_under_the_mark_never_reads_as_five(share, text):
    assert beside_the_mark(share) == text


@pytest.mark.parametrize(
    ("name", "labels", "men"),
    [
        ("sex", ["F", "M", "X"], "M"),
        ("Geschlecht", ["männlich", "weiblich", "divers"], "männlich"),
        ("sexe", ["F", "H"], "H"),
        ("group", ["Men", "Women"], "Men"),
        ("gender", ["1 - Male", "2 - Female"], "1 - Male"),
        ("sex", ["F+Female", "M+Male"], "M+Male"),
    ],
)
def test_men_are_recognised(name, labels, men):
    assert men_and_women(name, labels)[0] == men


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("sexo", ["H", "M"]),
        ("sexo", ["M", "V"]),
        ("sex", ["1", "2"]),
        ("sex", ["F", "M", "Male"]),
        ("sex", ["Female", "not Male"]),
        ("status", ["M", "S", "W"]),
    ],
)
def test_nothing_is_guessed(name, labels):
    assert men_and_women(name, labels) is None
