import json

import pytest
from plotly.io.json import to_json_plotly

from evenhand_dashboard.pages import more_options, tabs
from evenhand_warehouse.question import Question


@pytest.fixture(scope="module")
def explore(examples, as_the_owner):
    analysis = examples.analyse("audit=scored")
    return json.dumps(json.loads(to_json_plotly(tabs.layout(analysis.store, analysis.run, analysis.view))))


# `binary` has a chip and no box, and `base` is for the kinds that measure against one.
@pytest.mark.parametrize("name", [name for name in Question.options() if name not in ("binary", "base")])
def test_a_shared_option_has_a_control_with_the_label_that_messages_use(explore, name):
    assert f'"label": "{Question.options()[name].option.label}"' in explore


def test_every_control_made_by_hand_is_of_a_shared_option():
    assert Question.options().keys() >= more_options.MADE_BY_HAND
