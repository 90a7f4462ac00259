"""The answer to `scan`."""

from dataclasses import asdict
from typing import Any

from evenhand._results.rows import Rows, from_records
from evenhand_warehouse.search import scan
from evenhand_warehouse.search.listing import Found
from evenhand_warehouse.search.proxies import Proxy
from evenhand_warehouse.search.sentences import OTHERS_ALIKE, order_of_rows, sentences, shown_p
from evenhand_warehouse.wording import probability

SHOWN_BEST = 3


class Scan(Rows):
    """Groups from the strongest evidence of harm down, with `summary`, `findings`, `best` and `proxies`.

    Those that show a gap by a sensitive attribute come before the rest, and have `leads` true. Their test
    is `p_alike`, against `others_alike`, while `z`, `p_adjusted` and `significant` are against everyone.
    In a table, an attribute that a group does not name is empty, and a missing value is `(missing)`.
    """

    def __init__(self, found: scan.Scan, proxies: list[Proxy]) -> None:
        super().__init__(from_records(found.flat_rows(found.worst)), found.warnings)
        self._scan = found
        self.model: str = found.outcomes.model.label
        self.summary: dict[str, Any] = found.summary
        self.findings: list[str] = sentences(found)
        self.best = Rows(from_records(found.flat_rows(found.best)))
        self.proxies = Rows(from_records([asdict(proxy) for proxy in proxies]))

    def plot(self) -> Any:
        """A Plotly figure of the worst- and best-treated groups, against the overall value."""
        from evenhand_dashboard.figures.notebook import titled
        from evenhand_dashboard.figures.search_results import search_results

        return titled(search_results(self._scan), self._scan.outcomes.heading)

    def _json(self) -> Any:
        def row(found: Found) -> dict[str, Any]:
            return (
                found.as_dict()
                | {"echoes": [echo.as_dict() for echo in found.echoes]}
                | found.sensitive_fields
            )

        worst, best = ([row(found) for found in end] for end in (self._scan.worst, self._scan.best))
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
        lines = [outcomes.heading, f"{overall}. Method: {self.summary['method']}."]
        if order := order_of_rows(found):
            lines.append(order)
        if self._has_others_alike:
            lines.append(f"others_alike: {OTHERS_ALIKE}")
            lines.append(
                "p_alike tests the gap from them. z, p_adjusted and significant are against everyone."
            )
        return [*lines, ""]

    @property
    def _has_others_alike(self) -> bool:
        return any(found.alike for found in self._scan.worst)

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        measure = self._scan.measure
        header = ["group", "size", measure.name, "z", "p_adjusted", "significant", "echoes"]
        if self._has_others_alike:
            header[3:3] = ["others_alike", "p_alike"]
        rows = []
        for found in self._scan.worst[:most]:
            cells = {
                "group": found.group.conditions,
                "size": f"{found.fields['size']:,}",
                measure.name: measure.show_with_limits(found.fields, "value"),
                "others_alike": measure.show(found.alike.value) if found.alike else "",
                "p_alike": probability(found.alike.p_adjusted) if found.alike else "",
                "z": f"{found.fields['z']:+.2f}",
                "p_adjusted": shown_p(self._scan, found),
                "significant": "yes" if found.fields["significant"] else "no",
                "echoes": str(len(found.echoes) or ""),
            }
            rows.append([cells[name] for name in header])
        return header, rows

    def _below(self) -> list[str]:
        best = [
            f"Best treated: {found.group.conditions}, {self._scan.measure.show(found.fields['value'])} of"
            f" {found.fields['size']:,} (p_adjusted {shown_p(self._scan, found)})"
            for found in self._scan.best[:SHOWN_BEST]
            if found.fields["significant"]
        ]
        proxies = [
            f"Proxy for {p['sensitive']}: {p['attribute']} (Cramér's V {p['association']:.2f})"
            for p in self.proxies
        ]
        return [line for part in (best, proxies, self.findings) if part for line in ("", *part)]
