"""The answer to `scan`."""

from dataclasses import asdict, replace
from typing import Any

from evenhand._results.printing import Printout, aligned, notes_of, paragraphs
from evenhand._results.rows import FormattedRows, Rows, from_records
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.messages import worded
from evenhand_warehouse.search import scan
from evenhand_warehouse.search.listing import Found
from evenhand_warehouse.search.proxies import Proxy
from evenhand_warehouse.search.sentences import basis, controls_in_words, order_of_rows, sentences
from evenhand_warehouse.tables.search import format_proxies, format_search, format_skewed
from evenhand_warehouse.tables.table import Medium

MAX_BEST_PRINTED = 3
MAX_SKEWED_PRINTED = 5


class Scan(FormattedRows):
    """A row for each of the worst-treated groups, from the strongest evidence of harm down.

    `Audit.scan` returns it. Groups that show a gap by a sensitive attribute come before the rest, and have
    `leads` true. Their test is `p_alike`, against `others_alike`, while `z`, `p_adjusted` and `significant`
    are against everyone. An attribute that a group does not name is empty, and a missing value is
    `(missing)`. A group has so many `members`, of whom `size` count toward the measure. Where one
    person can have several rows, those two count rows, and `people` counts people. Where a decision is
    made in stages, each row has its `stage`, which is None for the whole.

    With `controls=`, every test is of the gap that is left after them: `adjusted_difference`, or with `log=`,
    `adjusted_ratio`. That from the others alike has `alike_` before its name. The values stay unadjusted.

    Attributes:
        model: The label of the model that was searched.
        summary: How many groups were searched and how, and the lowest and highest of them, by name.
        findings: What the search found, in sentences.
        best: The best-treated groups, with the same columns.
        proxies: The attributes that hint at the sensitive ones, each with its Cramér's V.
        skewed: In an audit of many ranked lists, the single queries that are most skewed, by their evidence.
        warnings: What to know before relying on the search, such as the attributes that it left out.
    """

    def __init__(self, search: scan.Scan, proxies: list[Proxy]) -> None:
        super().__init__(from_records(search.flat_rows(search.worst)), search.warnings)
        self._scan = search
        self._proxies = proxies
        self.model: str = search.outcomes.model.label
        self.summary: dict[str, Any] = search.summary
        self.findings: list[str] = [worded(sentence) for sentence in sentences(search)]
        self.best: Rows = Rows(from_records(search.flat_rows(search.best)))
        self.proxies: Rows = Rows(from_records([asdict(proxy) for proxy in proxies]))
        self.skewed: Rows = Rows(from_records(search.skewed.flat_rows() if search.skewed else []))
        if search.skewed:
            self.findings += [worded(sentence) for sentence in search.skewed.sentences]

    def plot(self) -> Any:
        """Returns a Plotly figure of the worst- and best-treated groups, against the overall value."""
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.search_results import search_results

        return titled(search_results(self._scan), across_stages.heading(self._scan.outcomes))

    def _json(self) -> Any:
        skewed = {"skewed": self._scan.skewed.as_dicts()} if self._scan.skewed else {}
        return {
            "model": self.model,
            "groups": [_as_json(found) for found in self._scan.worst],
            "best": [_as_json(found) for found in self._scan.best],
            "summary": self.summary,
            "proxies": list(self.proxies),
            **skewed,
            "findings": self.findings,
            "warnings": self.warnings,
        }

    def _format(self) -> Printout:
        search = self._scan
        table = format_search(search, search.worst)
        overall = search.measure.show(self.summary["overall"])
        if search.parts:
            overall += " for the whole"
        opening = [
            across_stages.heading(search.outcomes),
            f"The {search.measure.words} over everyone is {overall}. Method: {self.summary['method']}.",
        ]
        if search.controls:
            opening.insert(1, controls_in_words(search))
        if across_stages.has_stages(search.outcomes):
            opening.append("The p-values allow for a search of every stage and of the whole.")
        if search.measure.expected:  # its name alone does not say what it is relative to
            opening.append(f"{search.measure.name}: {search.measure.meaning}")
        if order := order_of_rows(search):
            opening.append(order)
        below = paragraphs(self._best_lines(), self._proxy_lines(), self._skewed_lines(), self.findings)
        return Printout(above=[*opening, *notes_of(table), ""], table=table, below=below)

    def _best_lines(self) -> list[str]:
        flagged = [found for found in self._scan.best[:MAX_BEST_PRINTED] if found.fields["significant"]]
        table = format_search(self._scan, flagged).on(Medium.TEXT)
        controls = self._scan.controls
        measure = controls.gaps.measure if controls else self._scan.measure
        values = table.column(measure.name).cells
        p_values = table.column("p_adjusted").cells
        lines = []
        for found, value, p in zip(flagged, values, p_values, strict=True):
            figure = f"{value.text} of {found.fields['size']:,}"
            if controls:
                figure = f"a {measure.words} of {value.text} for {basis(self._scan, found)}"
            elif not self._scan.outcomes.are_independent:
                figure = f"{value.text} for {basis(self._scan, found)}"
            best = "Best treated"
            if self._scan.parts:
                best += f" {across_stages.where([found.stage], self._scan.outcomes.came_from)}"
            lines.append(f"{best}: {found.group.conditions}, {figure} (p_adjusted {p.text})")
        return lines

    def _skewed_lines(self) -> list[str]:
        skewed = self._scan.skewed
        if not skewed or not skewed.listed:
            return []
        table = format_skewed(replace(skewed, listed=skewed.listed[:MAX_SKEWED_PRINTED]))
        return [f"The most skewed {skewed.nouns}. {' '.join(notes_of(table))}", *aligned(table)]

    def _proxy_lines(self) -> list[str]:
        return [
            f"Proxy for {sensitive.text}: {attribute.text} (Cramér's V {association.text})"
            for attribute, sensitive, association in format_proxies(self._proxies).rows
        ]


def _as_json(found: Found) -> dict[str, Any]:
    echoes = [echo.as_dict() for echo in found.echoes]
    return {**found.as_dict(), "echoes": echoes, **found.sensitive_fields}
