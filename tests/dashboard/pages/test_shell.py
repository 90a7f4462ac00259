import json

import pytest
from dash import html
from plotly.io.json import to_json_plotly

from evenhand._jobs.workshop import Workshop
from evenhand_dashboard.pages import sharing
from evenhand_dashboard.pages.readable_text import with_readable_text
from evenhand_dashboard.pages.shell import page_for
from evenhand_dashboard.state import View
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.folder import Store

pytestmark = pytest.mark.usefixtures("as_the_owner")


def text_of(store, query, **options):
    page = with_readable_text(page_for(store, Workshop(store), View.from_query(query), **options))
    return json.dumps(json.loads(to_json_plotly(page)), ensure_ascii=False)


def test_an_empty_warehouse_leads_to_a_new_audit(tmp_path):
    assert '"Start with a file", "className": "primary", "href": "?page=new"' in text_of(Store(tmp_path), "")


def test_an_unknown_audit_is_answered_with_the_nearest_name(examples):
    examples.audit("scored")
    assert "Did you mean" in text_of(examples.store, "audit=scord")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("", "Which groups come off worse"),
        ("page=data", "Nothing has been uploaded"),
        ("page=jobs", "one at a time"),
        ("page=removed", "Nothing has been removed"),
        ("page=new", "asks only what it cannot tell"),
        ("audit=hiring&tab=sql", "Any run is a schema"),
    ],
)
def test_a_link_opens_its_page(store, query, words):
    assert words in text_of(store, query)


def test_a_tooltip_is_worded():
    assert with_readable_text(html.Span(title=option("seed"))).title == "seed="


def test_a_saved_view_keeps_its_note_when_its_link_is_tidied(store):
    saved = "?audit=hiring@1&by=sex&within=sex"
    sharing.save(store, title="By sex", note="For counsel", link=saved)
    assert "For counsel" in text_of(store, "?audit=hiring@1&by=sex", arrived=View.from_query(saved))
