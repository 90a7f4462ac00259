import json
import re

import pytest
from plotly.io.json import to_json_plotly

from evenhand_dashboard.pages import more_options, tabs
from evenhand_warehouse.question import Question


@pytest.fixture(scope="module")
def explore(examples, as_the_owner):
    analysis = examples.analyse("audit=scored")
    return json.dumps(json.loads(to_json_plotly(tabs.layout(analysis.store, analysis.run, analysis.view))))


# `binary` has a chip and no box, `base` is for the kinds that measure against one, and the list for `order`
# is drawn once an attribute is chosen. The boxes for `categorical` and `log` are drawn once a control is.
WITHOUT_A_BOX_AT_FIRST = {"binary", "base", "order", "categorical", "log"}


@pytest.mark.parametrize("name", sorted(Question.options().keys() - WITHOUT_A_BOX_AT_FIRST))
def test_a_shared_option_has_a_control_with_the_label_that_messages_use(explore, name):
    assert re.search(f'"(label|children)": "{Question.options()[name].option.label}( by)?"', explore)


def test_every_control_made_by_hand_is_of_a_shared_option():
    assert Question.options().keys() >= more_options.MADE_BY_HAND
