"""The view as one file, for a link or for the Report dialog."""

import threading

import flask

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.guard import refusal
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.labels import naming_by_labels
from evenhand_dashboard.pages.downloads import attachment
from evenhand_dashboard.pages.few_people import refuse_a_list_of_amounts
from evenhand_dashboard.pages.panels import explain
from evenhand_dashboard.pages.report_dialog import COVER_PREFIX
from evenhand_dashboard.report import files
from evenhand_dashboard.report.cover import Cover
from evenhand_dashboard.report.options import BEYOND_THE_LAW, DEFAULT_SUPPRESS, ReportOptions
from evenhand_dashboard.state import View
from evenhand_warehouse.disclosure.sex_and_race import named_as_sex_or_race, sex_and_race
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.messages import naming_options, option
from evenhand_warehouse.pay.sexes import attribute_of_sex, men_and_women
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.folder import Store

MAX_WRITERS = 2  # the server's other threads are for pages


def register(server: flask.Flask, store: Store) -> None:
    """Serves /report.html and its other forms, whose parameters are a view's and a report's options.

    A link gets them, and the Report dialog posts to them, which keeps a cover's texts out of any log.
    """
    writers = threading.Semaphore(MAX_WRITERS)

    @server.route("/report.<any(html, xlsx):suffix>", methods=["GET", "POST"])
    @server.route("/report.<any(pdf, docx):suffix>", methods=["GET", "POST"])
    def report(suffix: str) -> flask.Response:
        view = _view_asked()
        if not writers.acquire(blocking=False):
            return refusal(429, "The server is busy with other reports. Try again in a moment.")
        try:
            return _download(store, view, suffix)
        except EvenhandError as error:
            return refusal(400, explain(error))
        finally:
            writers.release()


def _view_asked() -> View:
    """Returns a request's parameters. The dialog's template sets aside what it has no place for."""
    if flask.request.method != "POST":
        return View.from_query(flask.request.query_string.decode(errors="replace"))
    view = View.from_query(flask.request.get_data().decode(errors="replace"))
    if view.text("template") == "hiring":
        return view.changed({"hiring": "1"})
    if view.text("template") == "adverse-impact":
        return view.changed(dict.fromkeys([*BEYOND_THE_LAW, "controls", "categorical", "log"]))
    if view.text("template") == "pay":
        strata = ["within"] if view.text("each") else []
        return view.changed(dict.fromkeys([*BEYOND_THE_LAW, "measure", *strata]))
    return view


def _cover(view: View) -> Cover | None:
    """Returns the cover whose texts a request gives, if it gives any."""
    texts = {key: text for key in Cover.options() if (text := view.text(COVER_PREFIX + key))}
    with naming_options(naming_by_labels(Cover.options().values())):
        try:
            cover = Cover.of(texts)
        except EvenhandError as error:
            raise EvenhandError(str(error)) from error  # worded now, with the cover's own labels
    return cover if cover.filled() else None


def _download(store: Store, view: View, suffix: str) -> flask.Response:
    given = view.given(ReportOptions.options().values()) | {"output": f"report.{suffix}"}
    if "cover" in given:
        raise EvenhandError(
            f"A link cannot name a cover's file. Give its texts, as in {COVER_PREFIX}title=…."
        )
    if cover := _cover(view):
        given["cover"] = cover
    if view.switch("hiring"):  # this sets aside what the page behind the dialog has chosen
        given = {name: value for name, value in given.items() if name not in BEYOND_THE_LAW}
        given["template"] = "hiring"
    options = ReportOptions.of(given)
    if options.individuals and not visitor().is_analyst:
        return refusal(403, "Only an analyst may list individuals.")

    analysis = Analysis(store, view)
    if options.suppress < DEFAULT_SUPPRESS:
        refuse_a_list_of_amounts(analysis)
    question = _question(analysis, options)
    content, _ = files.written(analysis.run, question, options)
    name: str = options.template
    if options.individuals or options.suppress < DEFAULT_SUPPRESS:
        name += "-PRIVATE"  # the copy for counsel must not be taken for the one to publish
    headers = attachment(analysis.run, question, f"{name}.{suffix}")
    return flask.Response(content, mimetype="application/octet-stream", headers=headers)


def _question(analysis: Analysis, options: ReportOptions) -> Question:
    """Returns the view's question. The hiring tables are by sex and race, if it is clear which those are."""
    question = analysis.question
    if options.template == "adverse-impact":
        return question.but(by=_attributes_to_test(analysis))
    if options.template == "pay":
        return _question_of_pay(analysis)
    if options.template != "hiring":
        return question
    by = sex_and_race(analysis.run) or question.by
    if analysis.view.switch("hiring"):  # this sets aside how the page behind the dialog is grouped
        return question.without_groups().without_controls().but(by=by)
    if analysis.view.texts("by"):  # a link that names the template does just as the command would
        return question
    return question.but(by=by)


def _question_of_pay(analysis: Analysis) -> Question:
    """Returns the question of the pay report. A link does just as the command would."""
    question = analysis.question
    run = analysis.run
    if flask.request.method != "POST":
        return question if analysis.view.texts("by") else question.but(by=())
    payroll = kind_of(run).payroll(run)
    if payroll and question.model:
        in_view = payroll.component(run.model(question.model, option("model")).label)
        if in_view.variable:  # the report covers that in any case
            question = question.but(model=None)
    sex = attribute_of_sex(run)
    if sex is None or not analysis.view.switch("by_sex"):
        return question
    question = question.but(by=(sex,), reference=None)
    labels = analysis.grouping.of(run.attribute(sex, option("by"))).labels
    if men_and_women(sex, labels):
        return question
    men = analysis.view.text("men")
    if not men:
        raise EvenhandError(f"Choose the value of {sex} that stands for men, since the gap is against them.")
    if len(labels) != 2 or men not in labels:
        return question.but(reference=f"{sex}={men}")
    [women] = [label for label in labels if label != men]
    return question.but(merge=(*question.merge, f"{sex}={men}:Men", f"{sex}={women}:Women"))


def _attributes_to_test(analysis: Analysis) -> tuple[str, ...]:
    """Returns the attributes of an adverse-impact analysis. With none, it chooses as the command would."""
    ticked = analysis.question.by
    if analysis.view.switch("sex_and_race"):
        return tuple(dict.fromkeys([*named_as_sex_or_race(analysis.run), *ticked]))
    if flask.request.method == "POST" or analysis.view.texts("by"):
        return ticked
    return ()
