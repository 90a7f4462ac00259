"""The answer to `explain`."""

import html
from collections.abc import Callable
from typing import Any

from evenhand._results.rows import Rows, aligned, from_records
from evenhand_warehouse.errors import choose
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.table import GroupTable, flatten
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why import cut_offs, flows, gaps
from evenhand_warehouse.kinds.ranking.why.exhibit import DoesNotHoldError, Exhibit
from evenhand_warehouse.kinds.ranking.why.individuals import Individuals
from evenhand_warehouse.readable import readable
from evenhand_warehouse.wording import rounded

SHOWN_ROWS = 20
TITLES = {
    "beyond_chance": "Every cut-off",
    "score_sources": "Where each group's score comes from",
    "homophily": "Who links to whom",
    "like_degree": "Among nodes of like degree",
    "order_in_clusters": "Order among near-equals",
    "movers": "Who gains and loses most",
    "pairs": "Similar nodes ranked far apart",
    "ranks": "Under each model",
    "sources": "Where its score comes from",
    "similar": "The most similar nodes",
}
OF_GROUPS = list(TITLES)[:5]


class Explanation(Rows):
    """A row for each group, or for each source of a node's score. `tables` has every part by name.

    `absent` says why a part does not hold for this model.
    """

    def __init__(self, selection: Selection, table: GroupTable, node: str | None, delta: float) -> None:
        self._selection, self._groups, cells = selection, table, table.cells
        self._exhibits: dict[str, Exhibit] = {}
        self.absent: dict[str, str] = {}
        self.summary: dict[str, Any] = {"model": selection.model.label}
        people = Individuals(selection, cells)
        parts: dict[str, Callable[[], Exhibit]]
        if node is None:
            self.summary |= {"base": selection.base.label, "delta": delta}
            parts = {
                "beyond_chance": lambda: cut_offs.beyond_chance(selection, cells),
                "score_sources": lambda: flows.score_sources(selection, cells),
                "homophily": lambda: flows.homophily(selection, cells),
                "like_degree": lambda: gaps.like_degree(selection, cells),
                "order_in_clusters": lambda: gaps.order_in_clusters(selection, cells, delta),
                "movers": people.movers,
                "pairs": people.unequal_pairs,
                "flows": lambda: Exhibit(flows.flow_records(selection, cells), ()),
                "cut_offs": lambda: Exhibit(
                    [r for c in cut_offs.curves(selection, cells) for r in c.records()], ()
                ),
            }
        else:
            found = people.find(node)
            self.summary |= {name: found[name] for name in ("id", "rank", "score")}
            self.summary["teleport"] = people.teleport(found) if selection.model.facts["flow"] else None
            parts = {
                "ranks": lambda: people.ranks(found),
                "sources": lambda: people.sources(found),
                "similar": lambda: people.similar(found),
            }
        self._names = list(parts)
        for name, part in parts.items():
            try:
                self._exhibits[name] = part()
            except DoesNotHoldError as error:
                self.absent[name] = str(error)
        self.tables: dict[str, Rows] = {
            n: Rows(from_records(e.flat_rows())) for n, e in self._exhibits.items()
        }
        rows = self._exhibits.get("sources", Exhibit([], ())).flat_rows()
        if node is None:
            rows = [flatten(row.pop("group").as_dict(), row) for row in self._by_group()]
        super().__init__(from_records(rows, ["id", "score"]), table.warnings if node is None else [])

    def plot(self, chart: str = "cut_offs") -> Any:
        """A Plotly figure: for groups `cut_offs` or `flows`, and for a node its sources."""
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.palette import Palette
        from evenhand_dashboard.kinds.ranking.figures import cut_off_curves, score_flows

        if "id" in self.summary:
            people, swatches = (
                Individuals(self._selection, self._groups.cells),
                Palette.of(self._groups).by_group(self._groups),
            )
            node = people.find(self.summary["id"])
            sources = people.sources(node).records
            drawn = score_flows.node_sources(node, sources, people.teleport(node), swatches)
            return titled(drawn, self._selection.heading)
        charts = {"cut_offs": cut_off_curves.cut_off_curves, "flows": score_flows.score_flows}
        draw = charts[choose(chart, charts, what="chart", place="plot")]
        return titled(
            draw(self._selection, self._groups.cells, Palette.of(self._groups)), self._selection.heading
        )

    def _by_group(self) -> list[dict[str, Any]]:
        rows = [{"group": row.group, "size": row.fields["size"]} for row in self._groups.rows]
        for exhibit in (self._exhibits[name] for name in OF_GROUPS if name in self._exhibits):
            rows = [row | record for row, record in zip(rows, exhibit.records, strict=True)]
        return rows

    def _asides(self, form: str) -> list[str]:
        if form == "csv":  # the other forms say in place why a part is absent
            return super()._asides(form) + [f"Warning: {why}" for why in dict.fromkeys(self.absent.values())]
        return super()._asides(form)

    def _json(self) -> Any:
        parts = {
            n: self._exhibits[n].records if n in self._exhibits else None
            for n in self._names
            if n not in OF_GROUPS
        }
        parts = parts if "id" in self.summary else {"groups": self._by_group(), **parts}
        written = {
            name: rows
            and [{k: v.as_dict() if isinstance(v, Group) else v for k, v in row.items()} for row in rows]
            for name, rows in parts.items()
        }
        remarks = list(dict.fromkeys(line for each in self._exhibits.values() for line in each.remarks))
        return self.summary | written | {"remarks": remarks, "absent": self.absent, "warnings": self.warnings}

    def _text(self, most: int | None) -> str:
        lines, about = [self._selection.heading], self.summary
        if about.get("teleport") is not None:
            lines.append(
                f"{about['id']} scores {rounded(about['score'])}, of which restarts give"
                f" {rounded(about['teleport'])}."
            )
        for name in (name for name in self._names if name in TITLES):
            lines += ["", f"{TITLES[name].upper()} ({name})"]
            if name in self.absent:
                lines.append(self.absent[name])
                continue
            exhibit, limit = self._exhibits[name], most if name in OF_GROUPS else SHOWN_ROWS
            rows = exhibit.cells()
            lines += aligned([column.name for column in exhibit.columns], rows[:limit]) if rows else []
            lines += [f"… and {len(rows) - limit:,} more"] if limit and len(rows) > limit else []
            lines += exhibit.remarks
        return "\n".join(map(readable, lines))

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
