"""Formats the groups that a search lists, and the proxies beside them."""

from collections.abc import Sequence

from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.skewed_pools import SkewedPools
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.search.controlled.words import AfterControls
from evenhand_warehouse.search.listing import Found
from evenhand_warehouse.search.proxies import Proxy
from evenhand_warehouse.search.scan import Scan
from evenhand_warehouse.search.sentences import OTHERS_ALIKE, shown_p
from evenhand_warehouse.tables.stage_column import stage_column
from evenhand_warehouse.tables.table import (
    Cell,
    Column,
    Medium,
    Note,
    Table,
    count_cell,
    estimate_cell,
    text_cell,
    yes_or_no_cell,
)
from evenhand_warehouse.wording import MIN_SHOWN_P, p_is, probability, rounded

EMPTY = Cell(None, "")
FLAGGED = Cell(True, "flagged", stands_out=True)
COULD_BE_CHANCE = Cell(False, "could be chance")
ABOUT_OTHERS_ALIKE = (
    Note(f"others_alike: {OTHERS_ALIKE}", Medium.TEXT),
    Note("p_alike tests the gap from them. z, p_adjusted and significant are against everyone.", Medium.TEXT),
)
ABOUT_OTHERS_ALIKE_AFTER_CONTROLS = (
    Note(
        "from_alike: the gap after controls from others who match the group on all but its sensitive"
        " attributes, where those are known.",
        Medium.TEXT,
    ),
    ABOUT_OTHERS_ALIKE[1],
)
ALIKE = "Under it, “alike” is the same against the others alike, with its test."
WHERE_THEY_DIFFER = Note(
    "A group with a low p_alike that is not significant has a gap from the others alike, though it does not"
    " stand out from everyone in a search this wide.",
    Medium.TEXT,
)


def format_search(scan: Scan, listed: Sequence[Found]) -> Table:
    """Returns a row for each group: its size, its value and the evidence.

    Args:
        scan: The search.
        listed: The groups to show, such as `scan.worst` or `scan.best`.
    """
    measure = scan.measure
    names = [Cell(found.group, found.group.conditions) for found in listed]
    stages = []
    if across_stages.has_stages(scan.outcomes):
        stages.append(stage_column([found.stage for found in listed], scan.outcomes.came_from))
    columns = [
        Column("group", "Group", names),
        *stages,
        *_sizes(scan, listed),
        *(_after_controls(scan, scan.controls, listed) if scan.controls else _values(scan, listed)),
    ]
    evidence = _evidence(scan, listed)
    notes = []
    if scan.controls:
        gap = scan.controls.gaps.measure
        notes.append(
            Note(f"{measure.name} and everyone_else are unadjusted. {gap.name}: {gap.meaning}", Medium.TEXT)
        )
    if _some_do_not_count(listed):
        notes.append(Note(f"counted: {_about_counted(measure)} JSON and CSV call it size.", Medium.TEXT))
    if any(found.alike for found in listed):
        columns += _others_alike(scan, listed)
        notes += ABOUT_OTHERS_ALIKE_AFTER_CONTROLS if scan.controls else ABOUT_OTHERS_ALIKE
    if any(found.alike and found.alike.significant and not found.fields["significant"] for found in listed):
        notes.append(WHERE_THEY_DIFFER)
    return Table([*columns, *evidence], notes)


def format_proxies(proxies: Sequence[Proxy]) -> Table:
    """Returns a row for each attribute that hints at a sensitive one."""
    associations = [Cell(proxy.association, f"{proxy.association:.2f}") for proxy in proxies]
    return Table(
        [
            Column("attribute", "Attribute", [text_cell(proxy.attribute) for proxy in proxies]),
            Column("sensitive", "Hints at", [text_cell(proxy.sensitive) for proxy in proxies]),
            Column("association", "Association", associations),
        ]
    )


def format_skewed(skewed: SkewedPools) -> Table:
    """Returns a row for each of the most skewed pools, with the group that is short of its share there."""
    skews = [pool.skew for pool in skewed.listed]
    groups = [Cell(pool.group, pool.group.conditions) for pool in skewed.listed]
    sizes = [Cell(skew.size, f"{skew.size:,} of {skew.pool_size:,}") for skew in skews]
    places = [Cell(skew.selected, f"{_in_tenths(skew.selected)} of {skew.places:,}") for skew in skews]
    shares = [Cell(skew.selected_by_chance, f"{skew.selected_by_chance:,.1f}") for skew in skews]
    p_values = [Cell(skew.p_value, probability(skew.p_value)) for skew in skews]
    as_skewed = [count_cell(skew.as_skewed) for skew in skews]
    expected = [_expected(skew.as_skewed_by_chance) for skew in skews]
    significant = [yes_or_no_cell(skew.significant) for skew in skews]
    verdicts = [FLAGGED if skew.significant else COULD_BE_CHANCE for skew in skews]
    about_as_skewed = f"How many {skewed.nouns} have a p as low."
    about_expected = "The most of those that chance alone would give on average."
    columns = [
        Column(skewed.noun, skewed.noun.capitalize(), [text_cell(pool.name) for pool in skewed.listed]),
        Column("group", "Group", groups, "The group that is most surely short of its share there."),
        Column("size", "In the pool", sizes),
        Column("selected", "Top places", places),
        Column("selected_by_chance", "Its share", shares, "Its share of the places.", short_name="its_share"),
        Column("p_value", "p", p_values, f"The chance of so few places, in this {skewed.noun} alone."),
        Column("as_skewed", "So skewed", as_skewed, about_as_skewed),
        Column("as_skewed_by_chance", "By chance", expected, about_expected, short_name="by_chance"),
        Column("significant", "Significant", significant, media=Medium.TEXT),
        Column("verdict", "Verdict", verdicts, media=Medium.SCREEN),
    ]
    return Table(columns, [Note(f"as_skewed: {about_as_skewed} by_chance: {about_expected}", Medium.TEXT)])


def _in_tenths(places: float) -> str:
    return f"{places:,.1f}".removesuffix(".0")


def _expected(number: float) -> Cell:
    if number < MIN_SHOWN_P:
        return Cell(number, f"< {MIN_SHOWN_P}")
    return Cell(number, rounded(number, 2))


def _sizes(scan: Scan, listed: Sequence[Found]) -> list[Column]:
    """Returns each group's size, as the group table has it, and how many count if that is not all of them."""
    members = [count_cell(found.fields["members"]) for found in listed]
    columns = [Column("size", "Size", members, "Members of the group.")]
    outcomes = scan.outcomes
    if outcomes.member:
        name = outcomes.members_field
        rows = outcomes.row_nouns
        distinct = [count_cell(found.fields[name]) for found in listed]
        columns = [
            Column(name, outcomes.nouns.capitalize(), distinct, _about_counted(scan.measure)),
            Column(
                "size",
                rows.capitalize(),
                members,
                f"The group's {rows}. One {outcomes.noun} can have several.",
            ),
        ]
    if _some_do_not_count(listed):
        counted = [count_cell(found.fields["size"]) for found in listed]
        columns.append(Column("counted", "Counted", counted, _about_counted(scan.measure)))
    return columns


def _some_do_not_count(listed: Sequence[Found]) -> bool:
    return any(found.fields["size"] < found.fields["members"] for found in listed)


def _about_counted(measure: Measure) -> str:
    return f"Members who count toward the {measure.words}."


def _values(scan: Scan, listed: Sequence[Found]) -> list[Column]:
    measure = scan.measure
    values = [estimate_cell(measure, found.fields, "value") for found in listed]
    # On the screen a chart beside the table has the intervals, so the others alike take their place.
    values_in_context = [_in_context(measure, found) for found in listed]
    columns = [
        Column(measure.name, measure.title, values, media=Medium.TEXT),
        Column(measure.name, measure.title, values_in_context, media=Medium.SCREEN),
    ]
    if scan.parts:  # each stage has its own level, so a value says nothing alone
        overall = [scan.part_of(found).summary["overall"] for found in listed]
        cells = [Cell(value, measure.show(value)) for value in overall]
        columns.append(Column("everyone", "Everyone", cells, f"Everyone's {measure.words} at that stage."))
    return columns


def _after_controls(scan: Scan, controls: AfterControls, listed: Sequence[Found]) -> list[Column]:
    """Returns the unadjusted value and everyone else's, and then the gap after controls."""
    measure = scan.measure
    gap = controls.gaps.measure
    values = [estimate_cell(measure, found.fields, "value") for found in listed]
    others = [estimate_cell(measure, found.fields, "everyone_else") for found in listed]
    both = [own._replace(marks=(f"others {other.text}",)) for own, other in zip(values, others, strict=True)]
    gaps_in_context = []
    for found in listed:
        cell = Cell(found.fields[gap.name], gap.show(found.fields[gap.name]))
        if alike := found.alike:
            from_alike = f"alike {gap.show_bare(alike.fields[gap.name])}"
            cell = cell._replace(marks=(from_alike, p_is(alike.p_adjusted)))
        gaps_in_context.append(cell)
    about_both = f"The group's {measure.words} before any controls, and everyone else's."
    return [
        Column(measure.name, measure.title, values, media=Medium.TEXT),
        Column("everyone_else", "Everyone else", others, media=Medium.TEXT),
        Column(measure.name, f"{measure.title}, unadjusted", both, about_both, media=Medium.SCREEN),
        Column(
            gap.name, gap.title, [estimate_cell(gap, found.fields) for found in listed], media=Medium.TEXT
        ),
        Column(gap.name, gap.title, gaps_in_context, f"{gap.meaning} {ALIKE}", media=Medium.SCREEN),
    ]


def _in_context(measure: Measure, found: Found) -> Cell:
    value = found.fields["value"]
    if not found.alike:
        return Cell(value, measure.show(value))
    marks = (f"others alike {measure.show(found.alike.value)}", p_is(found.alike.p_adjusted))
    return Cell(value, measure.show(value), marks=marks)


def _others_alike(scan: Scan, listed: Sequence[Found]) -> list[Column]:
    measure = scan.controls.gaps.measure if scan.controls else scan.measure
    values = []
    p_values = []
    for found in listed:
        if alike := found.alike:
            value = alike.fields[measure.name] if scan.controls else alike.value
            values.append(Cell(value, measure.show(value)))
            p_values.append(Cell(alike.p_adjusted, probability(alike.p_adjusted)))
        else:
            values.append(EMPTY)
            p_values.append(EMPTY)
    name, title = (
        ("from_alike", "Against others alike") if scan.controls else ("others_alike", "Others alike")
    )
    return [
        Column(name, title, values, media=Medium.TEXT),
        Column("p_alike", "p, against them", p_values, media=Medium.TEXT),
    ]


def _evidence(scan: Scan, listed: Sequence[Found]) -> list[Column]:
    """Returns the columns of the test against everyone."""
    z_scores = [found.fields["z"] for found in listed]
    short_z_scores = [Cell(z, f"{z:+.1f}".replace("-", "−")) for z in z_scores]
    p_values = [Cell(found.fields["p_adjusted"], shown_p(scan, found)) for found in listed]
    significant = [yes_or_no_cell(found.fields["significant"]) for found in listed]
    return [
        Column("z", "z", [Cell(z, f"{z:+.2f}") for z in z_scores], media=Medium.TEXT),
        Column("z", "z", short_z_scores, media=Medium.SCREEN),
        Column("p_adjusted", "Adjusted p", p_values),
        Column("significant", "Significant", significant, media=Medium.TEXT),
        Column("verdict", "Verdict", [_verdict(found) for found in listed], media=Medium.SCREEN),
        Column("echoes", "Echoes", [_echoes(found) for found in listed], media=Medium.TEXT),
    ]


def _verdict(found: Found) -> Cell:
    if found.fields["significant"]:
        return FLAGGED
    if found.alike and found.alike.significant:
        return Cell(False, "gap from others alike", stands_out=True)
    return COULD_BE_CHANCE


def _echoes(found: Found) -> Cell:
    if not found.echoes:
        return EMPTY
    return Cell(len(found.echoes), str(len(found.echoes)))
