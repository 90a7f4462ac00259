"""A section for each department or job, and what so many looks do to chance."""

from collections.abc import Sequence

from evenhand_dashboard.report.adverse_impact import gaps, tables
from evenhand_dashboard.report.adverse_impact.analysis import Analysis, Part
from evenhand_dashboard.report.adverse_impact.gaps import Gap
from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.words import capitalised, series
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.tables.table import Cell, Column, Table, count_cell, text_cell
from evenhand_warehouse.wording import counted


def each_section(analysis: Analysis) -> list[Section]:
    parts = analysis.sections
    if not parts:
        return []
    attribute = section_noun(parts[0])
    tested = _number_tested(analysis)
    names = [_name(part) for part in parts]
    sizes = [part.outcomes.size for part in parts]
    results = [_result(part, among=tested) for part in parts]
    total = analysis.everyone.outcomes.size
    overview = Table(
        [
            Column("section", capitalised(attribute), [*map(text_cell, names), _in_bold("All", "All")]),
            Column("rows", "Rows analysed", [*map(count_cell, sizes), _in_bold(total, f"{total:,}")]),
            Column("result", "Who fared worse", [*map(text_cell, results), text_cell("")]),
        ]
    )
    records = [
        {"section": name, "rows": size, "result": result}
        for name, size, result in zip(names, sizes, results, strict=True)
    ]
    paragraphs = [_on_chance(analysis), *_on_the_median(analysis)]
    sections = [Section(f"Each {attribute}", paragraphs, tables=[overview], records=records, new_page=True)]
    for part in parts:
        sections += _of_one(part, lists_strata=analysis.suppress <= 1)
    return sections


def in_summary(analysis: Analysis) -> str:
    """Returns what the sections add to the whole, in a few sentences."""
    parts = analysis.sections
    if not parts:
        return ""
    attribute = section_noun(parts[0])
    tested = _number_tested(analysis)
    lead = f"Each {attribute} was also looked at alone, and {tested:,} of {len(parts):,} could be tested."
    if not tested:
        return lead
    sure = [part for part in parts if _holding_among(part, tested)]
    alone = [part for part in parts if part not in sure and _beyond_chance(part)]
    said = [lead]
    if sure:
        allowing = ", even allowing for their number," if tested > 1 else ""
        said.append(f"A gap is unlikely to be chance{allowing} in {_names(sure)}.")
        first, *_ = _holding_among(sure[0], tested)
        said.append(f"In “{_name(sure[0])}”, the clearest is for {first.in_brief()}.")
    if alone:
        said.append(
            f"A gap in {_names(alone)} is unlikely to be chance if that section is taken alone, but among so"
            " many it could be."
        )
    if not sure and not alone:
        said.append("No gap in them is beyond chance, though smaller numbers can hide larger gaps.")
    return " ".join(said)


def section_noun(part: Part) -> str:
    """Returns what each section is, as in "job family"."""
    return part.group.attributes[0].replace("_", " ")


def have_a_gap(analysis: Analysis) -> bool:
    return any(_beyond_chance(part) for part in analysis.sections)


def _number_tested(analysis: Analysis) -> int:
    return sum(bool(part.tested) for part in analysis.sections)


def _beyond_chance(part: Part) -> list[Gap]:
    return [gap for gap in gaps.gaps_in(part.looks) if gap.is_beyond_chance]


def _holding_among(part: Part, sections: int) -> list[Gap]:
    """Returns the gaps that are still beyond chance when the level is shared among so many sections."""
    holding = []
    for gap in _beyond_chance(part):
        table = gap.look.table
        min_size = table.outcomes.question.min_size
        measure = table.compared.measure
        strict = Compared.of(
            table.cells, measure, min_size=min_size, named=table.reference, strictness=sections
        )
        if gap.evidence is gaps.Evidence.LIKE_WITH_LIKE:
            assert table.stratified
            strict = table.stratified.like_with_like(strict).compared
        places = range(len(strict.groups))
        if any(
            strict.contrast.significant[place] and strict.group(place) == gap.row.group for place in places
        ):
            holding.append(gap)
    return holding


def _result(part: Part, *, among: int) -> str:
    if not part.tested:
        return "Too few to compare."
    holding = _holding_among(part, among)
    alone = [gap for gap in _beyond_chance(part) if gap not in holding]
    others = [gap for gap in gaps.gaps_in(part.looks) if not gap.is_beyond_chance]
    kinds = {
        "Unlikely to be chance": holding,
        "Unlikely to be chance only if this section is taken alone": alone,
        "Could be chance": others,
    }
    said = [
        f"{kind}: {series((gap.in_brief() for gap in found), 2)}." for kind, found in kinds.items() if found
    ]
    return " ".join(said) or "No group is below four fifths, and every gap could be chance."


def _on_chance(analysis: Analysis) -> str:
    tested = _number_tested(analysis)
    lead = "The same analysis follows for each in turn."
    if tested < 2:
        return lead
    return (
        f"{lead} Each section's tables take it alone. Even where groups are treated alike, about one section"
        " in twenty will show a gap by chance for each attribute, and here"
        f" {counted(tested, 'section')} could be tested. So the table below also says whether a gap holds"
        " when that number is allowed for (Bonferroni's method). A section has fewer people than the whole,"
        " so a real gap is more easily missed in it."
    )


def _on_the_median(analysis: Analysis) -> list[str]:
    if not analysis.everyone.outcomes.is_scoring_rate:
        return []
    return ["The median is that of everyone in the audit, and not each section's own."]


def _of_one(part: Part, *, lists_strata: bool) -> list[Section]:
    title = f"{capitalised(section_noun(part))}: {_name(part)}"
    outcomes = part.outcomes
    if not part.tested:
        too_few = (
            f"No two groups here that can be shown have {outcomes.question.min_size:,} {outcomes.nouns} each,"
            " so nothing is concluded either way."
        )
        return [Section(title, [too_few], level=2)]
    sections = [Section(title, level=2)]
    untested = []
    for look in part.looks:
        name = f"by {look.attribute} {look.place}".strip()
        if look.tested_rows:
            sections += tables.of_one_look(look, capitalised(name), lists_strata=lists_strata)
        else:
            untested.append(name)
    if untested:
        sections.append(Section("", [f"Too few are left to compare any groups {series(untested, 12)}."]))
    return sections


def _name(part: Part) -> str:
    return part.group.values[0] or "Not recorded"


def _names(parts: Sequence[Part]) -> str:
    return series((f"“{_name(part)}”" for part in parts), 5)


def _in_bold(value: int | str, text: str) -> Cell:
    return Cell(value, text, stands_out=True)
