"""The forms, and what an analyst's buttons do."""

import io

import pytest
from plotly.io.json import to_json_plotly

from evenhand._jobs.workshop import Workshop
from evenhand_dashboard.pages.team.filled_form import FilledForm
from evenhand_dashboard.workshop import Sample
from tests.support import app_of

SAMPLE = Sample(
    names=["sex", "hired"],
    rows=[["f", "Offer"]],
    size=3,
    values=[["f", "m"], ["No", "Offer", "offer"]],
    blanks=[0, 1],
)


class ReadyWorkshop(Workshop):
    """Starts no process to read an upload."""

    def sample(self, upload, role="", sheet=None):
        return SAMPLE


@pytest.fixture
def form(warehouse):
    store = warehouse._store
    upload = store.uploads.add("people.csv", io.BytesIO(b"sex,hired\n"), "ana")
    workshop = ReadyWorkshop(store)
    values = {"data": upload.id, "prediction": ["hired"]}
    return FilledForm(store=store, workshop=workshop, form=workshop.forms["classify"], values=values)


def column_box(form, name, **recognised):
    usual_boxes, _rare = form.options(**recognised)
    [box] = [box for box in usual_boxes.children if box.id == {"field": name, "part": "column"}]
    return box


def test_a_box_for_a_value_offers_each_of_the_chosen_columns_once(form):
    assert form.choices_for("positive") == ["No", "Offer"]


def test_a_preview_says_what_a_column_is_taken_for(form):
    assert "Decisions" in to_json_plotly(form.previews())


def test_a_column_that_is_newly_recognised_is_chosen(form):
    assert column_box(form, "sensitive", recognised={"sensitive": "sex"}, recognised_before={}).value == [
        "sex"
    ]


def test_a_recognised_column_that_was_cleared_stays_so(form):
    recognised = {"sensitive": "sex"}
    assert column_box(form, "sensitive", recognised=recognised, recognised_before=recognised).value == []


def press(app, **sent):
    request = {
        "output": "..notice.children...redraw.data..",
        "outputs": [{"id": "notice", "property": "children"}, {"id": "redraw", "property": "data"}],
        "inputs": [{"id": "action", "property": "data", "value": sent}],
    }
    return app.server.test_client().post("/_dash-update-component", json=request).text


def test_an_audit_that_was_removed_is_restored(store):
    app = app_of(store)
    press(app, action="remove", kind="run", key="hiring")
    assert "Restored hiring@1." in press(app, action="restore", kind="run", key="hiring")


def test_an_unknown_action_is_refused(warehouse):
    assert "no such action" in press(app_of(warehouse._store), action="purge")
