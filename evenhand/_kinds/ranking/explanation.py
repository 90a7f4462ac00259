"""The answer to `explain`."""

import html
from collections.abc import Callable
from typing import Any

from evenhand._results.printing import aligned, notes_of
from evenhand._results.rows import Rows, from_records
from evenhand_warehouse.errors import choose
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.table import GroupTable, flatten
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why import account, cut_offs, flows, gaps
from evenhand_warehouse.kinds.ranking.why.exhibit import DoesNotHoldError, Exhibit
from evenhand_warehouse.kinds.ranking.why.individuals import Individuals
from evenhand_warehouse.readable import readable
from evenhand_warehouse.wording import rounded

MAX_NODES_PRINTED = 20
# The parts that have a row for each group, and their titles.
OF_GROUPS = {
    "beyond_chance": "Every cut-off",
    "score_sources": "Where each group's score comes from",
    "homophily": "Who links to whom",
    "like_degree": "Among nodes of like degree",
    "order_in_clusters": "Order among near-equals",
}
# The parts that are printed. The others are too long.
TITLES = OF_GROUPS | {
    "movers": "Who gains and loses most",
    "pairs": "Similar nodes ranked far apart",
    "ranks": "Under each model",
    "sources": "Where its score comes from",
    "neighbours": "Who links to it",
    "similar": "The most similar nodes",
}

Parts = dict[str, Callable[[], Exhibit]]


class Explanation(Rows):
    """Why a ranking is as it is: a row for each group, or for each source of one node's score.

    `Audit.explain` returns it.

    Attributes:
        conclusion: Sentences on what accounts for the gap of the worst-off group. Empty for one node.
        summary: The model, and either its base and the cluster width, or the node's id, rank and score.
        tables: Every part of the explanation that holds, by name.
        absent: Why each other part does not hold for this model, by name.
        warnings: What to know before relying on the groups' figures.
    """

    def __init__(self, selection: Selection, table: GroupTable, node: str | None, delta: float) -> None:
        self._selection = selection
        self._groups = table
        self._heading = selection.heading
        self._node = node
        self.summary: dict[str, Any] = {"model": selection.model.label}
        self.conclusion: list[str] = []
        if node is None:
            self.conclusion = account.conclude(selection, table).sentences()
            self.summary |= {"base": selection.base.label, "delta": delta}
            parts = _parts_for_groups(selection, table.cells, delta)
        else:
            individuals = Individuals(selection, table.cells)
            record = individuals.find(node)
            self.summary |= {name: record[name] for name in ("id", "rank", "score")}
            self.summary["teleport"] = _teleport(individuals, record)
            parts = _parts_for_a_node(individuals, record)

        self._part_names = list(parts)
        self._exhibits: dict[str, Exhibit] = {}
        self.tables: dict[str, Rows] = {}
        self.absent: dict[str, str] = {}
        for name, work_out in parts.items():
            try:
                self._exhibits[name] = work_out()
            except DoesNotHoldError as error:
                self.absent[name] = str(error)
            else:
                self.tables[name] = Rows(from_records(self._exhibits[name].flat_rows()))

        if node is None:
            rows = [flatten(group.as_dict(), figures) for group, figures in self._by_group()]
            super().__init__(from_records(rows), table.warnings)
        else:
            sources = self._exhibits.get("sources", Exhibit([], ()))
            super().__init__(from_records(sources.flat_rows(), ["id", "score"]))

    def plot(self, chart: str = "cut_offs") -> Any:
        """Returns a Plotly figure of the groups, or of where one node's score comes from.

        Args:
            chart: "cut_offs" for each group's share of the top at every cut-off, or "flows" for the score
                that the groups pass to each other. One node has only one chart, whatever this says.
        """
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.palette import Palette
        from evenhand_dashboard.kinds.ranking.figures import cut_off_curves, score_flows

        palette = Palette.of(self._groups)
        if self._node is None:
            charts = {"cut_offs": cut_off_curves.cut_off_curves, "flows": score_flows.score_flows}
            draw = charts[choose(chart, charts, what="chart", place="plot")]
            return titled(draw(self._selection, self._groups.cells, palette), self._heading)
        individuals = Individuals(self._selection, self._groups.cells)
        node = individuals.find(self._node)
        sources = individuals.sources(node).records
        figure = score_flows.node_sources(
            node, sources, individuals.teleport(node), palette.by_group(self._groups)
        )
        return titled(figure, self._heading)

    def _by_group(self) -> list[tuple[Group, dict[str, Any]]]:
        """Returns each group with its size, and its figures from every part."""
        exhibits = [self._exhibits[name] for name in OF_GROUPS if name in self._exhibits]
        groups = []
        for position, row in enumerate(self._groups.rows):
            figures = {"size": row.fields["size"]}
            for exhibit in exhibits:
                figures |= exhibit.records[position]
            figures.pop("group", None)
            groups.append((row.group, figures))
        return groups

    def _asides(self, form: str) -> list[str]:
        asides = super()._asides(form)
        if form == "csv":  # the other forms say in place why a part is absent
            asides += [f"Warning: {reason}" for reason in dict.fromkeys(self.absent.values())]
        return asides

    def _json(self) -> Any:
        parts: dict[str, Any] = {}
        if self._node is None:
            parts["groups"] = [{"group": group.as_dict(), **figures} for group, figures in self._by_group()]
        for name in self._part_names:
            if name in OF_GROUPS:
                continue
            if name in self.absent:
                parts[name] = None
            else:
                parts[name] = [_as_json(record) for record in self._exhibits[name].records]
        remarks: list[str] = []
        for exhibit in self._exhibits.values():
            remarks += exhibit.remarks
        words = {"remarks": list(dict.fromkeys(remarks)), "absent": self.absent, "warnings": self.warnings}
        return self.summary | {"conclusion": self.conclusion} | parts | words

    def _text(self, max_rows: int | None) -> str:
        lines = [self._heading]
        if self.conclusion:
            lines += ["", "WHAT ACCOUNTS FOR THE GAP (conclusion)", *self.conclusion]
        if self.summary.get("teleport") is not None:
            score = rounded(self.summary["score"])
            restarts = rounded(self.summary["teleport"])
            lines.append(f"{self.summary['id']} scores {score}, of which restarts give {restarts}.")
        for name in self._part_names:
            if name in TITLES:
                lines += ["", f"{TITLES[name].upper()} ({name})", *self._lines_of(name, max_rows)]
        return "\n".join(readable(line) for line in lines)

    def _lines_of(self, part: str, max_groups: int | None) -> list[str]:
        if part in self.absent:
            return [self.absent[part]]
        exhibit = self._exhibits[part]
        table = exhibit.formatted()
        max_rows = max_groups if part in OF_GROUPS else MAX_NODES_PRINTED
        lines = []
        if exhibit.records:
            lines += aligned(table, max_rows)
        if max_rows is not None and len(exhibit.records) > max_rows:
            lines.append(f"… and {len(exhibit.records) - max_rows:,} more")
        return lines + notes_of(table)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def _parts_for_groups(selection: Selection, cells: Cells, delta: float) -> Parts:
    individuals = Individuals(selection, cells)
    return {
        "beyond_chance": lambda: cut_offs.beyond_chance(selection, cells),
        "score_sources": lambda: flows.score_sources(selection, cells),
        "homophily": lambda: flows.homophily(selection, cells),
        "like_degree": lambda: gaps.like_degree(selection, cells),
        "order_in_clusters": lambda: gaps.order_in_clusters(selection, cells, delta),
        "movers": individuals.movers,
        "pairs": individuals.unequal_pairs,
        "flows": lambda: Exhibit(flows.flow_records(selection, cells), ()),
        "cut_offs": lambda: _every_cut_off(selection, cells),
    }


def _parts_for_a_node(individuals: Individuals, node: dict[str, Any]) -> Parts:
    parts: Parts = {"ranks": lambda: individuals.ranks(node), "sources": lambda: individuals.sources(node)}
    if not individuals.selection.facts.flow:  # otherwise its sources are its neighbours
        parts["neighbours"] = lambda: individuals.neighbours(node)
    return parts | {"similar": lambda: individuals.similar(node)}


def _every_cut_off(selection: Selection, cells: Cells) -> Exhibit:
    records = []
    for curve in cut_offs.curves(selection, cells):
        records += curve.records()
    return Exhibit(records, ())


def _teleport(individuals: Individuals, node: dict[str, Any]) -> float | None:
    """Returns the score that restarts give a node, or None if the model passes no score along edges."""
    try:
        return individuals.teleport(node)
    except DoesNotHoldError:
        return None


def _as_json(record: dict[str, Any]) -> dict[str, Any]:
    written = dict(record)
    for name, value in record.items():
        if isinstance(value, Group):
            written[name] = value.as_dict()
    return written
