"""A report as one HTML file that needs no network."""

import base64
import hashlib
from functools import cache
from pathlib import Path

import jinja2
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from evenhand_dashboard.figures.theme import CONFIG, Figure
from evenhand_dashboard.report.document import Report
from evenhand_dashboard.report.grids import grids
from evenhand_dashboard.report.paper import contents, own_words
from evenhand_warehouse.readable import escaped, readable

TEMPLATE = Path(__file__).with_name("report.html")
DRAW = """for (const place of document.querySelectorAll("[data-figure]")) {
  const { data, layout, config } = JSON.parse(place.dataset.figure);
  Plotly.newPlot(place, data, { ...layout, width: 680 }, config);
}"""


def as_html(report: Report) -> bytes:
    scripts = []
    allowed_scripts = "'none'"
    if any(section.figures for section in report.sections):
        scripts = [get_plotlyjs(), DRAW]
        allowed_scripts = " ".join(_hash_source(script) for script in scripts)
    page = _template().render(
        report=report, contents=contents(report), scripts=scripts, allowed=allowed_scripts
    )
    return page.encode()


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {
        "readable": readable,
        "escaped": escaped,
        "own_words": own_words,
        "figure": _static_figure,
    }
    environment.globals["grids"] = grids
    return environment.from_string(TEMPLATE.read_text("utf-8"))


def _hash_source(script: str) -> str:
    """Returns what lets this one script run under the page's Content Security Policy."""
    digest = hashlib.sha256(script.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def _static_figure(figure: Figure) -> str:
    config = CONFIG | {"staticPlot": True}
    return str(to_json_plotly(figure | {"config": config}))
