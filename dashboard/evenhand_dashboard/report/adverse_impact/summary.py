"""The summary: one page in plain words, with the worst first."""

from collections.abc import Sequence
from itertools import takewhile

from evenhand_dashboard.report.adverse_impact import each_section, gaps
from evenhand_dashboard.report.adverse_impact.analysis import Analysis, Look, Part, people_in
from evenhand_dashboard.report.adverse_impact.gaps import FARED_WORSE, Evidence, Gap
from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.words import series, those
from evenhand_warehouse.groups import across_stages, sentences
from evenhand_warehouse.groups.stage_findings import NO_EXCUSE
from evenhand_warehouse.groups.stages import groups_at_stages, worst_stages
from evenhand_warehouse.measures.comparison import RATIO
from evenhand_warehouse.wording import about, counted

PAGE = 4_000  # characters, where a page holds about 4,400
PER_PARAGRAPH = 90  # what its last line and the space after it take up
MAX_TOLD_IN_FULL = 8
MAX_BOTTOM_LINES = 2
CLOSING = "These are statistics. They do not show the cause of a gap, and they are not a legal conclusion."


def summary(analysis: Analysis, alerts: Sequence[str]) -> list[Section]:
    """Returns the page. As many gaps as fit on it are told in full, and the others are named."""
    part = analysis.everyone
    found = gaps.gaps_in(part.looks)
    lead = f"{_what_was_done(part)} {_answer(analysis, found, max_named=3)}"
    closing = [
        each_section.in_summary(analysis),
        _uneven_strata(part),
        _ruled_out(part),
        _not_compared(part),
        _close_calls(part),
        CLOSING,
    ]
    closing = [paragraph for paragraph in closing if paragraph]

    for told_in_full in range(min(len(found), MAX_TOLD_IN_FULL), -1, -1):
        bullets = _bullets(part, found, told_in_full)
        texts = [*alerts, lead, *bullets, *closing]
        if sum(len(text) + PER_PARAGRAPH for text in texts) <= PAGE:
            break
        if told_in_full <= 1:  # the lead gives way instead, since the bullets repeat what it names
            lead = f"{_what_was_done(part)} {_answer(analysis, found, max_named=1)}"
            break
    return [Section("Summary", [lead], alerts=alerts, bullets=bullets, new_page=True), Section("", closing)]


def _what_was_done(part: Part) -> str:
    outcomes = part.outcomes
    whom = counted(people_in(outcomes), outcomes.noun, outcomes.nouns)
    if outcomes.member:
        whom = f"{outcomes.rows_in_words(outcomes.size)} of {whom}"
    if outcomes.question.where:
        whom += f" with {' and '.join(outcomes.question.where)}"
    sentence = f"This analysis is of {whom}, by {series(outcomes.question.by)}."
    if outcomes.adverse:
        sentence += " The outcome that it counts is a harmful one, so a higher rate is worse."
    return sentence


def _answer(analysis: Analysis, found: Sequence[Gap], *, max_named: int) -> str:
    part = analysis.everyone
    if not part.tested:
        return "No two groups are large enough to compare, so nothing is concluded either way."
    if sure := [gap for gap in found if gap.is_beyond_chance]:
        who = series((gap.in_brief(FARED_WORSE) for gap in sure), max_named)
        how_many = "one gap" if len(sure) == 1 else f"{len(sure):,} gaps"
        return f"It finds {how_many} larger than chance is likely to explain: {who}."

    tested = series(look.attribute for look in part.tested)
    where = ", at any stage that could be tested or in the whole process," if part.outcomes.stages else ""
    answer = f"No gap by {tested}{where} is larger than chance could explain."
    if any(look.allows_for_others for look in part.tested):
        answer = f"{answer[:-1]}, once the number of comparisons is allowed for."
    if analysis.sections:
        answer = f"With everyone taken together, {answer[0].lower()}{answer[1:]}"
    if each_section.have_a_gap(analysis):
        attribute = each_section.section_noun(analysis.sections[0])
        answer += f" But there is such a gap in at least one {attribute} taken alone, as set out below."
    if _uneven_strata(part):
        answer += f" But the gap differs from one {series(part.outcomes.question.within)} to another."
    if found:
        return f"{answer} The following gaps still call for attention."
    return (
        f"{answer} No group in the main tables is below the four-fifths guideline, of those that could be"
        " compared. That does not show that the groups were treated alike."
    )


def _bullets(part: Part, found: Sequence[Gap], told_in_full: int) -> list[str]:
    told = found[:told_in_full]
    bottom_lines = _bottom_lines(part, told)
    bullets = []
    for gap in told:
        if gap not in bottom_lines:
            bullets.append(
                sentences.paragraph([gap.in_full(), _what_it_costs(part, gap), _unalike(part, gap)])
            )
    # They follow the stages' gaps that are beyond chance.
    place = sum(gap.is_beyond_chance and gap not in bottom_lines for gap in told)
    bullets[place:place] = [_bottom_line(gap, told) for gap in bottom_lines]

    others = [gap for gap in found[told_in_full:] if gap not in bottom_lines]
    if sure := [gap for gap in others if gap.is_beyond_chance]:
        bullets.append(f"Also unlikely to be chance: {series((gap.with_its_rates() for gap in sure), 3)}.")
        cautions = {_unalike(part, gap) for gap in sure}
        if len(cautions) == 1:  # or it would be read of gaps that it is not true of
            bullets[-1] = sentences.paragraph([bullets[-1], *cautions])
    if unsure := [gap.in_brief(FARED_WORSE) for gap in others if not gap.is_beyond_chance]:
        bullets.append(
            "Other gaps could be chance, but are below four fifths or significant if taken alone:"
            f" {series(unsure, 2)}."
        )
    if others:
        bullets[-1] += " The tables have each one."
    return bullets


def _bottom_lines(part: Part, told: Sequence[Gap]) -> list[Gap]:
    """Returns how those who fared worse at a stage did over all stages."""
    lines = []
    for gap in told:
        whole = part.by(gap.look.attribute)[-1]
        if gap.look is whole or not gap.is_beyond_chance:
            continue
        sides = {gap.row.group, gap.reference.group}
        for overall in gaps.comparisons(whole):
            is_the_same_pair = {overall.row.group, overall.reference.group} == sides
            if (is_the_same_pair or overall.row.group == gap.worse_off.group) and overall not in lines:
                lines.append(overall)
    return lines[:MAX_BOTTOM_LINES]


def _bottom_line(overall: Gap, told: Sequence[Gap]) -> str:
    text = overall.in_full()
    worse_at_a_stage = {gap.worse_off.group for gap in told if gap.is_beyond_chance and gap != overall}
    shows_the_gap = overall.is_beyond_chance and overall.worse_off.group in worse_at_a_stage
    if shows_the_gap:
        return text
    return f"{text} {NO_EXCUSE}"


def _what_it_costs(part: Part, gap: Gap) -> str:
    """Says how many more would be selected if the stage that loses most of a group were even."""
    stages = [look for look in part.by(gap.look.attribute) if look.everyone.stage is not None]
    # A group that is hidden later has no rates to go on with.
    is_hidden_later = any(look.shown is None or gap.row.group in look.hidden.groups for look in stages)
    if len(stages) < 2 or is_hidden_later or gap.evidence is not Evidence.BEYOND_CHANCE:
        return ""
    loss = worst_stages(groups_at_stages([look.table for look in stages])).get(gap.row.group)
    if loss is None or loss.table is not gap.look.table or loss.more_if_even is None:
        return ""
    others = those(gap.look.outcomes, gap.reference.group)
    return (
        f"No stage has a wider gap against them. Had they passed it at the rate of {others}, and fared later"
        f" as the rest of their group did, {about(loss.more_if_even)} more would have been selected in the"
        " end."
    )


def _unalike(part: Part, gap: Gap) -> str:
    """Warns that the side which does better at a stage was thinned out more at an earlier one."""
    if gap.look.everyone.stage is None:
        return ""
    earlier = list(takewhile(lambda look: look is not gap.look, part.by(gap.look.attribute)))
    for before in gaps.gaps_in(earlier):
        if before.is_beyond_chance and before.worse_off.group == gap.better_off.group:
            stage = across_stages.got_past(before.look.everyone)
            return (
                f"But a smaller share of {before.who} had got past “{stage}”, so the groups"
                " here need not be alike."
            )
    return ""


def _uneven_strata(part: Part) -> str:
    uneven = []
    for look in part.tested:
        alike = look.table.like_with_like
        if alike is None:
            continue
        groups = [alike.compared.group(place) for place, differs in enumerate(alike.uneven) if differs]
        known = [group for group in groups if group not in look.without_an_answer]
        uneven += [f"{those(look.outcomes, group)} {look.place}".strip() for group in known]
    if not uneven:
        return ""
    return (
        f"The gap is not the same in every {series(part.outcomes.question.within)} for {series(uneven, 3)}."
        " An average can then hide a large gap in some."
    )


def _ruled_out(part: Part) -> str:
    looks = [look for look in part.tested if not any(gap.is_beyond_chance for gap in gaps.gaps_in([look]))]
    if not looks:
        return ""
    lead = "Where no gap is beyond chance, one could still be there."
    bounded = [look for look in looks if gaps.furthest_limit(look)]
    said = [lead]
    if bounded:
        side = "above" if part.outcomes.adverse else "below"
        rule_out = "the 95% intervals rule out only a ratio"
        for attribute in dict.fromkeys(look.attribute for look in bounded):
            bounds = series(_bound(look) for look in bounded if look.attribute == attribute)
            said.append(f"By {attribute}, {rule_out} {side} {bounds}.")
            rule_out = "only one"
    if unbounded := [look for look in looks if look not in bounded]:
        said.append(f"No size of gap is ruled out {_tables(unbounded)}.")
    return " ".join(said)


def _bound(look: Look) -> str:
    ratio = RATIO.show(gaps.furthest_limit(look))
    if look.everyone.stage and look.place:
        return f"{ratio} {across_stages.briefly(look.everyone)}"
    return f"{ratio} {look.place}".strip()


def _not_compared(part: Part) -> str:
    outcomes = part.outcomes
    said = []
    if part.tested and (untested := [look for look in part.looks if not look.tested_rows]):
        said.append(f"Too few are left to compare any groups {_tables(untested)}.")
    small = []
    for look in part.tested:
        rows = [row for row in look.table.rows if row.group not in look.without_an_answer]
        small += [row.group.label for row in rows if row.fields["small"]]
    if small:
        where = " in the tables where they have" if outcomes.stages else ", having"
        said.append(
            f"Not compared{where} fewer than {outcomes.question.min_size:,} {outcomes.nouns}:"
            f" {series(small, 5)}."
        )
    return " ".join(said)


def _close_calls(part: Part) -> str:
    if not part.tested:
        return ""
    calls = [(look, call) for look in part.tested for call in look.close_calls]
    if not calls:
        if any(look.impact_ratio(look.best) is None for look in part.tested):
            return ""  # with no favourable outcome at all, there is no verdict on four fifths to turn
        if part.outcomes.member:
            return "No verdict on four fifths would turn if a single outcome were different."
        return "No verdict in the main tables would turn if one person's outcome were different."
    findings = [(gap.look, gap.row.group) for gap in gaps.gaps_in(part.looks) if gap.is_beyond_chance]
    (look, call), *others = sorted(calls, key=lambda each: (each[0], each[1].group) not in findings)
    said = sentences.at_its_stage(look.outcomes, call.sentence)
    names = [
        f"{those(other.outcomes, its.group)} {other.place}".strip()
        for other, its in others
        if other is not look or its.group != call.group
    ]
    if names:
        said += f" One person could also turn a verdict for {series(names, 2)}."
    return said


def _tables(looks: Sequence[Look]) -> str:
    return series((f"by {look.attribute} {look.place}".strip() for look in looks), 4)
