"""Where a decision is made in stages, the first account of a gap is the stage at which it arises."""

from collections.abc import Sequence
from dataclasses import replace

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.sentences import at_its_stage, paragraph
from evenhand_warehouse.groups.stage_findings import thinned_out
from evenhand_warehouse.groups.stages import AtStage, groups_at_stages, stage_tables, worst_stages
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures.comparison import RATIO
from evenhand_warehouse.why.conclusion import Claim, Conclusion
from evenhand_warehouse.why.gap import Gap

MAX_STAGE_GAPS = 3


def with_stages(concluded: Conclusion, table: GroupTable, *, is_chosen: bool = False) -> Conclusion:
    """Returns a conclusion that starts with the stages, if the table is of the whole of several.

    Args:
        concluded: That on the whole.
        table: The groups that were asked about.
        is_chosen: Whether the reader chose its group. If not, one whose gap could be chance does not lead.
    """
    tables = stage_tables(table.outcomes)
    if not tables:
        return concluded
    gap = concluded.gap
    at_stages = groups_at_stages(tables)
    first = None
    if gap and (is_chosen or not gap.could_be_chance):
        first = gap.group
    real_gaps = _real_gaps(at_stages, first=first)
    claims = [_claim(each, at_stages) for each in real_gaps[:MAX_STAGE_GAPS]]
    if gap and (stage_by_stage := _stage_by_stage(gap, tables)):
        claims.insert(0, Claim(stage_by_stage))

    headline = _headline(gap, real_gaps)
    if not headline:
        return replace(concluded, claims=[*claims, *concluded.claims])
    if gap is None:
        return replace(concluded, headline=headline, claims=claims)
    of_the_whole = Claim(at_its_stage(table.outcomes, concluded.headline))
    return replace(concluded, headline=headline, claims=[*claims, of_the_whole, *concluded.claims])


def followed_by_stages(concluded: Conclusion, table: GroupTable, *, is_chosen: bool = False) -> Conclusion:
    """Like `with_stages`, for a conclusion after controls, which leads. The stages' gaps are before them."""
    gap = concluded.gap
    of_stages = with_stages(Conclusion("", gap), table, is_chosen=is_chosen)
    claims = [
        claim._replace(sentence=_before_controls(claim.sentence))
        for claim in of_stages.claims
        if claim.at_stage
    ]
    headline = concluded.headline
    if claims and gap and gap.could_be_chance:  # or an even whole would seem to clear every stage
        headline = paragraph([headline, _before_controls(of_stages.headline)])
    return replace(concluded, headline=headline, claims=[*concluded.claims, *claims])


def _before_controls(sentence: str) -> str:
    return f"Before controls, {sentence[0].lower()}{sentence[1:]}"


def _real_gaps(at_stages: Sequence[AtStage], *, first: Group | None) -> list[AtStage]:
    """Returns those beyond chance. Each group's worst loss leads, with that of `first` first."""
    real = [each for each in at_stages if each.row.fields["significant"]]
    worst = list(worst_stages(real).values())
    worst.sort(key=lambda loss: (loss.row.group != first, bool(_caution(loss, at_stages))))
    others = [each for each in real if not any(each is loss for loss in worst)]
    others.sort(key=lambda each: (not each.is_a_real_loss, each.row.group != first))
    return worst + others


def _claim(at_stage: AtStage, at_stages: Sequence[AtStage]) -> Claim:
    gap = Gap.of(at_stage.table, at_stage.table.rows.index(at_stage.row))
    assert gap
    return Claim(paragraph([gap.sentence, _caution(at_stage, at_stages)]), at_stage=gap)


def _caution(at_stage: AtStage, at_stages: Sequence[AtStage]) -> str:
    row = at_stage.row
    better_off = row.compared_with if at_stage.is_a_real_loss else row.group
    return thinned_out(better_off, at_stages, before=at_stage.stage)


def _headline(gap: Gap | None, real_gaps: Sequence[AtStage]) -> str:
    """Returns what the stages say of the gap, or nothing if neither they nor the whole show one."""
    if gap is None or gap.could_be_chance:
        return _hidden(real_gaps[0]) if real_gaps else ""
    if not real_gaps:
        return "No single stage shows a gap that is more than chance, but together they do."
    first = real_gaps[0]
    is_of_this_group = first.row.group == gap.group
    is_worse_off = gap.compared.harm[0] > 0
    if is_of_this_group and first.is_a_real_loss:
        return f"This group loses most {_where(first)}." if is_worse_off else _hidden(first)
    place = across_stages.opening([first.stage], first.table.outcomes.came_from)
    return f"{place} there is a gap for those with {first.row.group.description}."


def _hidden(at_stage: AtStage) -> str:
    return f"The figure for the whole hides a gap {_where(at_stage)}."


def _where(at_stage: AtStage) -> str:
    return across_stages.where([at_stage.stage], at_stage.table.outcomes.came_from)


def _stage_by_stage(gap: Gap, tables: Sequence[GroupTable]) -> str:
    """Sets the gap's own two sides against each other at each stage, whoever is the reference there."""
    question = gap.outcomes.question
    ratios = []
    for table in tables:
        cells = table.cells
        rates = cells[gap.measure].mean
        is_large = cells.members >= max(question.min_size, question.private_under)
        rate_of = {row.group: rates[index] for index, row in enumerate(table.rows) if is_large[index]}
        if gap.group in rate_of and rate_of.get(gap.reference):
            ratio = rate_of[gap.group] / rate_of[gap.reference]
            ratios.append(f"{RATIO.show(ratio)} {across_stages.briefly(table.outcomes)}")
    if not ratios:
        return ""
    sentence = f"Stage by stage, the ratio between these two groups is {listing(ratios, len(ratios))}."
    if len(ratios) < len(gap.outcomes.stage_names):
        sentence += " Elsewhere too few came, or passed, to give a ratio."
    return sentence
