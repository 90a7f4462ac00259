import gc
import html
import os
import re
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

import evenhand
from evenhand._api.demo import build_demo
from tests.support import applicants, command_in, people_from

SLOW_FIXTURES = {"browser", "built", "built_command", "command", "dask", "data", "demo", "slow_job"}


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker("slow")


def pytest_collection_finish():
    # The libraries' own objects never become garbage, so the collector need not walk them again and again.
    gc.freeze()


@pytest.fixture(scope="session")
def data():
    """The folder of real data, with a subfolder for each set."""
    folder = os.environ.get("EVENHAND_DATA")
    if not folder:
        pytest.skip("EVENHAND_DATA does not name a folder of real data")

    def subfolder(key):
        if not (Path(folder) / key).is_dir():
            pytest.skip(f"EVENHAND_DATA has no {key}")
        return Path(folder).absolute() / key

    return subfolder


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Built once, for all of the run's processes."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root
    with FileLock(root / "demo.lock"):
        build_demo(opened := evenhand.open(root / "demo"), real=False)
    return evenhand.open(shutil.copytree(opened.folder, tmp_path_factory.mktemp("demo") / "audits"))


@pytest.fixture
def warehouse(tmp_path):
    return evenhand.open(tmp_path / "audits")


@pytest.fixture
def write(tmp_path):
    def write_file(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


@pytest.fixture
def command(tmp_path):
    """Runs evenhand in the test's folder, whose ./audits is the `warehouse` fixture."""
    return command_in(tmp_path)


@pytest.fixture
def store(warehouse):
    warehouse.classify("hiring", data=applicants(), prediction="hired", sensitive="sex")
    return warehouse._store


@pytest.fixture
def decisions(warehouse):
    def build(names, counts, **options):
        return warehouse.classify(
            "a", data=people_from(names.split(","), counts), prediction="hired", **options
        )

    return build


@pytest.fixture
def report_text(tmp_path):
    """The words of an HTML report, on one line."""

    def write(audit, by=None, **options):
        page = audit.report(by, output=tmp_path / "report.html", **options).read_text("utf-8")
        body = re.sub(r"(?s)<(script|style|title).*?</\1>", "", page)
        return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())

    return write
