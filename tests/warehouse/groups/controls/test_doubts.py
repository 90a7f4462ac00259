import pytest

from evenhand import EvenhandError
from tests.staff import by_sex, staff


@pytest.mark.parametrize(
    ("control", "words"),
    [
        ("grade", "If they are codes or grades, use categorical="),
        ("ticket", "ticket is different in every row"),
        ("started", "started looks like dates"),
        ("monthly", "monthly all but restates the outcome"),
        ("bracket", "bracket all but restates the outcome"),
        ("job", "2 categories of job have only one member"),
    ],
)
def test_a_doubtful_control_gets_a_warning(staff_audit, control, words):
    assert words in " ".join(by_sex(staff_audit, control).warnings)


def test_sound_controls_get_none(staff_audit):
    assert by_sex(staff_audit, "grade,tenure,tenure^2,team", categorical="grade").warnings == []


@pytest.mark.parametrize(("code", "end"), [(999, "highest"), (-999, "lowest")])
def test_a_code_for_no_answer_among_numbers_is_warned_of(warehouse, code, end):
    people = staff()[["sex", "tenure", "pay"]]
    people.loc[::50, "tenure"] = code
    warnings = by_sex(warehouse.amounts("coded", data=people, amount="pay"), "tenure").warnings
    assert any(warning.startswith(f"The {end} value of tenure is far") for warning in warnings)


def test_controls_that_may_be_codes_share_one_note(warehouse):
    data = staff().assign(level=lambda data: data.index % 4)
    audit = warehouse.amounts("a", data=data[["sex", "grade", "level", "pay"]], amount="pay")
    [note] = [each for each in by_sex(audit, "grade,level").warnings if "taken as a number" in each]
    assert "grade, level" in note


def test_a_number_that_repeats_another_is_not_suggested(warehouse):
    audit = warehouse.amounts("a", data=staff()[["sex", "tenure", "months", "pay"]], amount="pay")
    with pytest.raises(EvenhandError, match=r"It also has: months\."):
        audit.explain("sex")
