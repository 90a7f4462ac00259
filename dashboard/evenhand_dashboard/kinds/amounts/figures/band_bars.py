"""Who makes up each quartile band, and everyone, as bars that are divided by group."""

from collections.abc import Sequence

from evenhand_dashboard.figures import rows
from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.kinds.amounts.measures import BANDS, SHARE_OF_EVERYONE, Band
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.wording import p_is

SHARES = rows.Scale(0, 1)


def band_bars(table: GroupTable, palette: Palette, cuts: Sequence[float]) -> Element:
    """Returns a bar for each band, the highest first. `cuts` are the amounts at which they part."""
    first, second, third = (table.outcomes.default_measure.show(cut) for cut in cuts)
    ranges = [f"up to {first}", _range(first, second), _range(second, third), f"from {third}"]
    drawn = []
    for band, amounts in reversed(list(zip(BANDS, ranges, strict=True))):
        name = [band.words.capitalize(), tag("small", amounts)]
        drawn.append(_row(name, table, palette, band=band))
    drawn.append(_row(["Everyone"], table, palette, band=None))
    axis = rows.axis(tag("b", "Share of the band"), SHARES, rows.as_percentage, most=6)
    return rows.chart([axis], drawn, classes="bands")


def _range(start: str, end: str) -> str:
    return f"all {start}" if start == end else f"{start} to {end}"


def _row(name: Sequence[object], table: GroupTable, palette: Palette, *, band: Band | None) -> Element:
    parts = [_part(table, swatch, groups, band=band) for swatch, groups in palette.series()]
    return tag(
        "div",
        tag("div", name, classes="band-name"),
        tag("div", parts, classes="band-parts"),
        classes="chart-row",
    )


def _part(table: GroupTable, swatch: Swatch, groups: Sequence[int], *, band: Band | None) -> Element | None:
    measure = band.share if band else SHARE_OF_EVERYONE
    share = sum(table.rows[group].fields[measure.name] or 0 for group in groups)
    if not share:
        return None
    tip = [swatch.label, f"{measure.title}: {measure.show(share)}"]
    arrow = ""
    if band and len(groups) == 1:
        fields = table.rows[groups[0]].fields
        of_everyone = fields[SHARE_OF_EVERYONE.name]
        tip[1:] = [
            f"{measure.title}: {measure.show_with_limits(fields)}",
            f"{SHARE_OF_EVERYONE.title}: {SHARE_OF_EVERYONE.show(of_everyone)}",
        ]
        if (p_value := fields[band.p_value.name]) is not None:
            tip.append(f"{'More than chance' if p_value < ALPHA else 'Could be chance'} ({p_is(p_value)})")
            if p_value < ALPHA:
                arrow = "▲" if share > of_everyone else "▼"
    words = [tag("b", swatch.letter), tag("span", measure.show(share)), tag("em", arrow)]
    return tag(
        "div",
        tag("div", words),
        classes="band-part",
        style=swatch.style | {"width": per_cent(share)},
        tip=tip,
        data_group=swatch.key,
    )
