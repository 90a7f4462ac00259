"""A link to another run carries the view's choices, which that run may have no use for."""

import pytest

from tests.support import app_of


@pytest.fixture
def get(warehouse):
    for teams in (["a", "b"], ["a", "c"]):
        people = {"team": teams * 20, "hired": [True, True, False, False] * 10}
        warehouse.classify("a", data=people, prediction="hired")
    return app_of(warehouse._store).server.test_client().get


def test_an_order_that_names_a_value_of_another_run_is_dropped(get):
    answer = get("/panels.json?audit=a@1&by=team&order=team=c%2Ba&_settings=1").json
    assert answer["dropped"] == ["order"]
