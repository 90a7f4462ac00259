"""What a search found, in words."""

from itertools import takewhile
from typing import Any, NamedTuple, Self

from evenhand_warehouse.errors import joined
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.sentences import at_its_stage, need_not_be_alike
from evenhand_warehouse.groups.strength import Strength, closeness, strength_of_a_real_gap
from evenhand_warehouse.search.chance import MIN_P
from evenhand_warehouse.search.controlled.words import CAUTION
from evenhand_warehouse.search.hidden_gaps import Threshold
from evenhand_warehouse.search.listing import Alike, Found
from evenhand_warehouse.search.scan import Scan
from evenhand_warehouse.wording import counted, p_is, probability

OTHERS_ALIKE = (
    "the value for others who match the group on all but its sensitive attributes, where those are known."
)


def sentences(scan: Scan) -> list[str]:
    """Returns the findings. The first is about `scan.finding`, or says that there is none."""
    return [sentence for sentence, _ in with_their_groups(scan)]


def with_their_groups(scan: Scan) -> list[tuple[str, Found | None]]:
    """Returns the same, each with the group that it is the main finding about, if it is one."""
    if scan.parts:
        return _of_every_stage(scan)
    first, *rest = _of_one_search(scan)
    return [(first, scan.finding), *((sentence, None) for sentence in rest)]


def _of_every_stage(scan: Scan) -> list[tuple[str, Found | None]]:
    """Gives the search with the clearest finding in full, and of each other one only its finding."""
    came_from = scan.outcomes.came_from
    lines: list[tuple[str, Found | None]] = []
    if scan.finding is None:
        stages = across_stages.where([part.outcomes.stage for part in scan.parts], came_from)
        nothing = (
            f"Of the {_groups_searched(scan)} {stages}, none with known"
            " attributes stands out from chance. That does not show that groups are treated alike."
        )
        lines.append((nothing, None))
        lines += [(_what_could_hide(part), None) for part in scan.parts]
    else:
        clearest = scan.part_of(scan.finding)
        lines += [_finding_of(scan, clearest), *with_their_groups(clearest)[1:]]
        others = [part for part in scan.parts if part is not clearest]
        lines += [_finding_of(scan, part) for part in others if part.finding]
        if quiet := [part.outcomes.stage for part in others if not part.finding]:
            nothing = (
                f"{across_stages.opening(quiet, came_from)}, no group with known attributes stands out from"
                " chance. That does not show that groups are treated alike there."
            )
            lines.append((nothing, None))

    outcomes = scan.outcomes
    searched = [part.outcomes.stage for part in scan.parts]
    if thin := [name for name in outcomes.stage_names if name not in searched]:
        too_few = f"no group has {outcomes.question.min_size:,} {outcomes.nouns}"
        if scan.controls:
            too_few += " whose outcomes can be compared after controls"
        place = across_stages.opening(thin, came_from)
        lines.append((f"{place}, {too_few}, so nothing was searched.", None))
    return lines


def _finding_of(scan: Scan, part: Scan) -> tuple[str, Found | None]:
    """Returns one search's finding, with a caution if an earlier stage has thinned out one of its sides."""
    sentence = _of_one_search(part)[0]
    finding = part.finding
    if finding is None or finding.stage is None:
        return sentence, finding
    for earlier in takewhile(lambda each: each is not part, scan.parts[1:]):
        if earlier.finding and _may_follow_from(scan, finding, earlier.finding):
            caution = need_not_be_alike(earlier.finding.group, across_stages.got_past(earlier.outcomes))
            return f"{sentence} {caution}", finding
    return sentence, finding


def _may_follow_from(scan: Scan, later: Found, earlier: Found) -> bool:
    """Returns whether an earlier gap is the wider, and is for some of those whom the later is set against."""
    values = later.group.as_dict()
    are_apart = any(values.get(name, value) != value for name, value in earlier.group.as_dict().items())
    return are_apart and closeness(*_both_sides(scan, earlier)) < closeness(*_both_sides(scan, later))


class _Against(NamedTuple):
    """Those whom a group is set against: their value, and the fields that have any gap after controls."""

    value: float
    fields: dict[str, Any]

    @classmethod
    def everyone_else(cls, row: Found) -> Self:
        return cls(row.fields["everyone_else"], row.fields)

    @classmethod
    def others_alike(cls, alike: Alike) -> Self:
        return cls(alike.value, alike.fields)


def _both_sides(scan: Scan, finding: Found) -> tuple[float, float]:
    """Returns a finding's value, and the one that it is tested against."""
    other = _Against.everyone_else(finding)
    if finding.leads and finding.alike:
        other = _Against.others_alike(finding.alike)
    return finding.fields["value"], _tested_against(scan, finding, other)


def _tested_against(scan: Scan, row: Found, other: _Against) -> float:
    """Returns the others' value, or after controls, what the group's would be on the others' terms."""
    if not scan.controls:
        return other.value
    return scan.controls.gaps.without(scan.controls.gap_in(other.fields), row.fields["value"])


def _after_controls(scan: Scan, other: _Against) -> str:
    """Returns any sentence on what is left of a gap, with a space before it."""
    return f" {scan.controls.sentence(other.fields)}" if scan.controls else ""


def _of_one_search(scan: Scan) -> list[str]:
    if scan.finding is None:
        lines = [_nothing_flagged(scan), _what_could_hide(scan)]
    elif scan.finding.leads and scan.finding.alike:
        lines = _sensitive_first(scan, scan.finding, scan.finding.alike)
    else:
        lines = _strongest_first(scan, scan.finding)
    if scan.strongest and None in scan.strongest.group.values:
        lines.append(
            f"The strongest evidence of all is for {scan.strongest.group.description}, at"
            f" {scan.measure.show(scan.strongest.fields['value'])}."
            f"{_after_controls(scan, _Against.everyone_else(scan.strongest))} Find out why that is missing."
        )
    if scan.controls and scan.finding:
        lines.append(CAUTION)
    elif not scan.controls and scan.summary["gap"]:  # one group alone has no range
        lines.append(_range(scan))
    return lines


def strength_of_the_finding(scan: Scan) -> Strength:
    """Returns how much the first of the sentences claims."""
    finding = scan.finding
    if finding is None:
        return Strength.UNCLEAR
    deviation = scan.part_of(finding).deviation
    return strength_of_a_real_gap(scan.measure, *_both_sides(scan, finding), deviation=deviation)


def controls_in_words(scan: Scan) -> str:
    """Returns what the controls of a search that has some are, and how well they fit."""
    assert scan.controls is not None
    if scan.parts:
        return f"{scan.controls.basis} That is for the whole, and each stage has a fit of its own."
    return scan.controls.basis


def order_of_rows(scan: Scan) -> str | None:
    """Returns a sentence on their order, if the rows do not simply run from the strongest evidence down."""
    leading = sum(row.leads for row in scan.worst)
    if not leading:
        return None
    if leading == 1:
        text = f"The first row is the clearest gap by {_either(scan.sensitive)}."
    else:
        text = f"The first {leading:,} rows are the clearest gaps by {_either(scan.sensitive)}."
    if leading < len(scan.worst):
        text += " The rest run from the strongest evidence down."
    return text


def shown_p(scan: Scan, row: Found) -> str:
    """Returns a group's p-value, as tables and sentences print it."""
    if _is_only_a_bound(scan, row):
        return f"≤ {MIN_P * scan.looks:g}"
    return probability(row.fields["p_adjusted"])


def _is_only_a_bound(scan: Scan, row: Found) -> bool:
    """Returns whether no shuffle was as extreme as the group."""
    return bool(scan.part_of(row).shuffled and row.fields["p_adjusted"] <= MIN_P * scan.looks)


def _verdict(scan: Scan, row: Found, *, other: float, p: str) -> str:
    """Returns the verdict on a gap that is more than chance."""
    value = row.fields["value"]
    if strength_of_a_real_gap(scan.measure, value, other, deviation=scan.deviation) is Strength.SMALL:
        return f"The gap is detectable but small ({p})."
    return f"{scan.outcomes.chance} ({p})."


def _p_is(scan: Scan, row: Found) -> str:
    if _is_only_a_bound(scan, row):
        return f"p {shown_p(scan, row)}"
    return p_is(row.fields["p_adjusted"])


def _gap(scan: Scan, row: Found, *, others: str, against: _Against, p: str) -> str:
    """Sets a group against those that `others` describes."""
    measure = scan.measure
    fields = row.fields
    other = against.value
    words = f"unadjusted {measure.words}" if scan.controls else measure.words
    verdict = _verdict(scan, row, other=_tested_against(scan, row, against), p=p)
    text = (
        f"{scan.outcomes.nouns} with {row.group.description}: their {words} is"
        f" {measure.show_with_limits(fields, 'value')}, against {measure.show(other)} for {others}."
        f"{_after_controls(scan, against)} {verdict} It rests on {basis(scan, row)}."
    )
    low, high = fields.get("value_low"), fields.get("value_high")
    if not scan.outcomes.are_independent and low is not None and high is not None and low <= other <= high:
        text += (
            f" The interval comes from another method than the test, and takes in {measure.show(other)}, so"
            " treat this gap with caution."
        )
    return text


def basis(scan: Scan, row: Found) -> str:
    """Returns how many a group's value rests on."""
    outcomes = scan.outcomes
    fields = row.fields
    text = outcomes.rows_in_words(fields["size"])
    if outcomes.member:
        text = f"{counted(fields[outcomes.members_field], outcomes.noun, outcomes.nouns)} in {text}"
    if fields["size"] < fields["members"]:
        text += f", of the group's {fields['members']:,}"
    return text


def _everyone_else(scan: Scan) -> str:
    """Someone who has several rows can have some in a group and some outside it."""
    return f"all other {scan.outcomes.row_nouns}" if scan.outcomes.member else "everyone else"


def _against_everyone_else(scan: Scan, row: Found) -> str:
    against = _Against.everyone_else(row)
    return _gap(scan, row, others=_everyone_else(scan), against=against, p=_p_is(scan, row))


def _sensitive_first(scan: Scan, finding: Found, alike: Alike) -> list[str]:
    against = _Against.others_alike(alike)
    gap = _gap(scan, finding, others=_others(scan, finding), against=against, p=p_is(alike.p_adjusted))
    lines = [
        f"{_of_those_searched(scan)}, those that show a gap by {_either(scan.sensitive)} come first. The"
        f" clearest is for {gap}"
    ]
    if not finding.fields["significant"]:
        lines.append(_why_not_flagged(scan, finding))
    if alike.unidentified:
        lines.append(
            f"That group's {_either(_named(scan, finding))} may simply not be known. The search shows no gap"
            " between the known values, which does not show that there is none."
        )
    strongest = scan.strongest_known
    if strongest and strongest.group != finding.group:
        lines.append(
            f"Over all attributes, the evidence is strongest for {_against_everyone_else(scan, strongest)}"
        )
        lines += _against_others_alike(scan, strongest)
    return lines


def _strongest_first(scan: Scan, finding: Found) -> list[str]:
    lines = [
        f"{_of_those_searched(scan)}, the evidence is strongest for {_against_everyone_else(scan, finding)}",
        *_against_others_alike(scan, finding),
    ]
    if scan.sensitive:
        lines.append(
            f"The search cannot show a gap by {_either(scan.sensitive)} when it compares each group with the"
            " others who match it on its other attributes. That does not show that there is none."
        )
    return lines


def _why_not_flagged(scan: Scan, row: Found) -> str:
    """Explains why the row of a group that leads says that it is not significant."""
    level = "after controls" if scan.controls else f"at {scan.measure.show(row.fields['everyone_else'])}"
    return (
        f"That group is not flagged, because a flag comes from another test: against {_everyone_else(scan)},"
        f" {level}, and allowing for every group searched ({_p_is(scan, row)})."
    )


def _against_others_alike(scan: Scan, row: Found) -> list[str]:
    """Says what the sensitive attributes add to a group's gap from everyone else."""
    named = _named(scan, row)
    alike = row.alike
    if not named:
        return []
    others = _others(scan, row)
    if not alike:
        if scan.controls:
            others += ", and similar controls,"
        return [f"There are too few {others} to tell whether that is a gap by {_either(named)}."]
    if alike.significant and named == row.group.attributes and not alike.only_known:
        return []  # the others are everyone else
    theirs = f"For {others}, the {scan.measure.words} is {scan.measure.show(alike.value)}"
    p = p_is(alike.p_adjusted)
    if scan.controls:
        theirs = f"For {others}, the unadjusted {scan.measure.words} is {scan.measure.show(alike.value)}."
        theirs += _after_controls(scan, _Against.others_alike(alike)).removesuffix(".")
    if not alike.significant:
        return [f"{theirs}. The test for a gap by {_either(named)} cannot rule out chance ({p})."]
    if alike.unidentified:
        return [f"{theirs}, so there is a gap from them too ({p})."]
    return [f"{theirs}, so there is a gap by {_either(named)} even among them ({p})."]


def _named(scan: Scan, row: Found) -> tuple[str, ...]:
    """Returns the sensitive attributes that a group names."""
    return tuple(name for name in row.group.attributes if name in scan.sensitive)


def _others(scan: Scan, row: Found) -> str:
    """Describes the others who are like a group."""
    named = _named(scan, row)
    context = {name: value for name, value in row.group.as_dict().items() if name not in named}
    conditions = []
    if context:
        conditions.append(Group(tuple(context), tuple(context.values())).description)
    if not row.alike or row.alike.only_known:
        conditions += [f"a known {name}" for name in named]
    if not conditions:
        return _everyone_else(scan)
    return f"other {scan.outcomes.nouns} with {' and '.join(conditions)}"


def _nothing_flagged(scan: Scan) -> str:
    return (
        f"{_of_those_searched(scan)}, none with known attributes stands out from chance. That does not show"
        " that groups are treated alike."
    )


def _what_could_hide(scan: Scan) -> str:
    overall = at_its_stage(
        scan.outcomes,
        f"The {scan.measure.words} over everyone is {scan.measure.show(scan.summary['overall'])}.",
    )
    by_size = [_to_be_flagged(scan, threshold) for threshold in scan.thresholds]
    return " ".join([overall, *by_size])


def _to_be_flagged(scan: Scan, threshold: Threshold) -> str:
    measure = scan.controls.gaps.measure if scan.controls else scan.measure
    values = []
    if threshold.at_most is not None:
        values.append(f"{measure.show(threshold.at_most)} or less")
    if threshold.at_least is not None:
        values.append(f"{measure.show(threshold.at_least)} or more")
    group = f"A group of {threshold.size:,}"
    # It can turn on their rows, pools and controls, and not only on their number.
    if scan.controls or not scan.outcomes.are_independent:
        which = "The smallest group" if threshold is scan.thresholds[0] else "One large group"
        group = f"{which}, of {counted(threshold.size, scan.outcomes.noun, scan.outcomes.nouns)},"
    if not values:
        return f"{group} could not have been flagged, however it was treated."
    what = f"a {measure.words} of " if scan.controls else ""
    return f"{group} would have been flagged only at {what}{', or '.join(values)}."


def _range(scan: Scan) -> str:
    measure = scan.measure
    summary = scan.summary
    lowest = measure.show(summary["lowest"]["value"])
    highest = measure.show(summary["highest"]["value"])
    text = at_its_stage(
        scan.outcomes, f"Groups run from {lowest} to {highest}, a gap of {measure.show_gap(summary['gap'])}."
    )
    if summary["gap_by_chance"] is not None:
        text += f" Chance alone would give about {measure.show_gap(summary['gap_by_chance'])}."
        if scan.finding and summary["gap_by_chance"] > summary["gap"] / 2:
            text += " That range is set by the smallest groups, so it does not weigh against a finding."
    return text


def _of_those_searched(scan: Scan) -> str:
    return at_its_stage(scan.outcomes, f"Of the {_groups_searched(scan)}")


def _groups_searched(scan: Scan) -> str:
    searched = f"{counted(scan.summary['searched'], 'group')} searched"
    return f"{searched} after controls" if scan.controls else searched


def _either(names: tuple[str, ...]) -> str:
    return joined(names, "or")
