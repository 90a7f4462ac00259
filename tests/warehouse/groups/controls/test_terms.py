import pytest

from evenhand import EvenhandError
from tests.staff import by_sex


@pytest.mark.parametrize(
    ("controls", "options", "words"),
    [
        ("sex", {}, "sex makes the groups"),
        ("pay", {}, "pay is an outcome of this audit"),
        ("badge", {}, "400 values in 400 rows, as an id"),
        ("ticket", {"categorical": "ticket"}, "Take it as a number"),
        ("age", {}, 'age has "unknown" among its numbers'),
        ("job^2", {}, "so it has no square"),
        ("tenure^3", {}, "any other power or product"),
        ("log(tenure)", {}, "or a log or a ratio, must be a column"),
        ("tenure/grade", {}, "or a log or a ratio, must be a column"),
        ("tenur", {}, 'Did you mean "tenure"'),
        ("tenure", {"categorical": "grade"}, "grade is not a control"),
        (None, {"log": True}, "is for a gap after controls"),
    ],
)
def test_what_cannot_be_a_control_is_refused(staff_audit, controls, options, words):
    with pytest.raises(EvenhandError, match=words):
        by_sex(staff_audit, controls, **options)


@pytest.mark.parametrize("name", ["hired", "age"])
def test_dates_and_stray_words_are_categories_if_asked(staff_audit, name):
    assert by_sex(staff_audit, name, categorical=name).controls["categorical"] == [name]


@pytest.mark.parametrize("square", ["tenure^2", "tenure²", "TENURE**2"])
def test_a_square_may_be_written_in_several_ways(staff_audit, square):
    assert by_sex(staff_audit, ["tenure", square]).controls["names"] == ["tenure", "tenure^2"]


def test_a_number_with_bins_of_the_users_own_is_taken_as_categories(staff_audit):
    assert by_sex(staff_audit, "tenure", bin="tenure=5,10").controls["categorical"] == ["tenure"]
