"""How far a search has got, its end on request, its refusals, and what its sizes mean."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.search import scan
from evenhand_warehouse.search.progress import Progress, Stage, StoppedError, watched


class Diary(Progress):
    def __init__(self):
        super().__init__()
        self.positions = []

    def move_to(self, position):
        super().move_to(position)
        self.positions.append(position)


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    random = np.random.default_rng(0)
    columns = {
        name: random.choice(list("uvwxyz")[:values], 300)
        for name, values in zip("abcde", (6, 2, 6, 3, 2), strict=True)
    }
    people = pd.DataFrame(columns).assign(y=random.random(300) < 0.4, truth=random.random(300) < 0.5)
    people["s"] = random.random(300)
    warehouse = evenhand.open(tmp_path_factory.mktemp("progress"))
    return warehouse.classify("p", data=people, prediction="y", score="s", threshold=0.5, label="truth")


@pytest.fixture(
    scope="module",
    params=[
        {"min_size": 40},
        {"depth": 5, "min_size": 1},
        {"full": True, "min_size": 1},
        {"measure": "calibration"},
    ],
    ids=str,
)
def positions(request, audit):
    diary = Diary()
    with watched(diary):
        audit.scan("a,b,c,d,e", model="s", **request.param)
    return diary.positions


def test_progress_never_goes_back(positions):
    shares = [position.share for position in positions]
    assert shares == sorted(shares)


@pytest.mark.parametrize("stage", [Stage.LISTING, Stage.SHUFFLING])
def test_a_stage_ends_with_all_its_steps_done(positions, stage):
    last = [position for position in positions if position.stage is stage][-1]
    assert last.done == last.total > 0


@pytest.mark.parametrize("stage", [Stage.COUNTING, Stage.LISTING, Stage.SHUFFLING])
def test_a_search_can_be_ended_in_a_stage(audit, stage):
    progress = Progress(lambda: progress.position.stage is stage)
    with watched(progress), pytest.raises(StoppedError):
        audit.scan()


def test_too_many_attributes_are_refused_before_anything_is_counted(warehouse, monkeypatch):
    columns = {f"c{number}": ["a", "b"] * 20 for number in range(130)}
    wide = warehouse.classify("wide", data=columns | {"y": [True, False] * 20}, prediction="y")
    monkeypatch.delattr(scan, "count_cells")
    with pytest.raises(TooLargeError, match="366,275 sets of attributes"):
        wide.scan()


def test_a_groups_members_are_its_size_in_the_group_table(audit):
    sizes = {row["a"]: row["size"] for row in audit.groups("a", measure="fpr")}
    assert {row["a"]: row["members"] for row in audit.scan("a", measure="fpr", min_size=1)} == sizes


def test_the_terminal_heads_the_members_size_and_those_who_count_counted(audit):
    result = audit.scan("b", measure="fpr")
    first = next(iter(result))
    [line] = [line for line in repr(result).splitlines() if line.startswith(f"b={first['b']}")]
    assert line.split()[1:3] == [str(first["members"]), str(first["size"])]
