"""What an audit of amounts will count, from its draft."""

import pyarrow.compute as pc

from evenhand_pipeline.rehearsal import census_of, counts_of_people
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.amounts.facts import AmountFacts, RunFacts
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.prompts import Census
from evenhand_warehouse.store.writing import Draft, ModelOutcomes
from evenhand_warehouse.wording import percent, rounded


def census_of_amounts(draft: Draft) -> Census:
    """Counts those who have each amount, and refuses an audit that would have no groups."""
    if not set(draft.attributes) - draft.derived:
        raise EvenhandError(
            f"No column is left to make groups of, such as sex. Add some to the file, or give"
            f" {option('attributes')}."
        )
    facts = RunFacts(**draft.facts)
    counts = counts_of_people(len(draft.ids), facts.persons)
    remarks = []
    for model in draft.models:
        counts += _counts_of(model)
        remarks += _cautions_on(model)
    if facts.scaled:
        remarks.append(f"Amounts are compared {facts.scaled}.")
    remarks.append(f"A higher amount is taken to be {'bad' if facts.adverse else 'good'} for the person.")
    return census_of(
        counts,
        attributes=draft.attributes,
        sensitive=draft.sensitive,
        notes=draft.provenance.notes,
        remarks=dict.fromkeys(remarks),
    )


def _counts_of(model: ModelOutcomes) -> list[tuple[int, str]]:
    """Gives each count with a median, by which a wrong column or period shows at a glance."""
    facts = AmountFacts(**model.facts)
    amounts = model.whole_table["amount"].drop_null()
    what = f"have “{model.label}”"
    if facts.variable:
        known = len(amounts)
        amounts = amounts.filter(pc.greater(amounts, 0))
        what = f"get “{model.label}” ({percent(len(amounts) / known)})"
    if len(amounts):
        median = pc.quantile(amounts, 0.5)[0].as_py()
        written = f"{rounded(100 * median)}%" if facts.unit == "%" else rounded(median, 4)
        what += f", typically {written}"
    counts = [(len(amounts), what)]
    for reason, rows in facts.left_out.items():
        counts.append((rows, f"left out of “{model.label}”: {reason.lower()}"))
    return counts


def _cautions_on(model: ModelOutcomes) -> list[str]:
    facts = AmountFacts(**model.facts)
    cautions = list(facts.doubts)
    if facts.currency_column:
        cautions.append(
            f"“{facts.currency_column}” has several currencies, and nothing is converted. Filter the audit to"
            " one, or every answer will carry a warning."
        )
    elif facts.period_column or facts.clustered:
        cautions.append(
            f"“{model.label}” seems to mix periods, such as hourly and yearly pay. Give every amount for one"
            " period, or every answer will carry a warning."
        )
    return cautions
