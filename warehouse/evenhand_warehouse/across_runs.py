"""What it takes to ask one question of several runs."""

from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run


def same_model(run: Run, label: str) -> str | None:
    """Of a run with one model there is no doubt, whatever it was called."""
    return None if len(run.entry.models) == 1 else label


def refuse_other_meanings(old: Run, run: Run) -> None:
    for fact in ("task", "adverse", "k", "negatives"):
        if old.manifest.facts.get(fact) != run.manifest.facts.get(fact):
            raise EvenhandError(f"They differ in --{fact}, so their measures mean different things.")


def doubts(old: Run, run: Run) -> list[str]:
    said = []
    for option in ("label", "positive", "exclude"):
        then, now = (each.manifest.provenance.options.get(option) for each in (old, run))
        if then != now:
            said.append(f"{old.entry.reference} had another --{option}. Make sure that it meant the same.")
    then, now = (each.manifest.facts.get("excluded", 0) for each in (old, run))
    if then != now:
        said.append(
            f"Left out for having no decision: {then:,} in {old.entry.reference} and {now:,} in"
            f" {run.entry.reference}. No rate counts them."
        )
    if old.manifest.facts.get("weighted") != run.manifest.facts.get("weighted"):
        said.append(f"Only one of {old.entry.reference} and {run.entry.reference} is weighted.")
    return said


def other_models(old: Outcomes, new: Outcomes) -> list[str]:
    def described(outcomes: Outcomes) -> str:
        cut = outcomes.question.threshold is None and outcomes.model.facts.get("threshold")
        return outcomes.model.label + (f" cut at {cut:g}" if cut else "")

    said = (
        f"{old.run.entry.reference} is of {described(old)}, and {new.run.entry.reference} of"
        f" {described(new)}."
    )
    return [said] * (described(old) != described(new))


def bins_of(run: Run, question: Question) -> tuple[str, ...]:
    """The question's bins with their edges spelled out, since another run's quartiles are other groups."""
    grouping, rules = Grouping(run, Question(bin=question.bin)), []
    named = [rule.partition("=")[0].strip() for rule in question.bin]
    for attribute in dict.fromkeys(run.attribute(name, "--by") for name in (*question.by, *named)):
        if attribute.numeric or find(attribute.name, named):
            edges = grouping.of(attribute).edges
            rules.append(f"{attribute.name}={','.join(map(repr, edges)) if edges else 'none'}")
    return tuple(rules)
