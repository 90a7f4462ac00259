"""What an audit of decisions will count, from its draft."""

from evenhand_pipeline.kinds.classification.request import ClassifyRequest
from evenhand_pipeline.rehearsal import census_of, counts_of_people
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.classification.facts import ModelFacts, RunFacts
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.prompts import Census
from evenhand_warehouse.store.writing import Draft, ModelOutcomes
from evenhand_warehouse.wording import exact, percent


def census_of_decisions(draft: Draft, request: ClassifyRequest) -> Census:
    """Counts the people and their decisions, and refuses a draft in which no groups could differ."""
    if not draft.attributes:
        raise EvenhandError(
            f"No column is left to make groups of, such as gender. Add some to the file, or give"
            f" {option('attributes')}."
        )
    facts = RunFacts.from_stored(draft.facts)
    size = len(draft.ids)
    counts = counts_of_people(size, facts.persons)
    if facts.task == "classification":
        yeses = [model.whole_table["prediction"].combine_chunks().true_count for model in draft.models]
        _refuse_one_decision(draft, yeses, request)
        for model, count in zip(draft.models, yeses, strict=True):
            counts.append((count, f"of them {_yes_in_words(model, request)} ({percent(count / size)})"))
    if facts.labelled:
        counts.append((facts.labelled, "have a known true outcome"))
    if facts.excluded:
        counts.append((facts.excluded, "are left out, having no decision"))
    subject = "A yes" if facts.task == "classification" else "A higher amount"
    remarks = [harm_in_words(subject, adverse=facts.adverse)]
    if facts.persons and facts.persons.people < size:
        remarks.insert(0, "The groups' sizes count rows.")
    if request.blank_is_no:
        remarks.append("A blank decision is counted as a no.")
    return census_of(
        counts,
        attributes=draft.attributes,
        sensitive=draft.sensitive,
        notes=draft.provenance.notes,
        remarks=remarks,
    )


def harm_in_words(subject: str, *, adverse: bool) -> str:
    if adverse:
        return f"{subject} is taken to be bad for the person."
    return f"{subject} is taken to be good for the person."


def _yes_in_words(model: ModelOutcomes, request: ClassifyRequest) -> str:
    facts = ModelFacts(**model.facts)
    if facts.threshold is not None and facts.strictly_above:
        return f"have “{model.label}” above {exact(facts.threshold)}"
    if facts.threshold is not None:
        return f"have “{model.label}” of {exact(facts.threshold)} or more"
    if request.positive is not None and not request.label:
        yeses = " or ".join(f"“{value}”" for value in (request.positive, *request.also_positive))
        return f"have {yeses} in “{model.label}”"
    return f"have a yes in “{model.label}”"


def _refuse_one_decision(draft: Draft, yeses: list[int], request: ClassifyRequest) -> None:
    if any(0 < count < len(draft.ids) for count in yeses):
        return
    remedy = f"Choose another column with {option('prediction')}, or leave fewer people out."
    if request.score:
        remedy = f"Give a {option('threshold')} that some reach and some do not."
    decision = "a yes" if yeses[0] else "a no"
    raise EvenhandError(
        f'"{draft.models[0].label}" is {decision} for everyone, so no group could fare differently. {remedy}'
    )
