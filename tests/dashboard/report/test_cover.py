"""A report's cover, and the commands that make it again."""

import re
import shlex
import subprocess
import sys
import tomllib

import pytest
from typer.testing import CliRunner

import evenhand
from evenhand import EvenhandError
from evenhand.cli import create_app
from evenhand_dashboard.report.cover import Cover
from tests.dashboard.report.applications import STAGES, TEAL, composed, two_stages
from tests.dashboard.report.reading import words

DATE = r"\d{4}-\d\d-\d\d"
AWKWARD = {"title": 'O\'Neil "&" $HOME `x` 100%s \\n <b>é', "notes": "One.\n\nTwo\x7f."}


@pytest.fixture(scope="module")
def audit(hiring):
    return hiring([("f", "a", 30, 10), ("m", "b", 30, 20)])


@pytest.fixture
def with_file(audit, tmp_path):
    def write(text):
        (tmp_path / "cover.toml").write_text(text, "utf-8")
        return words(audit, cover=tmp_path / "cover.toml")

    return write


@pytest.mark.parametrize("template", ["standard", "hiring", "adverse-impact"])
def test_every_template_takes_a_cover(audit, template):
    assert "A state agency" in words(audit, template=template, cover={"employer": "A state agency"})


@pytest.mark.parametrize("value", ["2025", "2025-03-01"])
def test_a_year_or_a_day_needs_no_quotation_marks(with_file, value):
    assert f"Period {value}" in with_file(f"period = {value}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('employor = "x"', 'cover.toml: there is no option "employor". Did you mean employer?'),
        ("period = 2024.10", "cover.toml: period takes text"),
        ("title = true", "cover.toml: title takes text"),
        ("period = 2024-2025", "cover.toml is not TOML: .*line 1"),
        (f'title = "{"x" * 301}"', "title has 301 characters"),
    ],
)
def test_a_bad_cover_is_refused(with_file, text, message):
    with pytest.raises(EvenhandError, match=message):
        with_file(text)


def test_a_path_that_the_verb_has_not_read_is_never_opened(audit):
    with pytest.raises(EvenhandError, match="no file can be read here"):
        composed(audit, cover="cover.toml")


def test_a_cover_comes_back_from_its_own_toml():
    cover = Cover.of(AWKWARD)
    assert Cover.of(tomllib.loads("\n".join(cover.as_toml()))) == cover


def test_a_title_of_ones_own_still_says_what_is_left_out(audit):
    assert composed(audit, cover={"title": "All"}, where="sex=f").title == "All, only sex=f"


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are a POSIX shell's")
def test_the_commands_make_the_same_document(tmp_path, monkeypatch):
    two_stages(["race"], TEAL).to_csv(tmp_path / "teal.csv", index=False)
    audit = evenhand.open(tmp_path / "first").funnel("teal", data=tmp_path / "teal.csv", stages=STAGES)
    asked = {"template": "adverse-impact", "reference": "race=White", "cover": AWKWARD}
    first = audit.report(output=tmp_path / "first.html", **asked).read_text("utf-8")
    [commands] = [part.commands for part in composed(audit, **asked).sections if part.commands]

    build, write_the_cover, report = commands
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVENHAND_WAREHOUSE", "second")
    subprocess.run(["sh", "-ec", write_the_cover], check=True)
    for command in (build, report):
        CliRunner().invoke(create_app(), shlex.split(command)[1:], catch_exceptions=False)
    again = (tmp_path / "report.html").read_text("utf-8")
    assert re.sub(DATE, "", again) == re.sub(DATE, "", first)
