"""What the document can be asked, and how one question becomes that of each of its tables."""

from evenhand_warehouse.asking import default_attributes
from evenhand_warehouse.disclosure.sex_and_race import named_as_sex_or_race
from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping, Partition
from evenhand_warehouse.groups.reference import named_reference, values_named, written
from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.kind import kind_of, outcomes_of
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run

TEMPLATE = option("template", "adverse-impact")
MAX_SECTIONS = 50


def with_its_attributes(run: Run, question: Question) -> Question:
    """Returns the question by sex, race and whatever is marked as sensitive, unless it names its own."""
    if not kind_of(run).holds_decisions(run.manifest):
        raise EvenhandError(
            f"{TEMPLATE} tests a yes or a no that was decided for each person, and {run.entry.audit} holds no"
            " such decisions. Leave it out for the standard report."
        )
    by = question.by or (*named_as_sex_or_race(run), *run.manifest.sensitive) or default_attributes(run)
    return question.but(
        by=_as_the_run_spells(run, by, "by"), within=_as_the_run_spells(run, question.within, "within")
    )


def refuse_what_it_cannot_honour(outcomes: Outcomes) -> None:
    if outcomes.weight:
        raise EvenhandError(
            f"{TEMPLATE} counts people, and accounts for each. Build the audit without {option('weight')}, or"
            " write the standard report, which does use weights."
        )
    if outcomes.question.controls:
        raise EvenhandError(
            f"{TEMPLATE} tests counts of people, and fits no regression. Compare like with like by"
            f" {option('within')} in place of {option('controls')}, or write the standard report, which has"
            " the gaps after controls."
        )
    if outcomes.tested.name != outcomes.default_measure.name:
        raise EvenhandError(
            f"{TEMPLATE} tests the {outcomes.default_measure.words}. Leave out {option('measure')}, or write"
            " the standard report."
        )


def references(outcomes: Outcomes) -> dict[str, Group]:
    """Returns the groups that are named as references, by attribute. Not every attribute need have one."""
    question = outcomes.question
    if question.reference is None:
        return {}
    place = option("reference", question.reference)
    values = values_named(question.by, question.reference, place)
    if not values:
        raise EvenhandError(
            f"{place}: give a value for one or more of {', '.join(question.by)}, each once, as in"
            f' "{question.by[0]}=…".'
        )
    groups = {}
    for name, value in values.items():
        alone = question.but(by=(name,), reference=f"{name}={value}")
        cells = asked_cells(outcomes_of(outcomes.run, alone))
        row = named_reference(cells, alone)
        assert row is not None
        groups[name] = cells.group(row)
    return groups


def sections(outcomes: Outcomes, name: str | None) -> Partition | None:
    """Returns how the attribute of that name divides the document into sections."""
    if name is None:
        return None
    place = option("each", name)
    attribute = outcomes.run.attribute(name, option("each"))
    if attribute.name in outcomes.question.by:
        raise EvenhandError(
            f"{place}: the groups are by {attribute.name}, so a section would have only one of them. Choose"
            f" another attribute, or leave it out of {option('by')}."
        )
    grouping = Grouping(outcomes.run, outcomes.question)
    regrouped = grouping.regrouped(attribute)
    level = regrouped.level_sql if regrouped else attribute.column
    count = outcomes.totals(f"count(DISTINCT {level}) AS sections")["sections"]
    if count > MAX_SECTIONS:
        raise TooLargeError(
            f"{place} would make {count:,} sections, and a document takes {MAX_SECTIONS}. Keep some with"
            f" {option('where')}, join some with {option('merge')}, or pool them all with"
            f" {option('within', attribute.name)}."
        )
    return grouping.in_order(attribute, bin_unasked=False)


def question_of_a_table(view: Outcomes, part: Outcomes, attribute: str, reference: Group | None) -> Question:
    """Returns the question by one attribute, at the stage of `view`, of those who are in `part`."""
    return view.question.but(
        by=(attribute,),
        reference=written(reference) if reference else None,
        within=tuple(name for name in part.question.within if name != attribute),
        withheld=part.question.withheld,
    )


def _as_the_run_spells(run: Run, names: tuple[str, ...], place: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(run.attribute(name, option(place)).name for name in names))
