"""Reads a table of amounts, and drafts the run."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.amounts import mixtures, other_columns, repeated_people, words
from evenhand_pipeline.kinds.amounts.amounts import (
    Amount,
    amount_columns,
    leave_out_the_untimed,
    read_amount,
    total_of,
)
from evenhand_pipeline.kinds.amounts.request import NONE, AmountsRequest
from evenhand_pipeline.kinds.amounts.working_time import WorkingTime, working_time
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_pipeline.reading.people import People, people_of
from evenhand_pipeline.reading.short_names import with_short_names
from evenhand_pipeline.reading.table import Column, Table, with_notes_of
from evenhand_pipeline.reading.two_tables import read_tables
from evenhand_warehouse import currencies
from evenhand_warehouse.errors import EvenhandError, choose, find, listing
from evenhand_warehouse.kinds.amounts.facts import AmountFacts, RunFacts
from evenhand_warehouse.long_names import as_named_in
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.requests.shapes import split_at_commas
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes

# A run records these as its inputs, its sensitive attributes and its command.
RECORDED_ELSEWHERE = {"data", "attributes", "attributes_sheet", "sensitive", *Conventions.options()}


def draft_amounts(request: AmountsRequest) -> Draft:
    """Returns the draft of the request's audit."""
    as_read = read_tables(request, row="person", rows="amounts")
    tables = {role: with_short_names(table) for role, table in as_read.items()}
    request = _with_names_of(tables, request)
    data = tables["data"]
    notes = Notes()

    progress.report("Checking the amounts")
    columns = amount_columns(data, request)
    currency = mixtures.currency_column(tables)
    amounts = [read_amount(column, request, notes, has_currencies=bool(currency)) for column in columns]
    if not any(np.nan_to_num(amount.paid).any() for amount in amounts):
        raise EvenhandError(
            f"{columns[0].where} is empty or 0 throughout. Choose another with {option('amount')}."
        )
    mixtures.refuse_a_row_of_totals(amounts, data)
    if request.total:
        total = total_of(amounts, data, notes)
        mixtures.doubt_the_total(total, amounts, notes)
        amounts.append(total)
    time = working_time(data, request, notes)
    if time:
        leave_out_the_untimed(amounts, time, data, notes)
    mixtures.doubt_part_time(amounts, time, data, notes)
    weights = pa.nulls(len(data), pa.float64())
    if request.weight:
        columns.append(data.column(request.weight, "weight"))
        weights = pa.array(casts.as_survey_weights(columns[-1]))

    progress.report("Reading the attributes")
    people = _read_people(request, tables, not_attributes=columns, notes=notes)
    sensitive = [
        choose(name, people.attributes, what="attribute", place=option("sensitive"))
        for name in request.sensitive
    ]
    if not people.persons:
        repeated_people.doubt_the_people(
            amounts,
            data,
            notes,
            attributes=people.attributes,
            sensitive=sensitive,
            but=[column.name for column in columns],
        )
    kept = [*sensitive, request.hours, request.fte]
    restating = _restating(people.attributes, amounts, time, but=kept)
    if restating:
        notes.add(
            f"{data.name}: what restates an amount, or follows from it, is not searched for gaps unless it is"
            f" asked for: {listing(restating)}."
        )
    identifying = other_columns.identifying_attributes(people.attributes, but=kept)
    models = _models(amounts, time, people=people, currency=currency, request=request, data=data, notes=notes)

    persons = people.persons
    facts = RunFacts(
        adverse=request.adverse,
        weighted=bool(request.weight),
        scaled=time.scaled if time else None,
        has_divisors=time is not None,
        people=persons.count if persons else None,
        person_column=persons.name if persons else None,
        unidentified=persons.facts.unidentified if persons else 0,
        identifying=identifying,
    )
    return Draft(
        kind="amounts",
        ids=people.ids,
        attributes=people.attributes,
        derived=frozenset([*restating, *identifying]),
        sensitive=list(dict.fromkeys(sensitive)),
        models=models,
        tables={"people": pa.table({"weight": weights} | (persons.columns if persons else {}))},
        facts=facts.stored(),
        provenance=Provenance(
            inputs=[table.as_input(role) for role, table in tables.items()],
            options=request.model_dump(exclude=RECORDED_ELSEWHERE),
            notes=with_notes_of(tables.values(), notes),
        ),
    )


def _with_names_of(tables: Mapping[str, Table], request: AmountsRequest) -> AmountsRequest:
    """Returns the request with each column named as the tables have it, and any "a,b" taken apart."""
    names = [name for table in tables.values() for name in table.names]
    changes: dict[str, Any] = {}
    for role in ("weight", "hours", "fte", "id", "person"):
        if name := getattr(request, role):
            changes[role] = as_named_in(names, name)
    for role in ("amount", "variable", "sensitive"):
        named = []
        for written in getattr(request, role):
            whole = as_named_in(names, written)
            parts = [whole] if whole in names else split_at_commas(written, names)
            named += [as_named_in(names, part) for part in parts]
        changes[role] = tuple(named)
    if [name.lower() for name in changes["variable"]] == ["none"] and not find("none", names):
        changes["variable"] = (NONE,)
    return request.but(**changes)


def _read_people(
    request: AmountsRequest, tables: Mapping[str, Table], *, not_attributes: Sequence[Column], notes: Notes
) -> People:
    data = tables["data"]
    used = [column.name for column in not_attributes]
    if not request.id and len(tables) == 1 and not data.usual_column(["id"]):
        ids = other_columns.likely_id(data, but=[*used, *request.sensitive])
        if ids:
            notes.add(f"{ids.where} was taken for the id.", advice=f"Choose another with {option('id')}.")
            request = request.but(id=ids.name)
    asked_for = [*used, *request.sensitive, request.id or "id", request.person or ""]
    unwanted = list(not_attributes)
    for table in tables.values():
        unwanted += other_columns.set_aside(table, notes, but=asked_for)
    return people_of(request, data, tables=tables, not_attributes=unwanted, notes=notes)


def _restating(
    attributes: Mapping[str, pa.Array],
    amounts: Sequence[Amount],
    time: WorkingTime | None,
    *,
    but: Sequence[str | None],
) -> list[str]:
    values = [amount.paid for amount in amounts]
    if time:
        values += [amount.compared(time) for amount in amounts]
    labels = [amount.label for amount in amounts]
    return other_columns.restating_attributes(attributes, values, labels=labels, but=but)


def _models(
    amounts: Sequence[Amount],
    time: WorkingTime | None,
    *,
    people: People,
    currency: str | None,
    request: AmountsRequest,
    data: Table,
    notes: Notes,
) -> list[ModelOutcomes]:
    """Returns each amount as it is stored, with what it seems to mix."""
    fixed = [amount for amount in amounts if not amount.variable]
    usual = amounts[-1] if request.total else [*fixed, *amounts][0]
    models = []
    for amount in amounts:
        values = amount.compared(time)
        is_converted = all(map(currencies.is_named_in, amount.total_of or [amount.label]))
        by_currency = None
        if currency and currency in people.attributes and amount.unit != "%" and not is_converted:
            by_currency = currency
            mixtures.note_currencies(currency, people.attributes[currency], data, notes)

        by_period = None
        clustered = False
        is_a_price = request.adverse or amount.unit == "%" or words.names_a_price(amount.label)
        if not amount.variable and not is_a_price:
            by_period = mixtures.period_column(values, people.attributes)
            if by_period:
                mixtures.note_periods(amount.label, by_period, data, notes)
            has_a_cause = by_period or by_currency
            clustered = mixtures.has_two_clusters(
                amount.label, values, data, Notes() if has_a_cause else notes
            )

        facts = AmountFacts(
            usual=amount is usual,
            variable=amount.variable,
            total_of=amount.total_of,
            missing=int(np.isnan(values).sum()),
            left_out=amount.left_out,
            not_positive=int((values < 0 if amount.variable else values <= 0).sum()),
            unit=amount.unit,
            in_per_cent=amount.in_per_cent,
            hourly=amount.hourly,
            currency_column=by_currency,
            period_column=by_period,
            clustered=clustered,
            doubts=amount.doubts,
        )
        models.append(ModelOutcomes(amount.label, "imported", amount.table(time), facts=facts.stored()))
    return models
