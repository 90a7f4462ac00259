import numpy as np
import pandas as pd
import pytest

from tests.warehouse.kinds.queries.logs import built


def said(warehouse, *, lead, penalty, relevance=np.rint, **options):
    """Women lead in merit by so much, and the ranker takes a penalty from their relevance."""
    random = np.random.default_rng(0)
    is_woman = random.random(6000) < 0.5
    grades = relevance(np.clip(random.normal(2 + lead * is_woman), 0, None))
    log = pd.DataFrame({"query": np.arange(6000) // 30, "sex": np.where(is_woman, "f", "m")})
    log["relevance"] = grades
    log["live"] = grades + random.normal(0, 0.5, 6000) - penalty * is_woman
    return str(built(warehouse, log, score=["live"]).groups(by="sex", top=5, **options))


@pytest.mark.parametrize(
    ("lead", "penalty", "words"),
    [
        (-0.7, 0, "Among candidates of equal relevance, no gap in exposure is shown"),
        (0, 0.5, "Among candidates of equal relevance, a gap in exposure remains"),
        (1.2, 0.4, "the gap in exposure goes the other way"),
        (-9, 0, "Too few of them meet an equally relevant candidate"),
    ],
)
def test_a_gap_in_places_is_set_against_relevance(warehouse, lead, penalty, words):
    assert words in said(warehouse, lead=lead, penalty=penalty)


def test_a_group_that_is_held_down_to_its_share_is_found(warehouse):
    assert "of the average equally relevant candidate" in said(warehouse, lead=0.5, penalty=0.52)


def test_relevance_that_is_cut_into_grades_makes_no_finding_unasked(warehouse):
    text = said(warehouse, lead=0.5, penalty=0.52, relevance=np.asarray)
    assert "of the average equally relevant candidate" not in text


def test_a_test_on_such_grades_warns_of_them(warehouse):
    text = said(warehouse, lead=0, penalty=0, relevance=np.asarray, measure="exposure_for_relevance")
    assert "Relevance has many values" in text


@pytest.mark.parametrize("reference", ["sex=m", "sex=f"])
def test_a_gap_among_too_few_equals_is_not_put_down_to_relevance(warehouse, reference):
    """Men lead nearly every list whatever their relevance, but only six lists have equals to show it."""
    rows = []
    for query in range(60):
        order = "fm" if query % 6 == 0 else "mf"
        grades = (1, 1) if query < 6 else (1, 2)
        rows += [
            {"query": query, "sex": sex, "live": -place, "relevance": grades[place]}
            for place, sex in enumerate(order)
        ]
    audit = built(warehouse, pd.DataFrame(rows), score=["live"])
    text = str(audit.groups(by="sex", top=1, reference=reference))
    assert "too uncertain to tell whether relevance accounts for this one" in " ".join(text.split())
