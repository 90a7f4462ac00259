import networkx as nx
import pytest

from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.sources import read_table
from evenhand_warehouse.messages import Notes
from tests.pipeline.kinds.recommendation.conftest import make_shop
from tests.warehouse.test_no_answer import ANSWERS, REFUSALS, REFUSALS_IF_ASKED, UNKNOWNS


def read(name, values, notes=None, **options):
    with conventions.following(conventions.Conventions.of(options)):
        columns = read_table({name: values}, "data").columns
        return read_attributes(columns, Notes() if notes is None else notes)[name].to_pylist()


def sexes(count):
    return [("Female", "Male", "Female", "Male", "Prefer not to say")[row % 5] for row in range(count)]


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_refusal_is_missing_in_any_attribute(refusal):
    assert read("q7", ["a", refusal, None]) == ["a", None, None]


@pytest.mark.parametrize("refusal", REFUSALS_IF_ASKED)
def test_a_bare_refusal_is_missing_in_a_question_about_the_person(refusal):
    assert read("sex", ["a", refusal]) == ["a", None]


@pytest.mark.parametrize(
    "name",
    [
        "Race/Ethnicity",
        "veteran_status",
        "EEOGender",
        "hasDisability",
        "RACE1",
        "applicant_sex",
        "self_identified_gender_identity",
        "Hispanic or Latino",
        "Q4. What is your age?",
    ],
)
def test_a_question_about_the_person_is_known_by_its_name(name):
    assert read(name, ["a", "Declined"]) == ["a", None]


@pytest.mark.parametrize("answers", [["Male", "Female"], ["M", "F", "X", "Unknown"], ["White", "Asian"]])
def test_a_question_about_the_person_is_known_by_its_answers(answers):
    assert read("q7", [*answers, "Refused"]) == [*answers, None]


@pytest.mark.parametrize(
    "values", [["Provided", "Not provided"], ["Declared", "Undeclared"], ["Yes, disclosed", "Not disclosed"]]
)
def test_the_opposite_of_an_answer_is_an_answer(values):
    assert read("disability", values) == values


def test_one_refusal_is_not_the_opposite_of_another():
    assert read("sex", ["a", "Not disclosed", "Undisclosed"]) == ["a", None, None]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("offer_status", ["Pending", "Declined"]),
        ("stage", ["Screen", "Refused"]),
        ("call", ["Spoke", "No answer"]),
        ("disability_claim", ["Approved", "Declined"]),
        ("breath_test", ["Passed", "Refused to provide a sample"]),
        ("disability_accommodation", ["Pending", "Not provided"]),
        ("income_proof", ["Payslip", "Not provided"]),
        ("disability_income", ["Paid", "Withheld"]),
        ("military_leave", ["Taken", "Declined"]),
        ("education_major", ["Biology", "Undeclared"]),
        ("pregnancy_test", ["Negative", "Refused"]),
        ("grade", ["A", "F", "M", "Withheld"]),
        ("car_colour", ["White", "Black", "Not stated"]),
        ("conflict", ["Disclosed", "Not disclosed"]),
    ],
)
def test_what_happened_is_no_refusal(name, values):
    assert read(name, values) == values


@pytest.mark.parametrize("value", [*UNKNOWNS, *filter(None, ANSWERS)])
def test_unknowns_and_answers_stay_values(value):
    assert read("race", ["a", value]) == ["a", value]


def test_the_note_counts_the_rows_and_names_the_remedy():
    notes = Notes()
    read("sex", ["F", "Declined", "Rather not say", "Declined", "N/A"], notes)
    assert str(list(notes)[-1]) == (
        'the data table, column "sex": a refusal to answer was read as missing in 3 rows: "Declined",'
        ' "Rather not say". To keep one as a group, give it to not_missing=.'
    )


def test_not_missing_keeps_a_refusal_with_either_apostrophe():
    values = ["I don’t wish to answer", "Declined"]
    assert read("sex", values, not_missing="I don't wish to answer") == [values[0], None]


def test_numbers_beside_a_refusal_are_numbers(write):
    table = read_table(write("t.csv", "id,age\na,30\nb,Prefer not to say\nc,41\n"), "data")
    assert read_attributes(table.columns, Notes())["age"].to_pylist() == [30, None, 41]


def test_declined_is_a_decision(warehouse):
    data = {"sex": ["F", "M", "M"], "prediction": ["Approved", "Declined", "Declined"]}
    warehouse.classify("a", data=data, positive="Approved")
    assert [row["prediction"] for row in warehouse.sql("FROM a.predictions ORDER BY id")] == [1, 0, 0]


@pytest.mark.parametrize(
    "kind", ["classify", "rank", pytest.param("experiment", marks=pytest.mark.slow), "recommend"]
)
def test_every_kind_of_audit_reads_a_refusal_as_missing(warehouse, kind):
    people = {"id": range(200), "sex": sexes(200), "x": range(200), "hired": [0, 1, 1, 0] * 50}
    shop = make_shop()
    users = list(shop["users"]["user"])
    options = {
        "classify": {"data": people, "prediction": "hired"},
        "rank": {"edges": nx.path_graph(200), "nodes": people, "models": "pagerank"},
        "experiment": {"data": people, "label": "hired", "sensitive": "sex", "models": "logistic", "jobs": 1},
        "recommend": shop | {"users": {"user": users, "sex": sexes(len(users))}, "models": "popular"},
    }
    audit = getattr(warehouse, kind)("a", **options[kind])
    assert [row["sex"] for row in audit.groups(by="sex")] == ["Female", "Male", None]
