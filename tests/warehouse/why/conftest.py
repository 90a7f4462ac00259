import itertools

import pytest

import evenhand
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kind import outcomes_of


def table_of(warehouse, name, **options):
    run = warehouse._store.run(name)
    return group_table(outcomes_of(run, question_for(run, options)))


@pytest.fixture(scope="module")
def tabled(tmp_path_factory):
    """Gives the group table of some people's decisions, whose outcome is `hired`."""
    warehouse = evenhand.open(tmp_path_factory.mktemp("why"))
    numbers = itertools.count()

    def build(people, by="sex", *, building=None, **options):
        name = f"audit{next(numbers)}"
        warehouse.classify(name, data=people, **(building or {"prediction": "hired"}))
        return table_of(warehouse, name, by=by, **options)

    return build


@pytest.fixture(scope="module")
def paid(tmp_path_factory):
    """Gives an audit of some people's `pay`."""
    warehouse = evenhand.open(tmp_path_factory.mktemp("paid"))
    numbers = itertools.count()

    def build(people, **options):
        return warehouse.amounts(f"audit{next(numbers)}", data=people, amount="pay", **options)

    return build
