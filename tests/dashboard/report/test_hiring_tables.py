"""The tables of New York's Local Law 144."""

import numpy as np
import pytest

from evenhand import EvenhandError
from tests.dashboard.report.reading import sheets, words
from tests.support import applicants


def of_each_sex(*races):
    """Rows for women and for men, from (race, applicants, hired)."""
    return [("f", *race) for race in races] + [("m", *race) for race in races]


SMALL_BUT_BEST = of_each_sex(("White", 50, 23), ("Asian", 9, 8))


def ratios_by_race(audit, **options):
    table = sheets(audit, template="hiring", suppress=0, **options)["By race"]
    return table.set_index("race")["impact_ratio"].to_dict()


@pytest.fixture(scope="module")
def small_but_best(hiring):
    return hiring(SMALL_BUT_BEST)


@pytest.fixture(scope="module")
def rare_and_best(hiring):
    return hiring(of_each_sex(("White", 500, 200), ("Asian", 5, 4)))


@pytest.mark.parametrize("min_size", [1, 20, 500])
def test_the_reference_is_the_laws_whatever_the_minimum_size(small_but_best, min_size):
    expected = {"Asian": 1, "White": 0.46 / (16 / 18)}
    assert ratios_by_race(small_but_best, min_size=min_size) == pytest.approx(expected)


def test_a_category_under_two_per_cent_has_no_ratio(rare_and_best):
    assert ratios_by_race(rare_and_best) == pytest.approx({"Asian": np.nan, "White": 1}, nan_ok=True)


def test_the_two_per_cent_rule_can_be_switched_off(rare_and_best):
    assert ratios_by_race(rare_and_best, all_categories=True) == pytest.approx({"Asian": 1, "White": 0.5})


def test_the_report_says_how_to_make_it_again_without_the_rule(rare_and_best):
    assert "--all-categories --output" in words(rare_and_best, template="hiring", all_categories=True)


def test_the_standard_report_has_no_such_rule(rare_and_best):
    with pytest.raises(EvenhandError, match='is for template="hiring"'):
        words(rare_and_best, all_categories=True)


@pytest.fixture(scope="module")
def people():
    table = applicants(1000)
    table.loc[:14, ["race", "hired"]] = "rare", True
    table.loc[20:49, "race"] = None
    return table


@pytest.fixture(scope="module")
def workbook(shared, people):
    """Of an audit of who was turned down, so that the favourable outcome is the negative one."""
    audit = shared.classify("a", data=people.assign(hired=~people.hired), prediction="hired", adverse=True)
    return sheets(audit, template="hiring", suppress=0)


@pytest.mark.parametrize("by", [["sex"], ["race"], ["sex", "race"]])
def test_the_tables_match_a_count_by_pandas(people, workbook, by):
    expected = people.groupby(by).hired.agg(["size", "sum", "mean"])
    rates = expected["mean"].where(expected["size"] >= 20)
    expected["ratio"] = rates / rates.max()
    table = workbook[f"By {' and '.join(by)}"]
    np.testing.assert_allclose(table[["applicants", "selected", "selection_rate", "impact_ratio"]], expected)


def test_the_tables_of_compas_hide_no_more_than_they_must(warehouse, data):
    data("compas")
    tables = sheets(warehouse.classify("a", dataset="compas"), template="hiring")
    by_attributes = [table for title, table in tables.items() if title.startswith("By")]
    hidden = [table.applicants[table.selected.isna()].tolist() for table in by_attributes]
    assert hidden == [[], [], [2, 4, 30, 14]]


@pytest.fixture(scope="module")
def with_unknowns(hiring):
    audit = hiring([*SMALL_BUT_BEST, ("f", "Unknown", 30, 30), ("m", None, 10, 2)])
    return words(audit, template="hiring", suppress=0)


def test_unknown_is_never_the_reference(with_unknowns):
    assert "Ratios compare with Asian." in with_unknowns


def test_unknown_is_counted_with_the_missing(with_unknowns):
    assert "Unknown race, and so not in this table: 40 applicants." in with_unknowns


@pytest.fixture(scope="module")
def two_references(hiring):
    return hiring([*SMALL_BUT_BEST, ("f", "Black", 40, 10)])


def test_the_group_table_says_why_its_ratios_differ_from_the_reports(two_references):
    note = "hiring-audit tables compare with Asian, so their ratios differ"
    assert note in str(two_references.groups("race"))


def test_the_report_says_why_its_ratios_differ_from_the_group_tables(two_references):
    assert "so their ratios differ from these" in words(two_references, template="hiring", suppress=0)


def test_that_note_tells_nothing_of_the_hidden(hiring):
    shown = of_each_sex(("White", 200, 60), ("Black", 200, 50), ("Other", 30, 5))
    none_hired = words(hiring([*shown, ("f", "Asian", 4, 0)]), template="hiring", min_size=1)
    all_hired = words(hiring([*shown, ("f", "Asian", 4, 4)]), template="hiring", min_size=1)
    assert none_hired.count("ratios differ") == all_hired.count("ratios differ")


def test_neither_says_so_where_they_agree(hiring):
    audit = hiring(of_each_sex(("White", 100, 60), ("Asian", 100, 30)))
    assert "ratios differ" not in str(audit.groups("race")) + words(audit, template="hiring")


@pytest.fixture(scope="module")
def scored(shared):
    random = np.random.default_rng(0)
    table = {
        "sex": random.choice(["f", "m"], 400),
        "race": random.choice(["a", "b"], 400),
        "dept": np.repeat(["eng", "care"], 200),
        "score": np.arange(400.0),
    }
    return shared.classify("scored", data=table, score="score", threshold="median")


@pytest.fixture(scope="module", params=["hiring", "standard"])
def one_department(scored, request):
    return words(scored, "sex,race", template=request.param, where="dept=care", suppress=0)


def test_a_filtered_report_opens_with_its_scope(one_department):
    scope = "only dept=care Scope: The filter dept=care keeps 200 people and leaves out 200."
    assert scope in one_department[:330]


def test_a_filtered_report_opens_with_whose_median_it_has(one_department):
    median = "The median is that of all 400 people in the audit, and not that of those whom"
    assert median in one_department[:330]


def test_a_score_cut_at_the_median_is_a_scoring_rate(one_department):
    assert "Scoring rate" in one_department
    assert "Selection rate" not in one_department


def test_the_bottom_of_a_ranking_has_no_hiring_tables(shared):
    nodes = {"sex": ["f", "m"] * 50, "race": ["a"] * 50 + ["b"] * 50, "m": range(100)}
    with pytest.raises(EvenhandError, match="Give top="):
        words(shared.rank("ranked", scores=nodes, score="m"), template="hiring", ranks="51:100")
