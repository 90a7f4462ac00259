"""The data sets that `experiment --dataset` names. None of these tests downloads anything."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.kinds.classification.datasets import compas, uci


def counts(warehouse, audit, column):
    sql = f"""
        SELECT {column} AS value, count(*) AS n, count(*) FILTER (label) AS yes
        FROM {audit}.subjects JOIN {audit}.predictions USING (id) GROUP BY ALL
    """
    return {row["value"]: (row["n"], row["yes"]) for row in warehouse.sql(sql)}


@pytest.fixture(scope="module")
def public(data, tmp_path_factory):
    keys = [data(key).name for key in ("adult", "german", "compas")]
    warehouse = evenhand.open(tmp_path_factory.mktemp("public"))
    warehouse.experiment("e", dataset=keys, models="logistic", fractions=0.2, folds=2, jobs=1)
    return warehouse


@pytest.mark.parametrize(
    ("audit", "column", "value", "people_and_positives"),
    [
        ("e_adult", "sex", "Female", (16192, 1769)),
        ("e_adult", "sex", "Male", (32650, 9918)),
        ("e_german", "sex", "female", (310, 201)),
        ("e_german", "sex", "male", (690, 499)),
        ("e_german", "purpose", "other", (12, 7)),
        ("e_compas", "race", "African-American", (3696, 1901)),
    ],
)
def test_public_data_sets_have_their_published_counts(public, audit, column, value, people_and_positives):
    assert counts(public, audit, column)[value] == people_and_positives


def test_german_credit_has_no_code_left(public):
    assert not len(public.sql("FROM e_german.subjects WHERE concat(*COLUMNS(*)) ~ '.*A[0-9].*'"))


def test_no_feature_of_compas_gives_the_outcome_away(public):
    [row] = public["e_compas"].compare()
    assert 0.64 < row["accuracy"] < 0.7


def test_a_yes_is_harmful_in_compas(public):
    assert "a yes is harmful" in str(public["e_compas"].groups())


@pytest.mark.parametrize("convert", [compas.convert, uci.convert_german])
def test_a_file_that_is_not_as_published_is_refused(write, convert):
    with pytest.raises(EvenhandError, match="Delete it to download again"):
        convert([write("download", "<html>\n")])


@pytest.mark.slow
@pytest.mark.parametrize(("year", "relation"), [(2018, "RELP"), (2019, "RELSHIPP")])
def test_an_acs_task_is_folktables_own(warehouse, tmp_path, monkeypatch, year, relation):
    random, size = np.random.default_rng(0), 400
    codes = {
        name: random.integers(1, 3, size)
        for name in ("COW", "SCHL", "MAR", "OCCP", "POBP", relation, "SEX", "RAC1P")
    }
    amounts = {
        "AGEP": random.integers(10, 80, size),
        "WKHP": 40,
        "PWGTP": 1,
        "PINCP": random.integers(100_000, size=size),
    }
    survey = pd.DataFrame(codes | amounts)
    folder = tmp_path / "folktables" / str(year) / "1-Year"
    folder.mkdir(parents=True)
    survey.to_csv(folder / "psam_p50.csv", index=False)
    monkeypatch.setenv("EVENHAND_DATA", str(tmp_path))

    warehouse.experiment("e", dataset=f"acs-income:states=vt,year={year}", models="logistic", jobs=1)
    black = survey.query("AGEP > 16 and PINCP > 100 and RAC1P == 2")
    assert counts(warehouse, "e", "RAC1P")["Black"] == (len(black), (black["PINCP"] > 50_000).sum())
    assert set(counts(warehouse, "e", "OCCP")) == {"1", "2"}


def test_an_unknown_state_is_refused(warehouse):
    with pytest.raises(EvenhandError, match='no state "Vermont"'):
        warehouse.experiment("e", dataset="acs-income:states=Vermont", models="logistic")


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    """An experiment on a stand-in for German Credit."""
    folder = tmp_path_factory.mktemp("stand_in")
    (folder / "german").mkdir()
    loans = {"sex": ["male", "female"] * 30, "months": range(60), "credit": ["good", "good", "bad"] * 20}
    pd.DataFrame(loans).to_csv(folder / "german" / "loans.csv", index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVENHAND_DATA", str(folder))
        warehouse = evenhand.open(folder / "audits")
        return warehouse.experiment("e", dataset="german", models="logistic", holdout=0.5, jobs=1)


WRONG_CODES = "known to be wrong, sex included (Grömping, 2019)"


def test_german_credits_wrong_codes_are_noted(german):
    assert WRONG_CODES in " ".join(german.notes)


@pytest.mark.slow
def test_german_credits_wrong_codes_are_in_its_report(german, tmp_path):
    german.report(by="sex", output=tmp_path / "report.html")
    assert WRONG_CODES in (tmp_path / "report.html").read_text()


def test_german_credits_wrong_codes_are_in_the_list_of_data_sets(command):
    assert WRONG_CODES in " ".join(command("datasets").stdout.split())
