"""What every kind of audit gets from shared code. Each builder's demo is put through all of it."""

import csv
import io
import json
import pickle
import zipfile

import flask
import pyarrow.parquet as pq
import pytest
from plotly.io.json import to_json_plotly

import evenhand
from evenhand._jobs.workshop import Workshop
from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import OWNER
from evenhand_dashboard.pages import group_panels, tabs, why
from evenhand_dashboard.pages.kind_page import Page
from evenhand_dashboard.state import View
from evenhand_pipeline.builder import builders
from evenhand_warehouse import registry
from evenhand_warehouse.asking import question_options
from evenhand_warehouse.kind import kind_of, outcomes_of
from evenhand_warehouse.messages import mentions
from evenhand_warehouse.question import Question
from evenhand_warehouse.sql.examples import examples
from evenhand_warehouse.sql.views import answering

pytestmark = pytest.mark.slow

VERBS = ("groups", "scan", "compare", "history", "check")


@pytest.fixture(scope="module", params=list(builders()))
def builder(request):
    return builders()[request.param]


@pytest.fixture(scope="module")
def built(builder, tmp_path_factory):
    """A warehouse with two runs of the builder's demo, which are alike."""
    warehouse = evenhand.open(tmp_path_factory.mktemp(builder.verb))
    options = builder.demo().options
    for _ in range(2):
        getattr(warehouse, builder.verb)("a", **options)
    return warehouse


@pytest.fixture(scope="module")
def audit(built):
    return built["a"]


@pytest.fixture(scope="module")
def outcomes(audit):
    return outcomes_of(audit._run, kind_of(audit._run).question())


@pytest.fixture(scope="module")
def results(audit, outcomes):
    rule = f"{outcomes.tested.name}>=@previous-0.5"
    options = {"check": {"require": rule, "model": audit.models[-1]}}
    return {verb: getattr(audit, verb)(**options.get(verb, {})) for verb in VERBS}


@pytest.fixture
def analysis(built):
    with flask.Flask(__name__).app_context():
        flask.g.person = OWNER
        yield Analysis(built._store, View.from_query("audit=a"))


def refuse_constants(name):
    pytest.fail(f"{name} is not JSON")


def test_every_kind_has_a_builder():
    assert {builder.kind for builder in builders().values()} == set(registry.KINDS)


def test_a_builder_stores_its_kind(builder, audit):
    assert audit.kind == builder.kind


def test_its_demo_says_that_it_is_generated(builder):
    assert builder.demo().origin.startswith("Generated data")


def test_its_demo_has_two_models_to_compare_or_else_stages(audit, outcomes):
    assert max(len(audit.models), len(outcomes.stages)) >= 2


def test_its_command_has_a_flag_for_each_option(builder, command):
    shown = command(builder.verb, "--help").stdout
    listed = [each for each in builder.options() if each.option.listed and not each.option.python_only]
    assert [each.flag for each in listed if each.flag not in shown] == []


def test_its_form_has_a_box_for_a_file(builder, built):
    form = Workshop(built._store).forms[builder.verb]
    assert {"file", "files"} & {field.kind for field in form.fields}


def test_its_stored_files_are_whole(built):
    assert list(built.verify()) == []


def test_the_groups_hold_every_subject_once(results, outcomes):
    assert sum(row["size"] for row in results["groups"]) == outcomes.size


def test_each_value_lies_in_its_interval(results, outcomes):
    name = outcomes.tested.name
    assert all(row[f"{name}_low"] <= row[name] <= row[f"{name}_high"] for row in results["groups"])


def test_a_filter_gives_that_group_alone(audit, results, outcomes):
    row = json.loads(results["groups"].to_json())["groups"][0]
    [alone] = audit.groups(where=row["group"])
    assert alone[outcomes.tested.name] == pytest.approx(row[outcomes.tested.name])


def test_a_search_tries_some_groups(results):
    assert results["scan"].summary["searched"] > 1


def test_every_model_is_compared(audit, results):
    assert [row["model"] for row in results["compare"]] == audit.models


def test_history_finds_no_change_between_like_runs(results):
    assert {row["change"] for row in results["history"] if row["run"] == 2} == {0}


def test_a_gate_passes_a_run_that_is_like_the_last(results):
    assert results["check"].passed


def test_a_gate_fails_a_rule_that_cannot_be_met(audit, outcomes):
    assert not audit.check(require=f"{outcomes.tested.name}<=-1", model=audit.models[-1], fail_on="estimate")


def test_a_gate_judges_one_model_against_another(audit, outcomes):
    if len(audit.models) == 1:
        pytest.skip("a record of stages has one model")
    rule = f"{outcomes.tested.name}>=@base-0.5"
    check = audit.check(require=rule, model=audit.models[-1], base=audit.models[0])
    assert any(row["before"] is not None for row in check)


@pytest.mark.parametrize("verb", VERBS)
def test_json_is_strict(results, verb):
    assert json.loads(results[verb].to_json(), parse_constant=refuse_constants)


@pytest.mark.parametrize("verb", VERBS)
def test_csv_has_a_line_for_each_row(results, verb):
    assert len(list(csv.DictReader(io.StringIO(results[verb].to_csv())))) == len(results[verb])


@pytest.mark.parametrize("verb", VERBS)
def test_no_option_is_left_unnamed(results, verb):
    result = results[verb]
    assert mentions(" ".join([str(result), result.to_json(), result._repr_html_(), *result.warnings])) == []


@pytest.mark.parametrize("verb", VERBS)
def test_a_result_can_be_pickled(results, verb):
    assert str(pickle.loads(pickle.dumps(results[verb]))) == str(results[verb])


@pytest.mark.parametrize("verb", ["groups", "scan", "compare", "history"])
def test_a_result_plots(results, verb):
    assert results[verb].plot().data


def test_the_options_of_other_kinds_are_refused(audit):
    own = kind_of(audit._run).question.options()
    for name in question_options().keys() - own.keys():
        with pytest.raises(evenhand.EvenhandError, match=f"{name}= does not apply to a, "):
            audit.groups(**{name: 7})


def test_a_report_names_the_measure(audit, outcomes, report_text):
    assert outcomes.tested.title in report_text(audit)


def test_a_report_can_list_individuals(audit, results, report_text):
    one_group = json.loads(results["groups"].to_json())["groups"][0]["group"]
    assert "This report lists individuals" in report_text(audit, where=one_group, individuals=True)


def test_a_report_can_be_a_workbook(audit, tmp_path):
    assert zipfile.is_zipfile(audit.report(output=tmp_path / "report.xlsx"))


def test_the_export_has_every_subject(audit, tmp_path):
    assert pq.read_table(audit.export(tmp_path)["subjects"]).num_rows == audit.subjects


def test_its_main_view_has_each_model(built, audit):
    view = kind_of(audit._run).main_view.name
    assert {row["model"] for row in built.sql(f"SELECT DISTINCT model FROM a.{view}")} == set(audit.models)


def test_its_example_queries_run(built, audit):
    store = built._store
    first, last = store.catalog.history("a")
    for query in examples(audit._run, first).values():
        with answering(query, store.catalog.entries(), store.open, last) as result:
            assert result.columns


def test_the_default_page_is_laid_out(analysis):
    page = Page()
    layout = to_json_plotly(
        [page.sidebar(analysis.run), *page.explore(analysis.run), *page.why(analysis.run)]
    )
    assert [panel.name for panel in page.panels if f'"{panel.name}"' not in layout] == []


def test_the_default_page_has_a_control_for_each_option_of_the_kind(analysis, monkeypatch):
    monkeypatch.setattr(tabs, "page_of", lambda run: Page())
    layout = to_json_plotly(tabs.layout(analysis.store, analysis.run, analysis.view))
    own = kind_of(analysis.run).question.options().keys() - Question.options().keys()
    assert [name for name in own if f'"{name}"' not in layout] == []


ALWAYS_DRAWN = [panel for panel in (*Page.panels, group_panels.GROUPS) if panel not in why.AFTER_CONTROLS]


@pytest.mark.parametrize("panel", ALWAYS_DRAWN, ids=lambda panel: panel.name)
def test_the_default_page_draws(analysis, panel):
    has_no_other_attribute = len(analysis.run.manifest.attributes) == len(analysis.question.by)
    takes_no_room = has_no_other_attribute and panel in (why.USUAL.controls, why.USUAL.strata)
    drawn = panel.draw(analysis)
    assert bool(drawn.body or drawn.note) != takes_no_room


@pytest.mark.parametrize("tab", ["explore", "search", "why", "compare", "history"])
def test_every_panel_of_its_own_tabs_draws(analysis, tab):
    view = analysis.view.changed({"tab": tab})
    layout = to_json_plotly(tabs.layout(analysis.store, analysis.run, view))
    on_the_tab = Analysis(analysis.store, view)
    tabs.settings(on_the_tab)
    drawn = [panel.draw(on_the_tab) for name, panel in tabs.PANELS.items() if f'"{name}-title"' in layout]
    assert len(drawn) >= 3
