"""The page of a new audit, as its route draws it from a link, and the jobs that it queues."""

import io
import json
from urllib.parse import urlencode

import pytest

from evenhand._jobs import reader
from evenhand._jobs.forms import all_forms
from evenhand._jobs.reviewing import Reviewer
from evenhand._jobs.workshop import Workshop
from evenhand_dashboard.pages.team import entries, new_audit
from evenhand_dashboard.state import View
from evenhand_dashboard.workshop import Entries
from evenhand_pipeline.reading import glances
from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.messages import mentions

pytestmark = pytest.mark.usefixtures("as_the_owner")

PEOPLE = "sex,hired\n" + "f,yes\nm,no\n" * 20
GOOD = {"ask.adverse.hired.yes": "good"}


def upload(store, content=PEOPLE, name="New Hires 2025.csv"):
    return store.uploads.add(name, io.BytesIO(content.encode()), "ana").id


def respond(store, parameters, *, start=False, workshop=Reviewer):
    view = View.from_query(urlencode(parameters, doseq=True))
    return new_audit.respond(store, workshop(store), view, is_starting=start)


def elements(trees):
    for tree in trees:
        if not isinstance(tree, str):
            yield tree
            yield from elements(tree[2])


def controls(answer):
    return {
        attributes["name"]: attributes
        for _, attributes, _ in elements(answer["content"])
        if "name" in attributes
    }


def invalid(answer):
    return [name for name, attributes in controls(answer).items() if "aria-invalid" in attributes]


@pytest.mark.parametrize("form", all_forms())
def test_a_form_has_a_control_for_each_of_its_fields(store, form):
    fields = {field.name for field in all_forms()[form].fields} - {"dataset"}
    assert fields <= set(controls(respond(store, {"form": form})))


@pytest.mark.parametrize("form", all_forms())
def test_a_form_holds_no_unworded_option(store, form):
    assert mentions(json.dumps(respond(store, {"form": form}, start=True), ensure_ascii=False)) == []


def test_a_link_fills_in_a_form(store):
    link = {"form": "classify", "name": "a", "data": upload(store), "prediction": "hired", "adverse": "1"}
    respond(store, link, start=True)
    assert store.jobs.get(1).request["values"] == {
        "data": link["data"],
        "prediction": ["hired"],
        "adverse": True,
    }


def test_a_link_sets_a_models_parameter(store):
    edges = upload(store, "source,target\na,b\n")
    link = {"form": "rank", "edges": edges, "models": ["degree", "pagerank"], "model.pagerank.damping": "0.5"}
    respond(store, link, start=True)
    assert store.jobs.get(1).request["values"]["models"] == {"degree": {}, "pagerank": {"damping": "0.5"}}


def test_a_file_beside_a_form_is_the_forms_first(store):
    assert "40 rows" in json.dumps(respond(store, {"form": "classify", "file": upload(store)}))


def test_a_name_is_proposed_after_the_file(store):
    assert controls(respond(store, {"file": upload(store)}))["name"]["data-value"] == "new_hires_2025"


def test_the_name_of_another_audit_is_not_proposed(store):
    assert (
        controls(respond(store, {"file": upload(store, name="Hiring.csv")}))["name"]["data-value"]
        == "hiring_2"
    )


def test_a_start_leads_to_its_job(store):
    assert respond(store, {"file": upload(store)} | GOOD, start=True) == {"visit": "?page=jobs&job=1"}


def test_a_start_that_is_sent_twice_queues_once(store):
    for _ in range(2):
        respond(store, {"file": upload(store)} | GOOD, start=True)
    assert len(store.jobs.recent()) == 1


@pytest.mark.parametrize(
    "parameters", [{}, GOOD | {"name": "two words"}, GOOD | {"name": ""}, GOOD | {"id": "sex"}]
)
def test_nothing_is_queued_while_a_question_is_open_or_anything_is_wrong(store, parameters):
    respond(store, {"file": upload(store)} | parameters, start=True)
    assert store.jobs.recent() == []


def test_a_bad_name_is_refused_at_its_box(store):
    assert invalid(respond(store, {"file": upload(store), "name": "two words"})) == ["name"]


def test_a_wrong_file_clears_no_field(store):
    answer = respond(store, {"form": "classify", "data": upload(store, "%PDF-1.7"), "prediction": "hired"})
    ticked = [attributes for _, attributes, _ in elements(answer["content"]) if "checked" in attributes]
    assert [(each["name"], each["value"]) for each in ticked] == [("prediction", "hired")]


def test_a_file_that_was_removed_is_said_to_be(store):
    assert "has been removed" in json.dumps(respond(store, {"file": "gone"}))


def test_a_job_opens_as_it_was_sent(store):
    respond(
        store,
        {"file": upload(store, PEOPLE.replace("sex", "score"))}
        | GOOD
        | {"ask.outcome": "hired", "ask.sensitive": "score"},
        start=True,
    )
    sent = store.jobs.get(1).request
    store.jobs.cancel(1, "ana")
    respond(store, {"job": 1}, start=True)
    assert store.jobs.get(2).request == {"form": sent["form"], "values": sent["values"]}


def test_the_link_to_the_full_form_keeps_the_values(store):
    workshop = Reviewer(store)
    values = {
        "edges": "e",
        "sensitive": ["a", "b"],
        "undirected": True,
        "models": {"pagerank": {"damping": "0.5"}},
    }
    view = View.from_query(entries.link_to_form(workshop.forms["rank"], "a", values))
    assert entries.entries_in(view, store, workshop).values == values


def test_a_value_far_down_a_large_file_is_asked_about_before_a_start(store, monkeypatch):
    monkeypatch.setattr(glances, "MAX_CELLS", 20)
    monkeypatch.setattr(glances, "MIN_ROWS", 10)
    answer = respond(store, {"file": upload(store, PEOPLE + "f,withdrew\n")} | GOOD, start=True)
    assert "ask.counts.hired.withdrew" in controls(answer)


class SlowWorkshop(Reviewer):
    def review(self, entries):
        raise TooLargeError("It took too long.")


def test_a_form_whose_files_take_too_long_to_check_can_still_start(store):
    link = {"form": "classify", "name": "a", "data": upload(store), "prediction": "hired"}
    assert "visit" in respond(store, link, start=True, workshop=SlowWorkshop)


@pytest.mark.slow
def test_another_process_reviews_as_this_one_does(store):
    entered = Entries(dropped=upload(store), answers={"adverse.hired.yes": ["good"]})
    assert Workshop(store).review(entered).census == Reviewer(store).review(entered).census


@pytest.mark.slow
def test_a_reader_that_ran_out_of_time_is_replaced(store, monkeypatch):
    workshop, entered = Workshop(store), Entries(dropped=upload(store))
    with monkeypatch.context() as patch, pytest.raises(TooLargeError):  # noqa: PT012
        patch.setattr(reader, "MAX_SECONDS", 0)
        workshop.review(entered)
    assert workshop.review(entered).form == "classify"


def test_no_reader_is_started_while_all_are_busy(store, monkeypatch):
    started = []
    monkeypatch.setattr(reader, "MAX_PROCESSES", 1)
    readers = reader.Reader(store.folder)

    class Busy:
        def __init__(self, folder):
            started.append(folder)

        def ask(self, question):
            readers.get_ready()  # someone opens the page meanwhile

        def end_after(self, seconds):
            pass

    monkeypatch.setattr(reader, "_Process", Busy)
    readers.ask({})
    assert len(started) == 1
