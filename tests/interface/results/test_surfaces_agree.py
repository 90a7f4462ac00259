"""The terminal, a notebook, the dashboard, a report and a workbook show the same cells."""

import html
import re

import pytest

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import tabs
from evenhand_dashboard.state import View
from tests.dashboard.report.reading import page, sheets


def in_a_terminal(result, after=""):
    """The rows of the first table that is printed after some words, cut where its rule is."""
    text = result._text(None)
    lines = text[text.index(after) :].splitlines()
    rule = next(number for number, line in enumerate(lines) if re.fullmatch("-[- ]+", line))
    spans = [dashes.span() for dashes in re.finditer("-+", lines[rule])]

    def cells(line):
        return [line[start:end].strip() for start, end in spans]

    headings = cells(lines[rule - 1])
    body = lines[rule + 1 : rule + 1 + len(result)]
    return [dict(zip(headings, cells(line), strict=True)) for line in body]


def in_html(table):
    """The rows of an HTML table, headings first. A cell is its text, and then each line of small type."""

    def lines(cell):
        return [html.unescape(line).strip() for line in cell.removesuffix("</small>").split("<small>")]

    rows = []
    for row in re.findall("(?s)<tr>(.*?)</tr>", table):
        rows.append([lines(cell) for cell in re.findall("<t[hd][^>]*>(.*?)</t[hd]>", row)])
    return rows


def in_a_report(report, title):
    """The rows of a section's table, with its page-wide parts side by side again."""
    section = report.partition(f"<h2>{title}</h2>")[2].partition("</section>")[0]
    first, *others = [in_html(table)[1:] for table in section.split("<table")[1:]]
    for part in others:
        first = [row + more[2:] for row, more in zip(first, part, strict=True)]
    return first


def lines_of(content):
    if not content or isinstance(content, str):
        return [content] if content else []
    if not isinstance(content, list | tuple):
        return lines_of(content.children)
    lines = []
    for part in content:
        lines += lines_of(part)
    return lines or [""]


def draw(warehouse, panel, query):
    return tabs.PANELS[panel].draw(Analysis(warehouse._store, View.from_query(query))).body


def on_a_page(warehouse, panel, query):
    """The rows of a panel's plain table. A cell is its text, and then each line of small type."""
    _, body = draw(warehouse, panel, query).children
    rows = []
    for row in body.children:
        rows.append([lines_of([cell.children]) for cell in row.children])
    return rows


def numbers_in(text):
    return re.findall(r"[−+]?\d[\d,.]*", text)


def figure_of(text):
    return text.partition(" (")[0]


def test_a_notebook_has_the_terminals_cells(result):
    if not result._repr_html_().startswith("<pre>"):
        headings, *rows = in_html(result._repr_html_())
        for row, printed in zip(rows, in_a_terminal(result), strict=True):
            assert [*zip(headings, row, strict=True)] == [([name], [text]) for name, text in printed.items()]
    else:  # it has several tables, and is shown as it is printed
        assert html.unescape(result._repr_html_()) == f"<pre>{result!r}</pre>"


GROUP_TABLES = [("hiring", "race", 28), ("network", "team", 20), ("shop", "team", 20)]


@pytest.fixture(scope="module", params=GROUP_TABLES, ids=lambda asked: asked[0])
def groups(stored, request):
    """One group table on each surface, as rows of cells from the size on."""
    name, by, min_size = request.param
    audit = stored[name]
    result = audit.groups(by, min_size=min_size)
    columns, rows = draw(stored, "groups", f"audit={name}&by={by}&min_size={min_size}")
    fields = [column["field"] for column in columns[2:]]
    report = page(audit, by, min_size=min_size)
    return {
        "asked": {"audit": audit, "by": by, "min_size": min_size},
        "fields": fields,
        "records": list(result),
        "terminal": [list(row.values())[1:] for row in in_a_terminal(result)],
        "grid": [list(map(row["shown"].get, fields)) for row in rows],
        "grid values": rows,
        "report": [row[1:] for row in in_a_report(report, "Groups")],
    }


def cell_by_cell(one, other):
    for row, other_row in zip(one, other, strict=True):
        yield from zip(row, other_row, strict=True)


def test_the_terminal_has_a_reports_cells_on_one_line(groups):
    for printed, (figure, *below) in cell_by_cell(groups["terminal"], groups["report"]):
        if below == ["small"]:
            assert printed == f"{figure} small"
        else:  # it has room for only some intervals
            assert printed in (figure, f"{figure} ({''.join(below)})")


def test_the_grid_has_a_reports_figures(groups):
    for in_the_grid, in_the_report in cell_by_cell(groups["grid"], groups["report"]):
        assert in_the_grid[0] == in_the_report[0]


def test_the_grid_has_a_reports_intervals_and_marks(groups):
    for (_, second_line), (_, *below) in cell_by_cell(groups["grid"], groups["report"]):
        assert numbers_in(second_line) == numbers_in("".join(below))
        assert (second_line == "small") == (below == ["small"])


def test_the_grid_sorts_by_the_results_own_values(groups):
    for row, record in zip(groups["grid values"], groups["records"], strict=True):
        assert [row[field] for field in groups["fields"]] == pytest.approx(
            [record[field] for field in groups["fields"]]
        )


def test_a_workbook_has_the_values_behind_every_cell(groups):
    sheet = sheets(**groups["asked"])["Groups"]
    for field in groups["fields"]:
        values = [float("nan") if record[field] is None else record[field] for record in groups["records"]]
        assert sheet[field].tolist() == pytest.approx(values, nan_ok=True), field


def test_the_grid_says_why_a_figure_is_undefined(stored):
    _, rows = draw(stored, "groups", "audit=staff&by=grade&min_size=1000")
    assert rows[0]["undefined"]["ratio"].startswith("the group is not compared")


def models_on_a_page(stored):
    """The table of models without what only a page has: each one's number and tags, and its link."""
    rows = on_a_page(stored, "models", "audit=network")
    return [[[name], *figures] for (_, name, *_), *figures, _ in rows]


def test_the_table_of_models_has_the_terminals_cells(stored):
    printed = [list(row.values()) for row in in_a_terminal(stored["network"].compare())]
    for text, lines in cell_by_cell(printed, models_on_a_page(stored)):
        assert figure_of(text) == lines[0]


def test_a_reports_models_have_the_pages_figures_and_intervals(stored):
    head, _ = draw(stored, "models", "audit=network").children
    titles = [lines_of(heading.children)[0] for heading in head.children.children]
    section = page(stored["network"]).partition("<h2>Models</h2>")[2].partition("</table>")[0]
    headings, *in_the_report = in_html(section)
    positions = [titles.index(title) for [title] in headings]
    on_the_page = [[row[position] for position in positions] for row in models_on_a_page(stored)]
    for reported, shown in cell_by_cell(in_the_report, on_the_page):
        assert numbers_in(" ".join(reported)) == numbers_in(" ".join(shown))


def test_a_searchs_page_has_the_terminals_cells(stored, results):
    rows = on_a_page(stored, "worst", "audit=hiring&over=sex&over=race&min_size=5")
    printed = in_a_terminal(results["Scan"])[: len(rows)]
    assert [[group[0], size[0], value[0], p[0]] for group, size, value, _, p, _ in rows] == [
        [row["group"], row["size"], figure_of(row["selection_rate"]), row["p_adjusted"]] for row in printed
    ]


def test_a_historys_page_has_the_terminals_cells_with_the_runs_side_by_side(stored, results):
    shown = []
    for _, *runs in on_a_page(stored, "changes-by-run", "audit=hiring")[:-1]:
        shown += [[value, size, figure_of("".join(change))] for value, size, *change in runs]
    printed = in_a_terminal(results["History"])
    assert shown == [[row["selection_rate"], f"of {row['size']}", row["change"]] for row in printed]


def test_the_page_of_trials_has_the_terminals_cells_with_the_splits_side_by_side(stored, results):
    [row] = on_a_page(stored, "trial-table", "audit=trial")
    train, test = in_a_terminal(results["Trials"])
    expected = [test["model"], test["dataset"], test["fraction"], test["trials"]]
    for measure in ("accuracy", "demographic_parity_difference"):
        expected += [train[measure], test[measure]]
    expected += [test["fit_seconds"].partition(" ±")[0], test["flags"]]
    assert [lines[-1] for lines in row] == expected  # a model's name follows its number


def test_an_explanations_panel_has_the_terminals_cells(stored, results):
    printed = [list(row.values()) for row in in_a_terminal(results["Explanation"], after="(homophily)")]
    for text, lines in cell_by_cell(printed, on_a_page(stored, "homophily", "audit=network")):
        assert text == lines[-1]  # a group's name follows its letter
