"""What a report of stages, attributes and sections leaves out, against a reader who tries everything."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand_warehouse.disclosure.across_tables import Place, hide_across_tables
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.kind import kind_of, outcomes_of

STAGES = ["screen", "interview", "offer"]
TABLES = [("sex",), ("race",)]
CELL = ["sex", "race", "team"]
FEWEST = 4


def generated(seed):
    """Applications, by people who recur if the seed is odd."""
    random = np.random.default_rng(seed)
    size = int(random.integers(60, 260))
    people = size // 2 if seed % 2 else size
    who = random.integers(people, size=size) if seed % 2 else np.arange(size)
    rows = pd.DataFrame({"who": who, "team": random.choice(list("xyz"), size, p=[0.6, 0.3, 0.1])})
    rows["sex"] = random.choice(list("fm"), people)[who]
    rows["race"] = random.choice(list("abcd"), people, p=[0.6, 0.28, 0.09, 0.03])[who]
    return with_stages(rows, random.choice(4, size, p=[0.3, 0.25, 0.2, 0.25]))


def with_stages(rows, stages_passed):
    for number, stage in enumerate(STAGES):
        rows[stage] = np.select([stages_passed > number, stages_passed == number], ["yes", "no"], "")
    return rows


def of_counts(counts_by_cell):
    """Applications, from how many of each sex and race passed no stage, one, two and all three."""
    cells = []
    for cell, counts in counts_by_cell.items():
        cells += [(*cell, passed) for passed in np.repeat(range(4), counts)]
    rows = pd.DataFrame(cells, columns=["sex", "race", "passed"]).assign(team="x")
    return with_stages(rows.assign(who=range(len(rows))), rows.pop("passed").to_numpy())


class Report:
    """The rows that each table counts."""

    def __init__(self, folder, rows, *, sections=True):
        self.rows = rows
        run = evenhand.open(folder).funnel("f", data=rows, stages=STAGES, person="who")._run
        outcomes = outcomes_of(run, kind_of(run).question())
        teams = Grouping(run, outcomes.question).in_order(run.attribute("team", ""))
        self.hidden = hide_across_tables(outcomes, TABLES, FEWEST, sections=teams if sections else None)
        self.counted = {}
        for place, hidden in self.hidden.items():
            flags = run.query(f"SELECT {hidden.sql or 'false'} AS out FROM {run.scan('subjects')}")["out"]
            counted = ~flags.to_numpy()
            if place.section is not None:
                counted &= (rows.team == teams.levels[place.section].label).to_numpy()
            self.counted[place] = counted

    def totals_of(self, stage):
        """Returns the rows of each printed count of who passed a stage: its own, or what comes after."""
        following = [*STAGES, None][STAGES.index(stage) + 1]
        return [
            counted & (self.rows[place.by[0]] == value).to_numpy()
            for place, counted in self.counted.items()
            if place.stage in (stage, following)
            for value in self.rows[place.by[0]].unique()
        ]

    def given_away(self, stage):
        """Tries every set of cells that has too few people at the stage."""
        came = self.rows[self.rows[stage] != ""]
        cells = [cell for _, cell in came.groupby(CELL)]
        totals = np.array(self.totals_of(stage), float)[:, [cell.index[0] for cell in cells]]
        beyond_reach = np.eye(len(cells)) - np.linalg.pinv(totals, rcond=1e-9) @ totals
        people = [set(cell.who) for cell in cells]
        sets = [(number,) for number in range(len(cells)) if len(people[number]) < FEWEST]
        for chosen in sets:
            if np.abs(beyond_reach[list(chosen)].sum(axis=0)).max() < 1e-7:
                return [tuple(cells[number].iloc[0][CELL]) for number in chosen]
            so_far = set().union(*(people[number] for number in chosen))
            others = range(chosen[-1] + 1, len(cells))
            sets += [(*chosen, other) for other in others if len(so_far | people[other]) < FEWEST]
        return []


@pytest.fixture(scope="module", params=range(4))
def report(request, tmp_path_factory):
    return Report(tmp_path_factory.mktemp("audits"), generated(request.param))


def test_no_sum_or_difference_tells_how_a_few_people_fared(report):
    assert [report.given_away(stage) for stage in STAGES] == [[], [], []]


def test_the_reader_who_tries_everything_succeeds_if_only_small_groups_are_hidden(tmp_path):
    report = Report(tmp_path, of_counts(THREE_OF_C_AT_THE_END), sections=False)
    for place in report.counted:
        if place.by == ("sex",):
            report.counted[place][:] = True
    assert report.given_away("offer")


def test_sections_cost_everyones_tables_nothing(report, tmp_path):
    alone = Report(tmp_path, report.rows, sections=False).hidden
    assert alone == {place: report.hidden[place] for place in alone}


LARGE = {cell: [10, 10, 10, 10] for cell in product("fm", "ab")}
THREE_OF_C_AT_THE_END = LARGE | {("f", "c"): [50, 10, 1, 1], ("m", "c"): [50, 10, 1, 0]}


@pytest.fixture(scope="module")
def thinning_out(tmp_path_factory):
    return Report(tmp_path_factory.mktemp("audits"), of_counts(THREE_OF_C_AT_THE_END), sections=False).hidden


def labels(groups):
    return [group.values[0] for group in groups]


def test_a_group_is_hidden_from_the_stage_at_which_it_is_small(thinning_out):
    hidden = [labels(thinning_out[Place(("race",), stage)].groups) for stage in [*STAGES, None]]
    assert hidden == [[], [], ["c"], ["c"]]


def test_its_members_are_left_out_of_the_other_table_where_subtraction_would_reach_them(thinning_out):
    in_part = [labels(thinning_out[Place(("sex",), stage)].in_part) for stage in [*STAGES, None]]
    assert in_part == [[], [], ["f", "m"], ["f", "m"]]


@pytest.mark.parametrize(("offers", "in_part"), [(1, []), (0, ["f", "m"])])
def test_enough_hidden_people_stay_in_the_other_table_unless_all_fared_alike(tmp_path, offers, in_part):
    small = {("f", "c"): [9, 9, 3 - offers, offers], ("m", "d"): [9, 9, 3, 0]}
    hidden = Report(tmp_path, of_counts(LARGE | small), sections=False).hidden
    assert labels(hidden[Place(("sex",), "offer")].in_part) == in_part


def test_a_hidden_group_stays_hidden_where_nobody_of_it_is_left(tmp_path):
    hidden = Report(tmp_path, of_counts(LARGE | {("f", "c"): [2, 0, 0, 0]}), sections=False).hidden
    assert labels(hidden[Place(("race",), "offer")].groups) == ["c"]


def test_many_rows_of_a_few_people_are_hidden(tmp_path):
    rows = of_counts(LARGE | {("f", "c"): [10, 10, 15, 15]})
    rows.loc[rows.race == "c", "who"] = np.resize([1000, 1001], 50)
    assert labels(Report(tmp_path, rows, sections=False).hidden[Place(("race",), "screen")].groups) == ["c"]
