import flask
import pytest

from evenhand_dashboard.auth.sessions import OWNER
from tests.dashboard.examples import Examples


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    return Examples(tmp_path_factory.mktemp("examples"))


@pytest.fixture(scope="module")
def as_the_owner():
    """Lets pages be laid out with no request."""
    with flask.Flask(__name__).app_context():
        flask.g.person = OWNER
        yield
