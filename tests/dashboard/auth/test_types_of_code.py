"""Scripts and styles keep their types where the system's table is wrong, as Windows' registry can be."""

import mimetypes
import re

import pytest

from tests.support import app_of


@pytest.fixture
def client(warehouse, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
        assert mimetypes.guess_type(f"a{suffix}")[0] == "text/plain"
    return app_of(warehouse._store).server.test_client()


@pytest.mark.parametrize(
    ("pattern", "mimetype"),
    [(r'<script src="([^"]+)"', "text/javascript"), (r'rel="stylesheet" href="([^"]+)"', "text/css")],
)
def test_all_that_a_page_loads_has_its_type(client, pattern, mimetype):
    types = set()
    for address in re.findall(pattern, client.get("/").text):
        with client.get(address) as response:
            types.add(response.mimetype)
    assert types == {mimetype}
