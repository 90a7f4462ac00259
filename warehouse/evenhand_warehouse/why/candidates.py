"""Attributes that a reader may want as controls. The guess never looks at the gap."""

import re
from itertools import combinations

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups.attributes import USUALLY_SENSITIVE
from evenhand_warehouse.groups.controls.afterwards import is_known_afterwards
from evenhand_warehouse.groups.controls.dates import years_sql
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import MAX_UNBINNED_VALUES
from evenhand_warehouse.messages import option
from evenhand_warehouse.no_answer import plain_words
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.why.holding import MIN_SUBJECTS_PER_VALUE

MAX_SUGGESTED = 6
MAX_OFFERED = 12
THE_SAME = 0.9999  # a correlation
ROWS_LOOKED_AT = 10_000
ENDS_AS_AN_ID = re.compile(r"\b(id|key|ref|no|nr|number)$")
JUDGEMENT = (
    "Choose only what may rightly bear on the outcome: a control that bias has shaped hides that bias."
)


def likely_controls(outcomes: Outcomes) -> list[str]:
    """Returns the attributes that vary, that most subjects have, and that are neither groups nor ids."""
    run = outcomes.run
    manifest = run.manifest
    groups = {run.attribute(name, option("by")).name for name in outcomes.question.by}

    def could_serve(attribute: Attribute) -> bool:
        is_shared = attribute.distinct * MIN_SUBJECTS_PER_VALUE <= manifest.subjects
        is_shared = is_shared or _is_a_number(outcomes, attribute)
        is_known = 2 * attribute.missing <= manifest.subjects
        if attribute.distinct < 2 or not is_shared or not is_known or attribute.derived:
            return False
        if attribute.is_amount and ENDS_AS_AN_ID.search(plain_words(attribute.name)):
            return False
        return not is_known_afterwards(outcomes, outcomes.tested, attribute)

    def is_sensitive(attribute: Attribute) -> bool:
        words = set(re.split(r"[\W_]+", attribute.name.lower()))
        return attribute.name in manifest.sensitive or not words.isdisjoint(USUALLY_SENSITIVE)

    candidates = [each for each in manifest.attributes if each.name not in groups and could_serve(each)]
    return [each.name for each in [each for each in candidates if not is_sensitive(each)] or candidates]


def _is_a_number(outcomes: Outcomes, attribute: Attribute) -> bool:
    """Returns whether it would be taken as one, as a start date is."""
    if attribute.is_amount:
        return True
    return attribute.distinct > MAX_UNBINNED_VALUES and bool(years_sql(outcomes.run, attribute))


def suggested_controls(outcomes: Outcomes) -> list[str]:
    """Returns a few of the likely ones, without any that follows from another, as a department from a job."""
    names = likely_controls(outcomes)[:MAX_OFFERED]
    attributes = [outcomes.run.attribute(name, option("controls")) for name in names]
    categories = [each for each in attributes if not _is_a_number(outcomes, each)]
    categories.sort(key=lambda each: -each.distinct)
    pairs = [*combinations(categories, 2), *combinations([each for each in attributes if each.is_amount], 2)]
    if not pairs:
        return names[:MAX_SUGGESTED]
    follows = [f"{_follows_sql(*pair)} AS pair{number}" for number, pair in enumerate(pairs)]
    sql = f"SELECT {', '.join(follows)} FROM (FROM {outcomes.run.scan('subjects')} LIMIT {ROWS_LOOKED_AT})"
    answers = outcomes.run.remember(sql, lambda: outcomes.run.query(sql).to_pylist()[0])
    needless = {wider.name for (_, wider), does in zip(pairs, answers.values(), strict=True) if does}
    return [name for name in names if name not in needless][:MAX_SUGGESTED]


def _follows_sql(first: Attribute, second: Attribute) -> str:
    """Returns SQL for whether the second says nothing more, as a share of full time after hours."""
    if first.is_amount:
        correlation = f"corr({first.column}::DOUBLE, {second.column}::DOUBLE)"
        return f"isfinite({correlation}) AND abs({correlation}) > {THE_SAME}"
    return f"count(DISTINCT ({first.column}, {second.column})) = count(DISTINCT ({first.column}, 0))"


def controls_are_needed(outcomes: Outcomes) -> EvenhandError:
    """Returns the refusal of a decomposition that has no controls."""
    candidates = likely_controls(outcomes)
    needed = "A gap is explained by controls, and none are named."
    if outcomes.question.within:
        named = option("controls", ",".join(outcomes.question.within))
        return EvenhandError(f"{needed} Give {named} in place of {option('within')}.")
    if not candidates:
        return EvenhandError(
            f"{needed} Name them with {option('controls')}. {outcomes.run.entry.audit} seems to have no other"
            " attribute that would serve, so build it again with more columns."
        )
    suggested = suggested_controls(outcomes)
    others = [name for name in candidates if name not in suggested]
    example = option("controls", ",".join(suggested))
    more = f" It also has: {listing(others)}." if others else ""
    return EvenhandError(f"{needed} This audit's likely ones are {example}.{more} {JUDGEMENT}")
