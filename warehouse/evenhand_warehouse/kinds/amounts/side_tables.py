"""The small tables that follow a table of amounts: who receives a variable amount, and the quartile bands."""

from collections.abc import Sequence

from evenhand_warehouse.groups.bands import Bands
from evenhand_warehouse.kinds.amounts.measures import BANDS, SHARE_OF_EVERYONE
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.measures.side_table import Heading, SideTable

MAX_GROUPS_IN_FULL = 4


def of_receipts(label: str, measures: Sequence[Measure], *, people_recur: bool) -> SideTable:
    """Returns the share who receive any of an amount, and its mean and median among them."""
    notes = [f"Here the mean and median leave out those whose {label} is 0. The first table counts them."]
    if people_recur:
        notes.append(
            "These figures are of rows, and not of people: one who receives it in one row of twelve counts"
            " as a twelfth. For the share of people, add up each person's rows in the file."
        )
    return SideTable(
        "Those who receive any",
        headings=[Heading(measure.name, measure.title) for measure in measures],
        parts={"": measures},
        notes=notes,
    )


def of_bands(label: str, bands: Bands, *, groups: int, shown_as: Measure | None) -> SideTable:
    """Returns both shares of each band with their intervals or, of many groups, only their rates.

    Args:
        label: The amount's name.
        bands: Where they part.
        groups: How many rows the group table has.
        shown_as: A measure in the amount's units, or None if the cuts may not be told.
    """
    notes = [_how_they_are_cut(label, bands, shown_as)]
    if groups > MAX_GROUPS_IN_FULL:
        notes.append("Each row is how one group is spread over the bands. With no gap, 25% would be in each.")
        headings = [Heading(band.rate.name, band.rate.title, intervals=False) for band in BANDS]
        short_headings = [each._replace(name=each.name.removesuffix("_quartile")) for each in headings]
        return SideTable("Quartile bands", short_headings, {"": [band.rate for band in BANDS]}, notes)

    notes.append(
        "With no gap, a group's share of each band would be its share of everyone, and 25% of the group would"
        " be in each. p tests that, allowing for all the groups and bands, which the intervals do not."
    )
    headings = [
        Heading("share_of_band", "Its share of the band"),
        Heading("of_everyone", "Its share of everyone"),
        Heading("p", "p"),
        Heading("share_in_band", "Share of it in the band"),
    ]
    parts = {band.words: (band.share, SHARE_OF_EVERYONE, band.p_value, band.rate) for band in BANDS}
    return SideTable("Quartile bands", headings, parts, notes, part=Heading("band", "Band"))


def _how_they_are_cut(label: str, bands: Bands, shown_as: Measure | None) -> str:
    sentence = f"Everyone is put in order of {label}, and cut into four equal bands"
    if shown_as:
        first, second, third = map(shown_as.show, bands.cuts)
        sentence += f" at {first}, {second} and {third}"
    if any(bands.tied_above):
        return f"{sentence}. Those who are at a cut are shared between its bands in proportion."
    return f"{sentence}."
