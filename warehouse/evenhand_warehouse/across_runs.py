"""What it takes to ask one question of several runs."""

from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run


def same_model(run: Run, label: str) -> str | None:
    """Of a run with one model there is no doubt, whatever it was called."""
    return None if len(run.entry.models) == 1 else label


def refuse_other_meanings(old: Run, run: Run) -> None:
    kind = kind_of(run)
    old_meaning = kind.meaning(old.manifest)
    for name, value in kind.meaning(run.manifest).items():
        if old_meaning[name] != value:
            raise EvenhandError(f"They differ in {option(name)}, so their measures mean different things.")


def doubts(old: Run, run: Run) -> list[str]:
    return kind_of(run).doubts_across_runs(old, run)


def other_models(old: Outcomes, new: Outcomes) -> list[str]:
    if old.model_as_stored == new.model_as_stored:
        return []
    return [
        f"{old.run.entry.reference} is of {old.model_as_stored}, and {new.run.entry.reference} of"
        f" {new.model_as_stored}."
    ]


def bins_of(run: Run, question: Question) -> tuple[str, ...]:
    """The question's bins with their edges spelled out, since another run's quartiles are other groups."""
    grouping, rules = Grouping(run, Question(bin=question.bin)), []
    named = [rule.partition("=")[0].strip() for rule in question.bin]
    for attribute in dict.fromkeys(run.attribute(name, option("by")) for name in (*question.by, *named)):
        if attribute.numeric or find(attribute.name, named):
            edges = grouping.of(attribute).edges
            rules.append(f"{attribute.name}={','.join(map(repr, edges)) if edges else 'none'}")
    return tuple(rules)
