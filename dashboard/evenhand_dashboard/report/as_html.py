"""A report as one HTML file that needs no network."""

import base64
import hashlib
from pathlib import Path

import jinja2
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from evenhand_dashboard.figures.theme import CONFIG
from evenhand_dashboard.report.document import Report
from evenhand_warehouse.readable import escaped, readable

DRAW = """for (const place of document.querySelectorAll("[data-figure]")) {
  const { data, layout, config } = JSON.parse(place.dataset.figure);
  Plotly.newPlot(place, data, { ...layout, width: 680 }, config);
}"""


def as_html(report: Report) -> bytes:
    scripts = [get_plotlyjs(), DRAW] if any(section.figures for section in report.sections) else []
    digests = (base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts)
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["figure"] = lambda figure: to_json_plotly(
        figure | {"config": CONFIG | {"staticPlot": True}}
    )
    environment.filters |= {"readable": readable, "escaped": escaped}
    template = environment.from_string(Path(__file__).with_name("report.html").read_text("utf-8"))
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests) or "'none'"
    return template.render(report=report, scripts=scripts, allowed=allowed).encode()
