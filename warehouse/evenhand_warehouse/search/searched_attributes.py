"""Which attributes a search covers, and whose gaps it lists first."""

import re
from collections.abc import Collection, Sequence

from evenhand_warehouse.asking import default_attributes
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import attributes
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.controls.terms import named_controls
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.messages import option
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.space import is_too_wide
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

MAX_NAMED_AS_LEFT_OUT = 30


def attributes_to_search(
    run: Run, options: SearchOptions, controls: Collection[str] = ()
) -> tuple[list[Attribute], list[str]]:
    """Returns those that were asked for, or else all that make sense, with a warning of any left out."""
    if options.over:
        asked = [run.attribute(name, option("over")) for name in options.over]
        return list(dict.fromkeys(asked)), []

    groupable = {attribute.name for attribute in attributes.groupable_attributes(run.manifest)}
    searched = []
    left_out = []
    for attribute in run.manifest.attributes:
        reason = _reason_to_leave_out(run, attribute, groupable)
        if attribute.name in controls:
            left_out.append(f"{attribute.name} (a control)")
        elif reason is None or attribute.name in run.manifest.sensitive:
            searched.append(attribute)
        else:
            left_out.append(f"{attribute.name} ({reason})")
    if not searched:
        remedy = "Build it again with some"
        if left_out:
            remedy = f"Name some with {option('over')}"
        raise EvenhandError(f"{run.entry.audit} has no attribute that is searched unasked. {remedy}.")
    if not left_out:
        return searched, []
    warning = f"Left out of the search: {listing(left_out, MAX_NAMED_AS_LEFT_OUT)}."
    if controls:
        warning += (
            f" To look for gaps inside a control's groups, name it with the others in {option('over')}."
        )
    return searched, [warning]


def names_of_controls(outcomes: Observations) -> list[str]:
    controls = named_controls(outcomes.run, outcomes.question, outcomes.other_outcomes)
    return [control.name for control in controls]


def depth_within_limits(run: Run, options: SearchOptions, controls: Collection[str] = ()) -> int:
    """Returns the options' depth, or if that makes too many sets, the deepest that surely does not."""
    over, _ = attributes_to_search(run, options, controls)
    if not is_too_wide(len(over), options):
        return options.depth
    depth = options.depth
    while depth > 1 and is_too_wide(len(over), options.but(depth=depth), cells=run.manifest.subjects):
        depth -= 1
    return depth


def leading_attributes(
    run: Run, options: SearchOptions, over: tuple[str, ...], controls: Collection[str] = ()
) -> tuple[str, ...]:
    """Returns the sensitive ones among those searched, unless there are no others for them to come before."""
    sensitive = run.manifest.sensitive
    if options.sensitive:
        sensitive = [run.attribute(name, option("sensitive")).name for name in options.sensitive]
    searched = tuple(name for name in dict.fromkeys(sensitive) if name in over and name not in controls)
    if options.names_every_attribute or len(searched) == len(over):
        return ()
    return searched


def skewing_attributes(
    rows: Observations, options: SearchOptions, over: Sequence[Partition]
) -> list[Partition]:
    """Returns those by which single pools are judged: the sensitive ones, or else any that divide a pool."""
    run = rows.run
    names = [run.attribute(name, option("sensitive")).name for name in options.sensitive]
    sensitive = names or default_attributes(run)
    dividing = [partition for partition in over if partition.attribute.name not in rows.of_pools]
    return [partition for partition in dividing if partition.attribute.name in sensitive] or dividing


def warn_of_undeclared(run: Run, options: SearchOptions, over: tuple[str, ...], finding: Group) -> list[str]:
    """Returns a warning if no attribute is sensitive, though some are named as sensitive ones usually are.

    A name is no ground to reorder findings, since `account_age` has "age" in it. It is ground to ask.

    Args:
        run: The run that is searched.
        options: The search's options.
        over: The names of the attributes that are searched.
        finding: The group with the strongest evidence.
    """
    if options.names_every_attribute or options.sensitive or run.manifest.sensitive:
        return []
    guessed = []
    for name in over:
        words = re.split(r"[\W_]+", name.lower())
        if any(word in attributes.USUALLY_SENSITIVE for word in words):
            guessed.append(name)
    if not guessed or set(guessed).issuperset(finding.attributes):
        return []
    return [
        "This audit names no sensitive attribute, so none comes first. To see gaps by"
        f" {listing(guessed)} first, name them with {option('sensitive')}."
    ]


def _reason_to_leave_out(run: Run, attribute: Attribute, groupable: set[str]) -> str | None:
    if attribute.name not in groupable:
        if attribute.distinct < 2:
            return "one value"
        return f"{attribute.distinct:,} values"
    return kind_of(run).reason_to_pass_over(run.manifest, attribute)
