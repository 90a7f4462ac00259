"""The same question of an earlier run. Its bins and its reference stay as they were."""

from dataclasses import replace

from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.reference import written
from evenhand_warehouse.groups.table import GroupTable, group_table
from evenhand_warehouse.kinds import outcomes_of
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run


def paired_tables(store: Store, table: GroupTable, requirement: Requirement) -> tuple[GroupTable, GroupTable]:
    """The earlier run's table, and this run's on the same groups."""
    run, question, place = table.outcomes.run, table.outcomes.question, f'--require "{requirement.text}"'
    number = run.entry.number - 1 if requirement.since == "previous" else int(requirement.since or 0)
    if not 1 <= number < run.entry.number:
        earlier = listing(range(1, run.entry.number)) or "none"
        raise EvenhandError(
            f"{place}: the runs before {run.entry.reference} are: {earlier}. Name one, or leave the rule out."
        )
    old = store.run(f"{run.entry.audit}@{number}")
    # Of a run with one model there is no doubt, whatever it was called.
    model = None if len(old.entry.models) == 1 else table.outcomes.model.label
    try:
        _refuse_other_meanings(old, run)
        question = replace(question, bin=_bins_of(old, question))
        before = group_table(outcomes_of(old, replace(question, model=model)))
        if requirement.rule.measure.name == "impact_ratio" and question.reference is None:
            cells = before.cells
            highest = estimates.highest(cells[requirement.rule.measure], cells.eligible(question.min_size))
            question = replace(question, reference=None if highest is None else written(cells.group(highest)))
            before = group_table(outcomes_of(old, replace(question, model=model)))
        return before, group_table(outcomes_of(run, question))
    except EvenhandError as error:
        raise EvenhandError(
            f"{place} cannot be asked of both {old.entry.reference} and {run.entry.reference}. {error}"
        ) from error


def _refuse_other_meanings(old: Run, run: Run) -> None:
    for fact in ("task", "adverse", "k", "negatives"):
        if old.manifest.facts.get(fact) != run.manifest.facts.get(fact):
            raise EvenhandError(
                f"They differ in --{fact}, so their measures mean different things. Name another run."
            )


def _bins_of(run: Run, question: Question) -> tuple[str, ...]:
    grouping, rules = Grouping(run, Question(bin=question.bin)), []
    named = [rule.partition("=")[0].strip() for rule in question.bin]
    for attribute in dict.fromkeys(run.attribute(name, "--by") for name in (*question.by, *named)):
        if attribute.numeric or find(attribute.name, named):
            edges = grouping.of(attribute).edges
            rules.append(f"{attribute.name}={','.join(map(repr, edges)) if edges else 'none'}")
    return tuple(rules)
