"""The people furthest from what the controls predict, and the cost of closing the gap that is left."""

from collections.abc import Callable

from evenhand_warehouse.measures.declaration import UNDEFINED
from evenhand_warehouse.tables.table import Cell, Column, Note, Table, count_cell, text_cell
from evenhand_warehouse.why.cost import Closing
from evenhand_warehouse.why.decomposition import Bounded
from evenhand_warehouse.why.shortfalls import CAUTION, Shortfalls

PEOPLE_TITLE = "Furthest from what the controls predict"
COST_TITLE = "The cost of closing the gap that is left"
PEERS = "How many others in the reference group share every category among the controls."


def format_shortfalls(listed: Shortfalls, max_rows: int | None = None) -> Table:
    """Returns the furthest rows. The caution is the first of its notes."""
    rows = listed.rows.slice(0, max_rows).to_pydict()
    measure = listed.outcomes.default_measure
    word = "excess" if listed.outcomes.adverse else "shortfall"

    def amounts(name: str, show: Callable[[float], str] = measure.show) -> list[Cell]:
        return [Cell(amount, show(amount)) for amount in rows[name]]

    columns = [
        Column(name, name.capitalize(), [text_cell(str(text or UNDEFINED)) for text in rows[name]])
        for name in ("id", "person", "group")
        if name in rows
    ]
    shares = [
        Cell(share, UNDEFINED if share is None else f"{share:.1%}") for share in rows["shortfall_share"]
    ]
    columns += [
        Column("actual", "Actual", amounts("actual")),
        Column("predicted", "Predicted", amounts("predicted")),
        Column("shortfall", word.capitalize(), amounts("shortfall", measure.show_gap), short_name=word),
        Column(
            "shortfall_share", "As a share", shares, f"The {word} over the prediction.", short_name="share"
        ),
    ]
    if "reference_peers" in rows:
        peers = [count_cell(count) for count in rows["reference_peers"]]
        columns.append(Column("reference_peers", "Reference peers", peers, PEERS))
    notes = notes_on(listed, shown=len(rows["id"]))
    return Table(columns, [Note(note) for note in notes])


def notes_on(listed: Shortfalls, *, shown: int) -> list[str]:
    outcomes = listed.outcomes
    side = "above" if outcomes.adverse else "below"
    which = f"In all groups, {outcomes.rows_in_words(listed.count)} came {side} the prediction."
    if shown < listed.count:
        which += f" These are the {shown:,} furthest{', as a share of it' if listed.log else ''}."
    if listed.one_for_each:
        which += f" Each {outcomes.noun} is listed once, by their furthest row."
    prediction = "The prediction is the mean for a member of the reference group with the same controls."
    if listed.log:
        prediction += " It is brought back from logs by Duan's smearing."
    notes = [CAUTION, which, prediction]
    if "reference_peers" in listed.rows.column_names:
        notes.append(
            "Reference peers are the others in that group who share every category among the controls. With"
            " few or none, the prediction is less sure."
        )
    if listed.unpredictable:
        notes.append(
            f"There is no prediction for {outcomes.rows_in_words(listed.unpredictable)} with nobody to be"
            " compared with, as when nobody else has the same job. They are not listed."
        )
    return notes


def format_cost(closing: Closing) -> Table:
    def cell(figure: Bounded, show: Callable[[float], str]) -> Cell:
        limits = f"{show(figure.low)} to {show(figure.high)}"
        return Cell(figure.value, show(figure.value), limits, limits)

    groups = closing.groups
    change = "Reduction for each" if closing.outcomes.adverse else "Raise for each"
    columns = [
        Column("group", "Group", [text_cell(each.group.label) for each in groups]),
        Column("size", "Size", [count_cell(each.rows) for each in groups]),
        Column("change", change, [cell(each.change, closing.show_change) for each in groups]),
    ]
    if closing.has_a_sum:
        columns.append(Column("cost", "Cost", [cell(each.cost, closing.show) for each in groups]))
    return Table(columns, [Note(note) for note in closing.notes()])
