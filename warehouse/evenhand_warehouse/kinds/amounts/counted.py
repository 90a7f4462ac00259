"""Who is in an amount's figures, where a reader would not assume it."""

from evenhand_warehouse.errors import find, listing
from evenhand_warehouse.groups.observations import LeftOut, Observations
from evenhand_warehouse.kinds.amounts.facts import AmountFacts
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Model

# In the sheet of the Swiss government's tool, 1 marks those who count, and others mark apprentices and so on.
LOGIB_POPULATION = "Statistical population"


def left_out_of(model: Model) -> list[LeftOut]:
    facts = AmountFacts.of(model)
    by_reason = facts.left_out or {"No amount": facts.missing}  # an early run has only the total
    return [LeftOut(reason, rows) for reason, rows in by_reason.items() if rows]


def who_is_counted(rows: Observations, model: Model) -> list[str]:
    """Returns sentences for a reader. Their counts are of the whole run, so they give no few people away."""
    facts = AmountFacts.of(model)
    of_all = f"of the audit's {rows.run.manifest.subjects:,} rows"
    sentences = []
    if facts.missing:
        reasons = listing(f"{reason.lower()}: {count:,}" for reason, count in left_out_of(model))
        sentences.append(
            f"The figures of “{model.label}” leave out {facts.missing:,} {of_all} ({reasons}). In the group"
            " table, a group's size still counts them."
        )
    if facts.not_positive:
        what = "negative" if facts.variable else "0 or less"
        sentences.append(f"“{model.label}” is {what} in {facts.not_positive:,} {of_all}.")
    return [*sentences, *_beyond_logibs_population(rows)]


def _beyond_logibs_population(rows: Observations) -> list[str]:
    name = find(LOGIB_POPULATION, [each.name for each in rows.run.manifest.attributes if each.numeric])
    if name is None:
        return []
    column = rows.run.attribute(name, option("where")).column
    kept = rows.totals(f"min({column}) AS least, max({column}) AS most")
    if kept["least"] != 1 or kept["most"] == 1:
        return []
    return [
        f"Everyone is counted here, whatever their “{name}”. Logib counts only those with 1, as"
        f" {option('where', f'{name}=1')} does."
    ]
