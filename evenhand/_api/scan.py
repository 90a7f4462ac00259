"""The answer to `scan`."""

from dataclasses import asdict
from typing import Any

from evenhand._api.rows import Rows, from_records
from evenhand_warehouse.search import scan
from evenhand_warehouse.search.proxies import Proxy
from evenhand_warehouse.wording import probability

SHOWN_BEST = 3


class Scan(Rows):
    """Groups from the strongest evidence of harm down, with `summary`, `findings`, `best` and `proxies`.

    In a table, an attribute that a group does not name is empty, and a missing value is `(missing)`.
    """

    def __init__(self, found: scan.Scan, proxies: list[Proxy]) -> None:
        super().__init__(from_records(found.flat_rows(found.worst)), found.warnings)
        self._scan = found
        self.model: str = found.outcomes.model.label
        self.summary: dict[str, Any] = found.summary
        self.findings: list[str] = found.sentences()
        self.best = Rows(from_records(found.flat_rows(found.best)))
        self.proxies = Rows(from_records([asdict(proxy) for proxy in proxies]))

    def plot(self) -> Any:
        """A Plotly figure of the worst- and best-treated groups, against the overall value."""
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.search_results import search_results

        return titled(search_results(self._scan), self._scan.outcomes.heading)

    def _json(self) -> Any:
        worst, best = (
            [group.as_dict() | {"echoes": [echo.as_dict() for echo in group.echoes]} for group in end]
            for end in (self._scan.worst, self._scan.best)
        )
        rest = {"summary": self.summary, "proxies": list(self.proxies), "findings": self.findings}
        return {
            "model": self._scan.outcomes.model.label,
            "groups": worst,
            "best": best,
            **rest,
            "warnings": self.warnings,
        }

    def _above(self) -> list[str]:
        found, outcomes = self._scan, self._scan.outcomes
        overall = f"The {found.measure.words} over everyone is {found.measure.show(self.summary['overall'])}"
        return [
            outcomes.heading,
            f"{overall}. Method: {self.summary['method']}.",
            "",
        ]

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        measure = self._scan.measure
        rows = [
            [
                found.group.conditions,
                f"{found.fields['size']:,}",
                measure.show_with_limits(found.fields, "value"),
                f"{found.fields['z']:+.2f}",
                probability(found.fields["p_adjusted"]),
                "yes" if found.fields["significant"] else "no",
                str(len(found.echoes) or ""),
            ]
            for found in self._scan.worst[:most]
        ]
        return ["group", "size", measure.name, "z", "p_adjusted", "significant", "echoes"], rows

    def _below(self) -> list[str]:
        best = [
            f"Best treated: {found.group.conditions}, {self._scan.measure.show(found.fields['value'])} of"
            f" {found.fields['size']:,} (p_adjusted {probability(found.fields['p_adjusted'])})"
            for found in self._scan.best[:SHOWN_BEST]
            if found.fields["significant"]
        ]
        proxies = [
            f"Proxy for {p['sensitive']}: {p['attribute']} (Cramér's V {p['association']:.2f})"
            for p in self.proxies
        ]
        return [line for part in (best, proxies, self.findings) if part for line in ("", *part)]
