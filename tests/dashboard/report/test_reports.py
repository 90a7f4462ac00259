import hashlib
import html
import itertools
import re
import shlex
import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest

from evenhand import EvenhandError
from evenhand_warehouse.disclosure.margins import impact_ratios
from evenhand_warehouse.disclosure.overlapping import showable
from evenhand_warehouse.groups.table import asked_cells, group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.kinds.classification.options import DecisionQuestion
from tests.support import applicants


def page(audit, tmp_path, *by, **options):
    text = audit.report(*by, output=tmp_path / "r.html", **options).read_text("utf-8")
    return text.partition("</main>")[0]


def sheets(audit, tmp_path, *by, **options):
    path = audit.report(*by, output=tmp_path / "r.xlsx", **options)
    found = pd.read_excel(path, sheet_name=None, engine="openpyxl")
    return {name.partition(" ")[2]: table for name, table in found.items()}


def teams(sizes, seed=0):
    team = np.repeat(list(sizes), list(sizes.values()))
    random = np.random.default_rng(seed)
    return pd.DataFrame({"team": team, "s": random.random(len(team)), "y": random.random(len(team)) < 0.5})


def test_the_commands_in_a_report_make_it_again(warehouse, write, command, tmp_path):
    source = write("my people.csv", applicants().to_csv(index=False))
    audit = warehouse.classify("a", data=source, score="age", threshold=40, label="hired", adverse=True)
    first = page(audit, tmp_path, ["sex", "race"], where="race!=c", reference={"sex": "m", "race": "a"})
    assert hashlib.sha256(source.read_bytes()).hexdigest() in first
    assert "person-1" not in first
    assert str(tmp_path) not in first
    shutil.rmtree(warehouse.folder)
    for line in re.findall("<pre>(.*)</pre>", first):
        command(*shlex.split(html.unescape(line))[1:])
    assert (tmp_path / "report.html").read_text("utf-8").startswith(first)


@pytest.mark.parametrize(
    ("sizes", "hidden"),
    [
        ({"a": 90, "b": 80, "c": 5}, []),
        ({"a": 90, "b": 80, "c": 9, "d": 2}, ["c", "d"]),
        ({"a": 90, "b": 80, "c": 9, "d": 2, "e": 3}, ["d", "e"]),
        ({"a": 90, "b": 80, "c": 9, "d": 2, "e": 1}, ["c", "d", "e"]),
    ],
)
def test_a_report_is_the_same_whatever_befell_the_hidden(warehouse, tmp_path, sizes, hidden):
    pages = set()
    for seed in range(3):
        people = teams(sizes)
        people[people.team.isin(hidden)] = teams(sizes, seed + 1)[people.team.isin(hidden)]
        audit = warehouse.classify(
            "a", data=people.assign(p=people.s > 0.3), label="y", prediction="p", score="s", threshold=0.5
        )
        pages.add(re.sub(r"Run \d|[0-9a-f]{64}", "", page(audit, tmp_path, "team", model="s")))
    table = sheets(audit, tmp_path, "team")["Groups"]
    assert (len(pages), table.team[table.hidden].tolist()) == (1, hidden)
    assert table[table.hidden].dropna(axis=1, how="all").columns.tolist() == [
        "team",
        "size",
        "hidden",
        "size_with_hidden",
    ] * bool(hidden)


def test_hiding_a_large_group_is_announced_and_hiding_all_is_refused(warehouse, tmp_path):
    audit = warehouse.classify("a", data=teams({"f": 90, "m": 80, "x": 2}), prediction="y")
    assert "Give out no total" in page(audit, tmp_path, "team")
    assert sheets(audit, tmp_path, "team")["Groups"].hidden.tolist() == [False, False, True]
    audit = warehouse.classify("a", data=teams({"f": 90, "m": 80, "x": 2}), score="s", threshold="median")
    assert "This report is incomplete" in page(audit, tmp_path, "team", where="team!=x")
    assert "This report is incomplete" in page(audit, tmp_path, "team")
    assert "incomplete" not in page(audit, tmp_path, "team", suppress=0)
    with pytest.raises(EvenhandError, match="every group"):
        page(audit, tmp_path, "team", suppress=100)


def test_a_rankings_known_length_does_not_show_that_the_hidden_lost(warehouse, tmp_path):
    nodes = teams({"a": 60, "b": 60, "c": 10, "d": 3, "e": 3}).drop(columns="y")
    nodes["s"] += nodes.team.map({"a": 1, "b": 1, "c": 1.5, "d": 0, "e": 0})
    table = sheets(warehouse.rank("a", scores=nodes, score="s"), tmp_path, "team", top=30)["Groups"]
    assert table.team[table.hidden].tolist() == ["c", "d", "e"]


def test_text_stays_text_and_no_other_file_is_replaced(warehouse, tmp_path, write):
    odd = {"=1+1": 30, "</script><b>": 30, "{=A1}": 30, "http://a": 30}
    audit = warehouse.classify("a", data=teams(odd).rename(columns={"team": "=x"}), prediction="y")
    assert "<b>" not in page(audit, tmp_path, "=x", individuals=True)
    book = openpyxl.load_workbook(audit.report("=x", output=tmp_path / "r.xlsx", individuals=True))
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert set(odd) < {cell.value for cell in cells}
    assert [cell for cell in cells if cell.data_type == "f" or cell.hyperlink] == []
    with pytest.raises(EvenhandError, match="no report"):
        audit.report("=x", output=write("mine.xlsx", "mine"))


@pytest.mark.parametrize("name", ["demo_network", "demo_shop", "demo_experiment"])
def test_a_workbook_has_the_figures_of_groups(demo, tmp_path, name):
    expected, found = demo[name].groups().to_pandas(), sheets(demo[name], tmp_path, individuals=True)
    expected = expected.dropna(axis=1, how="all")
    pd.testing.assert_frame_equal(found["Groups"][expected.columns], expected, check_dtype=False)
    assert (len(found["Models"]), len(found["Individuals"])) == (
        len(demo[name].models),
        expected["size"].sum(),
    )


def test_the_hiring_tables_match_a_count_by_hand(warehouse, tmp_path):
    people = applicants(1000)
    people.loc[:14, ["race", "hired"]] = "rare", True
    people.loc[20:49, "race"] = None
    audit = warehouse.classify("a", data=people.assign(hired=~people.hired), prediction="hired", adverse=True)
    found = sheets(audit, tmp_path, template="hiring", suppress=0)
    for by in (["sex"], ["race"], ["sex", "race"]):
        expected = people.groupby(by).hired.agg(["size", "sum", "mean"])
        rates = expected["mean"].where(expected["size"] >= 20)
        expected["ratio"] = rates / rates.max()
        table = found[f"By {' and '.join(by)}"][["applicants", "selected", "selection_rate", "impact_ratio"]]
        np.testing.assert_allclose(table, expected)
    assert "Unknown race, and so not in this table: 30 applicants" in page(audit, tmp_path, template="hiring")


def test_hiring_tables_of_compas_hide_no_more_than_they_must(warehouse, tmp_path, data):
    data("compas")
    found = sheets(warehouse.classify("a", dataset="compas"), tmp_path, template="hiring")
    hidden = [
        table.applicants[table.selected.isna()].tolist() for name, table in found.items() if "By" in name
    ]
    assert hidden == [[], [], [2, 4, 30, 14]]


def test_the_group_that_fares_worst_is_not_the_one_hidden_for_cover(warehouse, tmp_path):
    people = teams({"a": 200, "b": 150, "c": 100, "d": 2})
    people["y"] = people.s < people.team.map({"a": 0.8, "b": 0.6, "c": 0.2, "d": 1})
    table = sheets(warehouse.classify("a", data=people, prediction="y"), tmp_path, "team")["Groups"]
    assert table.team[table.hidden].tolist() == ["b", "d"]


@pytest.mark.parametrize("seed", range(8))
def test_no_hidden_count_follows_from_the_overlapping_tables(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 7, 6)
    selected = random.binomial(sizes, 0.5)
    cells = np.arange(6)
    rows = np.array(
        [*(cells // 3 == n for n in range(2)), *(cells % 3 == n for n in range(3)), *np.eye(6, dtype=bool)]
    )
    shown = showable(
        rows,
        sizes=sizes.astype(float),
        selected=selected.astype(float),
        min_people=3,
        order=range(len(rows)),
        total_known=True,
    )
    known = np.vstack([rows[shown], np.ones(6, int)])
    worlds = np.array(list(itertools.product(*(range(size + 1) for size in sizes))))
    fitting = worlds[(worlds @ known.T == known @ selected).all(axis=1)]
    assert shown.any()
    assert all(np.ptp(fitting @ row) > 0 for row in rows[rows @ sizes < 3])


def test_like_with_like_answers_for_each_attribute_that_has_a_finding(warehouse, tmp_path):
    random, size = np.random.default_rng(2), 3000
    people = pd.DataFrame(
        {name: random.choice(list(values), size) for name, values in (("sex", "fm"), ("race", "ab"))}
    )
    people["band"] = random.choice(list("pqrstuvwxyz"), size)
    people["job"] = np.where(random.random(size) < np.where(people.sex == "f", 0.8, 0.2), "clerk", "driver")
    people["hired"] = random.random(size) < np.where(people.job == "clerk", 0.2, 0.5) * np.where(
        people.race == "b", 0.7, 1
    )
    audit = warehouse.classify("a", data=people, prediction="hired")
    text = page(audit, tmp_path, "sex,race,band", within="job")
    assert re.search("the same job, the selection rate of those with race “b” is [0-9.]+ points lower", text)
    assert "By sex: Among those with the same job, no group" in text
    rates = people.groupby("race").hired.mean()
    assert sheets(audit, tmp_path, "sex,race")["By race"].selection_rate.tolist() == pytest.approx(
        rates.tolist()
    )
    assert "guideline, even allowing for chance: sex f (" in text


def by_sex_and_race(cells):
    rows = [(*key, n < hired) for key, (hired, size) in cells.items() for n in range(size)]
    return pd.DataFrame(rows, columns=["sex", "race", "hired"])


def test_hidden_members_do_not_put_a_group_under_four_fifths(warehouse, tmp_path):
    cells = {("f", "white"): (90, 300), ("m", "white"): (90, 300), ("f", "mixed"): (5, 22)}
    cells |= {("m", "mixed"): (4, 22), ("f", "black"): (10, 100), ("m", "black"): (10, 100)}
    pages = set()
    for hired in (0, 3):
        people = by_sex_and_race(cells | {("x", "mixed"): (hired, 3), ("x", "white"): (1, 4)})
        audit = warehouse.classify("a", data=people, prediction="hired")
        pages.add(re.sub(r"Run \d|[0-9a-f]{64}", "", page(audit, tmp_path, "sex,race")))
    [text] = pages
    assert audit.groups("race")[1]["impact_ratio"] > 0.8
    said = re.findall(
        r"(?:guideline,|four fifths:)[^<]*", text.partition("By race")[2].partition("Summary")[0]
    )
    assert said == [
        "guideline, even allowing for chance: black (impact ratio at most 0.34, upper limit 0.55).",
        "four fifths: mixed.",
    ]
    assert "of 47" in text
    found = sheets(audit, tmp_path, "sex,race")
    assert found["By race"][["size", "size_with_hidden"]].to_numpy().tolist() == [
        [200, 200],
        [44, 47],
        [600, 604],
    ]
    assert found["By sex"].hidden.tolist() == [False, False, True]


@pytest.mark.parametrize("seed", range(6))
def test_the_bounds_of_a_ratio_are_those_of_every_outcome_that_the_hidden_could_have(warehouse, seed):
    random, races = np.random.default_rng(seed), list("abc")
    sizes, hidden = random.integers(20, 60, 3), random.integers(0, 5, 3)
    hired = random.binomial(sizes, [0.6, 0.5, 0.4])
    cells = {("f", race): cell for race, *cell in zip(races, hired, sizes, strict=True)}
    cells |= {("x", race): (0, size) for race, size in zip(races, hidden, strict=True)}
    audit = warehouse.classify("a", data=by_sex_and_race(cells), prediction="hired")
    worlds = (hired + np.array(list(itertools.product(*map(range, hidden + 1))))) / (sizes + hidden)
    for reference, against in ((None, worlds.max(axis=1, keepdims=True)), ("race=b", worlds[:, [1]])):
        question = DecisionQuestion(by=("race",), reference=reference)
        shown = group_table(outcomes_of(audit._run, question.but(where=("sex=f",))))
        found = impact_ratios(shown, asked_cells(outcomes_of(audit._run, question)))
        least, most, _ = np.array(list(found.values())).T
        np.testing.assert_allclose(least, (worlds / against).min(axis=0))
        np.testing.assert_allclose(most.clip(max=1), (worlds / against).max(axis=0).clip(max=1))


def test_the_strength_of_a_verdict_and_a_finding_allow_for_the_hidden(warehouse, tmp_path):
    cells = {(sex, race): cell for sex in "fm" for race, cell in (("white", (150, 300)), ("black", (2, 12)))}
    people = by_sex_and_race(cells | {("x", "black"): (4, 4), ("y", "black"): (4, 4)})
    audit = warehouse.classify("a", data=people, prediction="hired")
    assert "could be chance: black (impact ratio 0.75)" in page(audit, tmp_path, "sex,race", suppress=0)
    text = html.unescape(page(audit, tmp_path, "sex,race"))
    assert "could be chance: black (impact ratio at most 0.75)" in text
    assert re.search("“black”[^<]* It leaves out 8 of that group's 32 members", text)


def test_a_best_group_that_is_hidden_in_part_or_whole_gives_no_all_clear(warehouse, tmp_path):
    cells = {("f", "best"): (18, 18), ("x", "best"): (3, 3), ("f", "rest"): (50, 100), ("x", "rest"): (1, 2)}
    audit = warehouse.classify("a", data=by_sex_and_race(cells), prediction="hired")
    assert f"rest (impact ratio at most {52 / 102 / (18 / 21):.2f}" in page(audit, tmp_path, "sex,race")
    people = by_sex_and_race(cells | {("f", "other"): (48, 100)})
    text = page(warehouse.classify("a", data=people, prediction="hired"), tmp_path, "race", suppress=30)
    assert "either side of four fifths: best, other, rest." in text
    assert "None of the groups" not in text


def test_a_ratio_under_four_fifths_says_whether_it_could_be_chance(warehouse, tmp_path):
    cells = {
        ("f", "best"): (500, 1000),
        ("f", "far"): (200, 1000),
        ("f", "near"): (380, 1000),
        ("f", "few"): (7, 20),
    }
    text = page(warehouse.classify("a", data=by_sex_and_race(cells), prediction="hired"), tmp_path, "race")
    for words in ("allowing for chance: far (", "may be above 0.80: near (", "could be chance: few ("):
        assert words in text
