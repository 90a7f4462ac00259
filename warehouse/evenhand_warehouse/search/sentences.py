"""What a search found, in words."""

from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.strength import Strength, strength_of_a_real_gap
from evenhand_warehouse.search.chance import LEAST_P
from evenhand_warehouse.search.hidden_gaps import Threshold
from evenhand_warehouse.search.listing import Alike, Found
from evenhand_warehouse.search.scan import Scan
from evenhand_warehouse.wording import counted, p_is, probability

OTHERS_ALIKE = (
    "the value for others who match the group on all but its sensitive attributes, where those are known."
)


def sentences(scan: Scan) -> list[str]:
    """The first is about `scan.finding`, or says that there is none."""
    if scan.finding is None:
        said = [_nothing_flagged(scan), *_what_could_hide(scan)]
    elif scan.finding.leads and scan.finding.alike:
        said = _sensitive_first(scan, scan.finding, scan.finding.alike)
    else:
        said = _strongest_first(scan, scan.finding)
    if scan.strongest and None in scan.strongest.group.values:
        said.append(
            f"The strongest evidence of all is for {scan.strongest.group.description}, at"
            f" {scan.measure.show(scan.strongest.fields['value'])}. Find out why that is missing."
        )
    if scan.summary["gap"] is not None:
        said.append(_range(scan))
    return said


def order_of_rows(scan: Scan) -> str | None:
    """Says so if the rows do not simply run from the strongest evidence down."""
    leading = sum(found.leads for found in scan.worst)
    if not leading:
        return None
    first = "row is the clearest gap" if leading == 1 else f"{leading:,} rows are the clearest gaps"
    rest = " The rest run from the strongest evidence down." if leading < len(scan.worst) else ""
    return f"The first {first} by {_either(scan.sensitive)}.{rest}"


def shown_p(scan: Scan, found: Found) -> str:
    """A group's p-value, as tables and sentences print it."""
    p_adjusted = found.fields["p_adjusted"]
    if scan.shuffled and p_adjusted <= LEAST_P:  # no shuffle was as extreme, so this is only a bound
        return f"≤ {LEAST_P:g}"
    return probability(p_adjusted)


def _verdict(scan: Scan, found: Found, *, other: float, p: str) -> str:
    """Of a gap that is more than chance."""
    own = found.fields["value"]
    if strength_of_a_real_gap(scan.measure, own, other, deviation=scan.deviation) is Strength.SMALL:
        return f"The gap is detectable but small ({p})."
    return f"{scan.outcomes.chance} ({p})."


def _p_is(scan: Scan, found: Found) -> str:
    shown = shown_p(scan, found)
    return f"p = {shown}" if shown[0].isdigit() else f"p {shown}"


def _gap(scan: Scan, found: Found, *, others: str, other: float, p: str) -> str:
    """A group against `others`, whose value is `other`."""
    measure, fields = scan.measure, found.fields
    members = counted(fields["size"], scan.outcomes.noun, scan.outcomes.nouns)
    return (
        f"{scan.outcomes.nouns} with {found.group.description}: their {measure.words} is"
        f" {measure.show_with_limits(fields, 'value')}, against {measure.show(other)} for {others}."
        f" {_verdict(scan, found, other=other, p=p)} It rests on {members}."
    )


def _against_everyone_else(scan: Scan, found: Found) -> str:
    other = found.fields["everyone_else"]
    return _gap(scan, found, others="everyone else", other=other, p=_p_is(scan, found))


def _sensitive_first(scan: Scan, finding: Found, alike: Alike) -> list[str]:
    gap = _gap(scan, finding, others=_others(scan, finding), other=alike.value, p=p_is(alike.p_adjusted))
    said = [
        f"Of the {_searched(scan)}, those that show a gap by {_either(scan.sensitive)} come first. The"
        f" clearest is for {gap}"
    ]
    if not finding.fields["significant"]:
        said.append(_why_not_flagged(scan, finding))
    if alike.unidentified:
        said.append(
            f"That group's {_either(_named(scan, finding))} may simply not be known. The search shows no gap"
            " between the known values, which does not show that there is none."
        )
    strongest = scan.strongest_known
    if strongest and strongest.group != finding.group:
        said.append(
            f"Over all attributes, the evidence is strongest for {_against_everyone_else(scan, strongest)}"
        )
        said += _against_others_alike(scan, strongest)
    return said


def _strongest_first(scan: Scan, finding: Found) -> list[str]:
    said = [
        f"Of the {_searched(scan)}, the evidence is strongest for {_against_everyone_else(scan, finding)}",
        *_against_others_alike(scan, finding),
    ]
    if scan.sensitive:
        said.append(
            f"The search cannot show a gap by {_either(scan.sensitive)} when it compares each group with the"
            " others who match it on its other attributes. That does not show that there is none."
        )
    return said


def _why_not_flagged(scan: Scan, found: Found) -> str:
    """Of a group that leads, and whose row nonetheless says that it is not significant."""
    return (
        f"That group is not flagged, because a flag comes from another test: against everyone else, at"
        f" {scan.measure.show(found.fields['everyone_else'])}, and allowing for every group searched"
        f" ({_p_is(scan, found)})."
    )


def _against_others_alike(scan: Scan, found: Found) -> list[str]:
    """What the sensitive attributes add to a group's gap from everyone else."""
    named, alike = _named(scan, found), found.alike
    if not named:
        return []
    others = _others(scan, found)
    if not alike:
        return [f"There are too few {others} to tell whether that is a gap by {_either(named)}."]
    if alike.significant and named == found.group.attributes and not alike.only_known:
        return []  # the others are everyone else
    theirs = f"For {others}, the {scan.measure.words} is {scan.measure.show(alike.value)}"
    p = p_is(alike.p_adjusted)
    if not alike.significant:
        return [f"{theirs}. The test for a gap by {_either(named)} cannot rule out chance ({p})."]
    if alike.unidentified:
        return [f"{theirs}, so there is a gap from them too ({p})."]
    return [f"{theirs}, so there is a gap by {_either(named)} even among them ({p})."]


def _named(scan: Scan, found: Found) -> tuple[str, ...]:
    """The sensitive attributes that a group names."""
    return tuple(name for name in found.group.attributes if name in scan.sensitive)


def _others(scan: Scan, found: Found) -> str:
    """Describes the others who are like a group."""
    named = _named(scan, found)
    context = {name: value for name, value in found.group.as_dict().items() if name not in named}
    conditions = []
    if context:
        conditions.append(Group(tuple(context), tuple(context.values())).description)
    if not found.alike or found.alike.only_known:
        conditions += [f"a known {name}" for name in named]
    if not conditions:
        return "everyone else"
    return f"other {scan.outcomes.nouns} with {' and '.join(conditions)}"


def _nothing_flagged(scan: Scan) -> str:
    return (
        f"Of the {_searched(scan)}, none with known attributes stands out from chance. That does not show"
        " that groups are treated alike."
    )


def _what_could_hide(scan: Scan) -> list[str]:
    overall = f"The {scan.measure.words} over everyone is {scan.measure.show(scan.summary['overall'])}."
    each = [_to_be_flagged(scan, threshold) for threshold in scan.thresholds]
    return [" ".join([overall, *each])]


def _to_be_flagged(scan: Scan, threshold: Threshold) -> str:
    values = []
    if threshold.at_most is not None:
        values.append(f"{scan.measure.show(threshold.at_most)} or less")
    if threshold.at_least is not None:
        values.append(f"{scan.measure.show(threshold.at_least)} or more")
    if not values:
        return f"A group of {threshold.size:,} could not have been flagged, however it was treated."
    return f"A group of {threshold.size:,} would have been flagged only at {', or '.join(values)}."


def _range(scan: Scan) -> str:
    measure, summary = scan.measure, scan.summary
    lowest, highest = (measure.show(summary[end]["value"]) for end in ("lowest", "highest"))
    said = f"Groups run from {lowest} to {highest}, a gap of {measure.show_gap(summary['gap'])}."
    if summary["gap_by_chance"] is not None:
        said += f" Chance alone would give about {measure.show_gap(summary['gap_by_chance'])}."
    return said


def _searched(scan: Scan) -> str:
    return f"{counted(scan.summary['searched'], 'group')} searched"


def _either(names: tuple[str, ...]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last
