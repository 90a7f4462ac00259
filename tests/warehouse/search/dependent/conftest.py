"""Small generated logs, with each row's outcome worked out apart from the product."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.groups.cells import count_cells
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.search.dependent.searched import Dependent
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.space import explore
from tests.search_logs import Log

TOP = 3
OVER = ("gender", "age", "job", "shown")
MIN_SIZE = 10


class Example(NamedTuple):
    """An audit and its rows, in which `x` is a place in the top and `e` the chance of one."""

    audit: evenhand.Audit
    rows: pd.DataFrame

    def scan(self, over=OVER, **options):
        return self.audit.scan(over, **{"top": TOP, "min_size": MIN_SIZE} | options)

    def searched(self, over=OVER, **asked):
        run = self.audit._run
        question = question_for(run, {"top": TOP, "min_size": MIN_SIZE} | asked)
        outcomes = outcomes_of(run, question)
        measure = outcomes.tested
        partitions = [Grouping(run, question).of(run.attribute(name, "over")) for name in over]
        cells = count_cells(outcomes, partitions, [measure])
        return Dependent.of(outcomes, measure, explore(cells, cells[measure], SearchOptions(), MIN_SIZE))

    def holds(self, conditions):
        """Returns which rows have all of some attributes' values. None is missing."""
        flags = np.ones(len(self.rows), bool)
        for name, value in conditions.items():
            flags &= self.rows[name].isna() if value is None else self.rows[name] == value
        return np.asarray(flags)


def _example(folder, log):
    rows = log.rows(np.random.default_rng(1))
    audit = evenhand.open(folder).queries("log", results=rows, score="score", sensitive="gender")
    scores = rows.groupby("query")["score"]
    x = (scores.rank(ascending=False) <= TOP).astype(float)
    return Example(audit, rows.assign(x=x, e=TOP / scores.transform("size")))


@pytest.fixture(scope="package")
def recurring(tmp_path_factory):
    log = Log(queries=60, people=150, pools=(6, 20), stars=0.04, women_recur=2, sorting=2, unknown=0.1)
    return _example(tmp_path_factory.mktemp("recurring"), log)


@pytest.fixture(scope="package")
def once(tmp_path_factory):
    return _example(tmp_path_factory.mktemp("once"), Log(queries=60, people=None, pools=(6, 20), sorting=2))


@pytest.fixture(scope="package")
def biased(tmp_path_factory):
    return _example(tmp_path_factory.mktemp("biased"), Log(queries=200, people=400, bias=1.5, first_shown=3))
