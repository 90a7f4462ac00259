import pytest

import evenhand
from tests.support import people_from


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A warehouse for the audits that several tests of a file read."""
    return evenhand.open(tmp_path_factory.mktemp("reports") / "audits")


@pytest.fixture(scope="module")
def hiring(shared):
    """Builds an audit from rows of (sex, race, applicants, hired)."""

    def build(counts):
        return shared.classify("a", data=people_from(["sex", "race"], counts), prediction="hired")

    return build
