"""The Report button and its dialog, which assets/report.js opens and sends to pages/reporting.py."""

import json
from typing import Any, NamedTuple

from dash import html

from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.elements import Element, as_trees, tag
from evenhand_dashboard.pages import parts
from evenhand_dashboard.report.cover import Cover
from evenhand_dashboard.report.options import DEFAULT_SUPPRESS, ReportOptions
from evenhand_warehouse.disclosure.sex_and_race import named_as_sex_or_race
from evenhand_warehouse.groups.values import label_of
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.pay.categories import likely_categories
from evenhand_warehouse.pay.sexes import attribute_of_sex, men_and_women
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.store.run import Run

COVER_PREFIX = "cover_"  # before each key of the cover, in a request
ONLY_FOR_NEW_YORK = ("distribution_date", "justification")
FORMS = {
    "pdf": "Download PDF",
    "docx": "Download Word",
    "html": "Download HTML",
    "xlsx": "Download a workbook",
}


class Template(NamedTuple):
    name: str
    label: str
    about: str


STANDARD = Template("standard", "Standard", "Findings, figures and method, for the ticked attributes.")
ADVERSE_IMPACT = Template(
    "adverse-impact",
    "Adverse-impact analysis",
    "The document that an auditor signs. It tests each ticked attribute in turn, with no controls.",
)
HIRING = Template(
    "hiring",
    "Hiring-audit tables",
    "By sex and race, as New York's Local Law 144 asks: no other attribute, findings, strata or controls.",
)
PAY = Template(
    "pay",
    "Pay gap report",
    "The UK's figures and the EU's seven indicators, and the gap after any controls in the sidebar.",
)


def button(run: Run) -> Any:
    """Returns the Report button, which holds a dialog with what this run and this visitor can have."""
    content = json.dumps(as_trees(_dialog(run)))
    return html.Div(parts.button("Report", dialog=content))


def _templates(run: Run) -> list[Template]:
    """The first is proposed."""
    kind = kind_of(run)
    templates = [PAY, STANDARD] if kind.payroll(run) else [STANDARD]
    if kind.holds_decisions(run.manifest):
        templates.append(ADVERSE_IMPACT)
    if kind.counts_selections(run.manifest):
        templates.append(HIRING)
    return templates


def _dialog(run: Run) -> list[Element]:
    heading = tag("h2", "Download a report", id="report-title")
    close = tag("button", "Close", classes="plain", type="button", data_dismiss="")
    downloads = [
        tag(
            "button",
            words,
            classes="primary" if form == "pdf" else "secondary",
            type="button",
            data_form=form,
        )
        for form, words in FORMS.items()
    ]
    outcome = [tag("p", classes="failure", role="alert"), tag("p", classes="note", role="status")]
    return [
        tag("header", heading, close),
        tag("form", _choices(run), _cover()),
        tag("footer", outcome, tag("div", downloads, classes="downloads")),
    ]


def _choices(run: Run) -> Element:
    templates = _templates(run)
    radios = [
        _tick(label, about, type="radio", name="template", value=name, checked=name == templates[0].name)
        for name, label, about in templates
    ]
    why = "The conclusion of the Why tab, for the group that is worst off."
    boxes = [_only_for(STANDARD, _tick("Say what the gap goes with", why, name="why", checked=True))]
    if visitor().is_analyst:
        boxes.append(_only_for(STANDARD, _tick("Add a row for each individual", name="individuals")))
    if ADVERSE_IMPACT in templates:
        if names := named_as_sex_or_race(run):
            label = f"Test {' and '.join(names)}, ticked or not"
            boxes.append(_only_for(ADVERSE_IMPACT, _tick(label, name="sex_and_race", checked=True)))
        boxes.append(_only_for(ADVERSE_IMPACT, _each(run)))
    if HIRING in templates:
        about = "Categories under 2% of applicants then get a ratio, and can be the reference."
        boxes.append(_only_for(HIRING, _tick("Switch the 2% rule off", about, name="all_categories")))
    if PAY in templates:
        boxes += [_only_for(PAY, box) for box in (*_by_sex(run), _category(run))]
    suppress = _box(
        "Suppress: hide the outcomes of groups under",
        tag("input", type="text", inputmode="numeric", name="suppress", value=str(DEFAULT_SUPPRESS)),
        "Others may be hidden with them, so a report's ratios can differ from this page's."
        " For a private copy, as for counsel, give 0.",
    )
    lead = tag("p", "A report is of this view, with its filters.", classes="note")
    return tag(
        "div", tag("fieldset", tag("legend", "Template"), lead, radios), boxes, suppress, classes="stack"
    )


def _each(run: Run) -> Element:
    names = [attribute.name for attribute in run.manifest.attributes if attribute.distinct > 1]
    options = [tag("option", "No sections", value=""), *(tag("option", name, value=name) for name in names)]
    label = ReportOptions.options()["each"].option.label
    about = "Such as department or job. Each gets its own tables, after those of the whole."
    return _box(label, tag("select", options, name="each"), about)


def _by_sex(run: Run) -> list[Element]:
    """Returns a tick for the statutory comparison, and a choice of who are men if the values do not say."""
    sex = attribute_of_sex(run)
    if sex is None:
        return []
    about = "Untick it to compare the ticked attributes' groups with the page's reference group."
    tick = _tick(f"Compare women with men, by {sex}", about, name="by_sex", checked=True)
    values = [label_of(value) for value in run.attribute(sex, "").values or ()]
    if men_and_women(sex, values):
        return [tick]
    options = [tag("option", "Choose", value=""), *(tag("option", value, value=value) for value in values)]
    return [tick, _box(f"The value of {sex} that stands for men", tag("select", options, name="men"))]


def _category(run: Run) -> Element:
    sex = attribute_of_sex(run)
    others = [each.name for each in run.manifest.attributes if each.distinct > 1 and each.name != sex]
    names = dict.fromkeys([*likely_categories(run), *others])
    options = [tag("option", "Not given", value=""), *(tag("option", name, value=name) for name in names)]
    about = "Those who do the same work, or work of equal value. The EU's mark of 5% needs it."
    return _box("Category of worker", tag("select", options, name="each"), about)


def _cover() -> Element:
    lead = "All are optional. What you type is kept until this tab of the browser is closed."
    boxes = [_cover_box(declared) for declared in Cover.options().values()]
    return tag(
        "fieldset", tag("legend", "Cover"), tag("p", lead, classes="note"), boxes, classes="report-cover"
    )


def _cover_box(declared: Declared) -> Element:
    is_long = declared.shape.control == "lines"
    settings: dict[str, Any] = {"name": COVER_PREFIX + declared.name, "placeholder": declared.option.help}
    control = tag("textarea", rows="2", **settings) if is_long else tag("input", type="text", **settings)
    box = _box(
        declared.option.label, control, wide=is_long or declared.name in ("title", "distribution_date")
    )
    if declared.name in ONLY_FOR_NEW_YORK:
        return _only_for(HIRING, box)
    return box


def _only_for(template: Template, control: Element) -> Element:
    """Marks a control that is shown, and sent, only while its template is chosen."""
    return Element(control.name, control.attributes | {"data-template": template.name}, control.children)


def _box(label: str, control: Element, about: str = "", *, wide: bool = False) -> Element:
    words = tag("label", tag("b", label), control)
    return tag(
        "div",
        words,
        tag("p", about, classes="note"),
        classes="report-box whole-row" if wide else "report-box",
    )


def _tick(label: str, about: str = "", **settings: Any) -> Element:
    settings = {"type": "checkbox", "value": "1", **settings}
    control = tag("input", **settings)
    return tag("label", control, tag("span", tag("b", label), tag("small", about)), classes="report-tick")
