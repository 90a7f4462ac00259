"""Home, as the server answers for it."""

import csv
import io
import json
import random
import shutil
from pathlib import Path

import pytest

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import as_trees
from evenhand_dashboard.figures.gap_bars import Gap, gap_bars
from evenhand_dashboard.pages import leads
from evenhand_dashboard.pages.audit_list import PER_PAGE
from evenhand_dashboard.pages.leads import Leads, Verdict, lead_of
from evenhand_dashboard.state import View
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.store.folder import Store
from tests.many_audits import multiply
from tests.support import app_of, applicants, people_from

FORMATS = Path(__file__).parents[2] / "formats"
CLEAR_GAP = [("f", 200, 40), ("m", 200, 100)]
SMALL_GAP = [("f", 40_000, 19_700), ("m", 40_000, 20_300)]
LARGE_GAP_BY_CHANCE = [("f", 25, 7), ("m", 25, 11)]


def elements(trees):
    for tree in trees:
        if not isinstance(tree, str):
            yield tree
            yield from elements(tree[2])


def text_in(trees):
    return "".join(tree if isinstance(tree, str) else text_in(tree[2]) for tree in trees)


class Reader:
    """Asks for what assets/home.js does."""

    def __init__(self, store):
        self.client = app_of(store).server.test_client()

    def ask(self, query=""):
        return self.client.get(f"/audits.json?{query}").json

    def settled(self, query=""):
        answer = self.ask(f"{query}&_opening=1")
        while True:
            waiting = [each["data-run"] for _, each, _ in elements(answer["list"]) if "aria-busy" in each]
            if not waiting and not answer["sweeping"]:
                return answer["list"]
            answer = self.ask("&".join([query, "_sweep=1", *(f"_lead={run}" for run in waiting)]))

    def names(self, query=""):
        return [text_in(children) for name, _, children in elements(self.settled(query)) if name == "h2"]

    def rows(self, query=""):
        return list(
            csv.DictReader(io.StringIO(self.client.get(f"/audits.csv?{query}").text.lstrip("\ufeff")))
        )


def build(warehouse, name, counts, names="sex"):
    data = people_from(names.split(","), counts)
    warehouse.classify(name, data=data, prediction="hired", sensitive=names.split(","))


def lead_with(warehouse, counts):
    build(warehouse, "a", counts)
    return lead_of(Analysis(warehouse._store, View((("audit", "a"),))))


@pytest.fixture
def three(warehouse):
    build(warehouse, "loans", CLEAR_GAP)
    build(warehouse, "Interviews", LARGE_GAP_BY_CHANCE)
    warehouse.rank("queue", scores={"urgency": [3.0, 2.0, 1.0]})
    for day, name in enumerate(["queue", "loans", "Interviews"], start=1):
        sql = "UPDATE runs SET created = ? WHERE audit = ?"
        warehouse._store.database.change(sql, f"2026-03-0{day}T09:00:00Z", name)
    return warehouse._store


@pytest.fixture
def worked_out(monkeypatch):
    """The audits whose leads have been worked out, one for each request."""
    audits = []

    def noting(analysis):
        audits.append(analysis.run.entry.audit)
        return lead_of(analysis)

    monkeypatch.setattr(leads, "lead_of", noting)
    monkeypatch.setattr(leads, "SECONDS_AT_A_TIME", 0)
    return audits


# The lead


def test_the_chart_has_the_counted_rates(warehouse):
    gap = lead_with(warehouse, CLEAR_GAP).gap
    assert (gap.group, gap.value, gap.reference, gap.reference_value) == (
        "sex f",
        40 / 200,
        "sex m",
        100 / 200,
    )


def test_the_lead_is_one_sentence_with_those_rates(warehouse):
    sentence = lead_with(warehouse, CLEAR_GAP).sentence
    assert sentence.startswith("Of 200 people with sex “f”, 20.0%")
    assert "against 50.0% of 200 with sex “m”" in sentence
    assert ". " not in sentence


def test_a_large_gap_that_could_be_chance_is_no_lead(warehouse):
    lead = lead_with(warehouse, LARGE_GAP_BY_CHANCE)
    assert (lead.verdict, lead.gap) == (Verdict.NONE, None)


def test_no_gap_is_not_called_fair(warehouse):
    assert "does not show that groups are treated alike" in lead_with(warehouse, LARGE_GAP_BY_CHANCE).sentence


def test_no_gap_says_how_large_a_one_could_be_hiding(warehouse):
    assert "could be hiding" in lead_with(warehouse, LARGE_GAP_BY_CHANCE).caution


def test_groups_too_small_to_compare_are_not_said_to_have_no_gap(warehouse):
    assert lead_with(warehouse, [("f", 8, 0), ("m", 8, 8)]).verdict is Verdict.UNTESTED


def test_a_real_gap_near_parity_is_called_small(warehouse):
    assert lead_with(warehouse, SMALL_GAP).verdict is Verdict.SMALL


def test_a_gap_between_two_that_are_not_the_reference_is_not_denied(warehouse):
    build(warehouse, "a", [("few", 20, 10), ("high", 2000, 1100), ("low", 2000, 900)])
    lead = lead_of(Analysis(warehouse._store, View.from_query("audit=a&reference=sex=few")))
    assert lead.sentence == "Two groups by sex differ in their selection rate by more than chance."


def test_an_audit_that_opens_on_no_groups_says_to_choose_them(warehouse):
    data = {"n": [f"case {n}" for n in range(400)], "hired": [True, False] * 200}
    warehouse.classify("a", data=data, prediction="hired")
    assert lead_of(Analysis(warehouse._store, View((("audit", "a"),)))).verdict is Verdict.UNTESTED


@pytest.mark.parametrize("seed", range(8))
def test_the_evidence_has_the_charts_numbers(warehouse, seed):
    people = applicants(seed=seed, rates=(0.6, 0.3))
    sensitive = random.Random(seed).choice([["race"], ["sex"], ["sex", "race"]])
    warehouse.classify("a", data=people, prediction="hired", sensitive=sensitive)
    lead = lead_of(Analysis(warehouse._store, View((("audit", "a"),))))
    evidence = View.from_query(lead.evidence.partition("#")[0])
    rates = people.groupby(list(evidence.texts("by"))).hired.mean()
    assert lead.gap.value == pytest.approx(rates.loc[tuple(json.loads(evidence.text("group")))])


@pytest.mark.parametrize("seed", range(40))
def test_bars_are_as_long_as_their_values_on_an_axis_from_zero(seed):
    draw = random.Random(seed)
    values = [draw.uniform(-1, 1) * 10 ** draw.randint(-4, 6), 0]
    values[1] = values[0] * draw.uniform(-1, 1)
    chart = gap_bars(Gap(Measure("m", "M", "", Form.MEAN), "a", values[0], "b", values[1]))
    styles = [each["style"] for name, each, _ in elements(as_trees(chart)) if name == "i"]
    first, second = (float(style.rpartition("width:")[2].rstrip("%")) for style in styles)
    assert second / first == pytest.approx(abs(values[1] / values[0]), abs=1e-3)


# The list


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("", ["Interviews", "loans", "queue"]),
        ("sort=oldest", ["queue", "loans", "Interviews"]),
        ("sort=size", ["loans", "Interviews", "queue"]),
        ("sort=finding", ["loans", "Interviews", "queue"]),
        ("sort=name&find=E", ["Interviews", "loans", "queue"]),
        ("find=inter", ["Interviews"]),
        ("find=URGENCY+que", ["queue"]),
        ("find=urgency+loans", []),
        ("kind=ranking", ["queue"]),
        ("finding=gap", ["loans"]),
        ("finding=none", ["Interviews"]),
        ("finding=untested&kind=classification", []),
        ("sort=x&kind=x&finding=x&list_page=x", ["Interviews", "loans", "queue"]),
        ("list_page=99", ["Interviews", "loans", "queue"]),
    ],
)
def test_a_link_searches_sorts_and_filters(three, query, names):
    assert Reader(three).names(query) == names


def test_a_small_gap_is_among_those_that_are_more_than_chance(warehouse):
    build(warehouse, "a", SMALL_GAP)
    assert Reader(warehouse._store).names("finding=gap") == ["a"]


def test_the_pages_hold_every_audit_once(store):
    multiply(store, 2 * PER_PAGE + 1)
    reader = Reader(store)
    names = [name for page in (1, 2, 3) for name in reader.names(f"list_page={page}")]
    assert sorted(names) == sorted(entry.audit for entry in store.latest())


def test_a_later_run_has_its_own_lead(warehouse):
    build(warehouse, "a", CLEAR_GAP)
    reader = Reader(warehouse._store)
    reader.settled()
    build(warehouse, "a", LARGE_GAP_BY_CHANCE)
    assert "No gap beyond chance" in text_in(reader.settled())


def test_the_download_has_each_leads_numbers(three):
    [row] = Reader(three).rows("finding=gap")
    assert (row["audit"], float(row["value"]), float(row["reference_value"])) == ("loans", 0.2, 0.5)


def test_the_download_goes_beyond_the_page(store):
    multiply(store, PER_PAGE + 2)
    assert len(Reader(store).rows()) == PER_PAGE + 2


# Damage


def subjects_of(store, name):
    [path] = Store(store.folder).run(name).paths("subjects")
    return path


def test_a_damaged_run_hides_no_other(three):
    subjects_of(three, "Interviews").write_bytes(b"")
    reader = Reader(Store(three.folder))
    assert (reader.names("finding=failed"), reader.names("finding=gap")) == (["Interviews"], ["loans"])


def test_a_damaged_run_shows_no_path(three):
    subjects_of(three, "loans").unlink()
    assert str(three.folder) not in text_in(Reader(Store(three.folder)).settled())


def test_a_run_that_is_restored_from_a_backup_has_its_lead_again(three):
    path = subjects_of(three, "loans")
    backup = path.read_bytes()
    path.unlink()
    reader = Reader(Store(three.folder))
    reader.settled()
    path.write_bytes(backup)
    assert reader.names("finding=gap") == ["loans"]


@pytest.mark.parametrize("sample", sorted(FORMATS.glob("*/warehouse")), ids=lambda path: path.parent.name)
def test_a_warehouse_of_any_format_has_leads_and_is_not_changed(tmp_path, sample):
    folder = shutil.copytree(sample, tmp_path / "audits")

    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = contents()
    store = Store(folder)
    verdicts = {lead.verdict for lead in Leads(store).of_all(store.latest()).values()}
    assert verdicts
    assert Verdict.FAILED not in verdicts
    assert contents() == before


# Hundreds of audits


def test_the_list_comes_before_any_lead(store, worked_out):
    Reader(store).ask("finding=gap")
    assert worked_out == []


def test_only_the_leads_of_the_page_are_worked_out_and_only_once(store, worked_out):
    multiply(store, 100)
    reader = Reader(store)
    reader.settled()
    assert reader.names() == worked_out
    assert len(worked_out) == PER_PAGE


def test_a_filter_says_how_many_it_has_yet_to_work_out(store, worked_out):
    multiply(store, 5)
    answer = Reader(store).ask("finding=gap&_sweep=1")
    assert "1 audit so far. 4 audits' findings are not worked out yet" in text_in(answer["list"])


def test_a_sweep_leaves_an_open_run_its_answers(store):
    multiply(store, 40)
    answer = store.run("hiring").remember("key", object)
    Reader(store).settled("finding=none")
    assert store.run("hiring").remember("key", object) is answer


def test_the_lead_of_a_run_that_is_gone_is_dropped(store):
    kept = Leads(store)
    latest = store.latest()
    kept.work_out(latest)
    kept.known([])
    assert kept.known(latest) == {}
