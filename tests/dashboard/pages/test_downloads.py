import csv

import pytest

from tests.dashboard.examples import MARKUP
from tests.support import app_of


@pytest.fixture(scope="module")
def client(examples):
    examples.audit("network")
    examples.audit("odd")
    return app_of(examples.store).server.test_client()


def name_of(client, link):
    return client.get(link).headers["Content-Disposition"]


def test_a_download_keeps_formulas_from_running(client):
    rows = csv.DictReader(client.get("/numbers/groups.csv?audit=odd").text.splitlines())
    assert [row[MARKUP] for row in rows] == [MARKUP, "'=1+1", ""]


def test_a_bad_link_is_refused(client):
    assert client.get("/numbers/groups.csv?audit=network&top=many").status_code == 400


def test_a_refusal_is_plain_text(client):
    assert client.get("/numbers/groups.csv?audit=network&top=many").mimetype == "text/plain"


def test_a_download_is_named_for_its_view(client):
    name = name_of(client, "/numbers/groups.csv?audit=network&by=gender&model=inform&where=posts>=5")
    assert 'filename="network-run-1-inform-gender-posts-from-5-groups.csv"' in name


@pytest.mark.parametrize("options", [("top=20", "top=30"), ("where=posts>-5", "where=posts>5")])
def test_views_that_differ_have_downloads_of_different_names(client, options):
    first, second = (name_of(client, f"/numbers/groups.csv?audit=network&by=gender&{own}") for own in options)
    assert first != second


@pytest.mark.parametrize(("suppress", "private"), [(5, False), (0, True)])
def test_a_report_that_hides_nothing_is_named_private(client, examples, suppress, private):
    examples.audit("scored")
    assert ("PRIVATE" in name_of(client, f"/report.xlsx?audit=scored&by=team&suppress={suppress}")) == private
