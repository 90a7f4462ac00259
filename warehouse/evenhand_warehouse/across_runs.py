"""What it takes to ask one question of several runs."""

from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.kind import kind_of, run_for
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run


def same_model(run: Run, label: str) -> str | None:
    """Returns the model to ask of another run. Its only model is asked whatever it is called."""
    if len(run.entry.models) == 1:
        return None
    return label


def refuse_other_meanings(old: Run, run: Run) -> None:
    """Refuses two runs that were built so differently that their measures do not mean the same."""
    kind = kind_of(run)
    old_meaning = kind.meaning(old.manifest)
    for name, value in kind.meaning(run.manifest).items():
        if old_meaning[name] != value:
            raise EvenhandError(f"They differ in {option(name)}, so their measures mean different things.")


def doubts(old: Run, run: Run) -> list[str]:
    """Returns warnings of what else differs between two runs."""
    return kind_of(run).doubts_across_runs(old, run)


def other_models(old: Outcomes, new: Outcomes) -> list[str]:
    """Returns a warning if two runs' outcomes are of different models."""
    if old.model_as_stored == new.model_as_stored:
        return []
    return [
        f"{old.run.entry.reference} is of {old.model_as_stored}, and {new.run.entry.reference} of"
        f" {new.model_as_stored}."
    ]


def bins_of(run: Run, question: Question) -> tuple[str, ...]:
    """Returns the question's bins with their edges spelled out: another run's quartiles are other groups."""
    run = run_for(run, question)
    grouping = Grouping(run, Question(bin=question.bin))
    binned = [rule.partition("=")[0].strip() for rule in question.bin]
    attributes = dict.fromkeys(run.attribute(name, option("by")) for name in (*question.by, *binned))
    rules = []
    for attribute in attributes:
        if not attribute.numeric and not find(attribute.name, binned):
            continue
        if edges := grouping.of(attribute).edges:
            rules.append(f"{attribute.name}={','.join(map(repr, edges))}")
        else:
            rules.append(f"{attribute.name}=none")
    return tuple(rules)
