"""How the rows of the file became the people analysed. Each table adds up exactly."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from evenhand_dashboard.report.adverse_impact.analysis import Analysis, Look, Part, people_in
from evenhand_dashboard.report.document import Section
from evenhand_warehouse.disclosure.totals import members_filtered_out
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.tables.groups import HIDDEN
from evenhand_warehouse.tables.table import Cell, Column, Table, count_cell, text_cell
from evenhand_warehouse.wording import counted

IN_THE_FILE = "Rows in the file"
NOT_READ = "Not taken into the audit"
OUT_OF_SCOPE = "Outside the scope"
ANALYSED = "Rows analysed"
HEADINGS = {
    "analysed": "Rows analysed",
    "hidden": "Hidden for privacy",
    "no_answer": "No answer",
    "too_few": "Too few to compare",
    "compared": "Compared",
}


def ledger(analysis: Analysis) -> list[Section]:
    part = analysis.everyone
    return [_from_the_file(part, analysis.suppress), _to_each_table(part)]


def _from_the_file(part: Part, min_people: int) -> Section:
    whole = part.outcomes
    without_hiding = _stages_that_can_be_told(part)
    stages = list(takewhile(lambda stage: not _leaves_out_a_few(stage, min_people), without_hiding))
    accounts = {f"“{across_stages.label(stage.stage, whole.came_from)}”": _account(stage) for stage in stages}
    accounts["All stages" if whole.stages else "Rows"] = _account(whole)
    reasons = dict.fromkeys(reason for account in accounts.values() for reason in account)
    reasons_in_order = sorted(reasons, key=lambda reason: (reason == ANALYSED, reason == OUT_OF_SCOPE))

    def cell(reason: str, value: int | str, text: str) -> Cell:
        return Cell(value, text, stands_out=reason == ANALYSED)

    labels = [cell(reason, reason, reason) for reason in reasons_in_order]
    columns = [Column("step", "", labels)]
    for title, account in accounts.items():
        cells = [
            cell(reason, account[reason], _signed(reason, account[reason])) for reason in reasons_in_order
        ]
        columns.append(Column(title, title, cells))
    records = [
        {"step": reason, **{title: account[reason] for title, account in accounts.items()}}
        for reason in reasons_in_order
    ]

    notes = []
    if whole.stages and whole.left_out():
        notes.append("An application with no final decision still counts at each stage that did decide it.")
    if len(stages) < len(without_hiding):
        notes.append(
            "A stage has no column here once only a few people are outside the scope, since their number at"
            " each stage would tell how they fared."
        )
    elif len(stages) < len(whole.stages):
        notes.append(
            "A stage has no column here once anyone is hidden, since its total would tell how the hidden"
            " fared."
        )
    if whole.question.where:
        notes.append("The other reasons are counted in the whole file, before the scope is applied.")
    return Section(
        "From the file to the people analysed",
        paragraphs=[_rows_and_people(whole)],
        tables=[Table(columns)],
        records=records,
        notes=notes,
    )


def _stages_that_can_be_told(part: Part) -> list[Outcomes]:
    hiding = {look.everyone.stage for look in part.looks if look.hidden.sql}
    return list(takewhile(lambda stage: stage.stage not in hiding, part.outcomes.stages))


def _leaves_out_a_few(stage: Outcomes, min_people: int) -> bool:
    """Says whether the scope leaves out some of those who were decided at a stage, but too few to tell of."""
    if not stage.question.where:
        return False
    if stage.member:
        people = len(members_filtered_out(stage, min_people))
    else:
        _, population = stage.population
        people = population - stage.size
    return 0 < people < min_people


def _account(outcomes: Outcomes) -> Counter[str]:
    """Returns the rows of the file, those left out for each reason, and those that remain."""
    _, population = outcomes.population
    reasons: Counter[str] = Counter()
    for reason, rows in outcomes.left_out():
        reasons[reason] += rows
    in_the_audit = population + reasons.total()
    in_the_file = max([in_the_audit, *_rows_of_the_data(outcomes)])

    account = Counter({IN_THE_FILE: in_the_file})
    if in_the_file > in_the_audit:
        account[NOT_READ] = in_the_file - in_the_audit
    account.update(reasons)
    if outcomes.question.where:
        account[OUT_OF_SCOPE] = population - outcomes.size
    account[ANALYSED] = outcomes.size
    return account


def _rows_of_the_data(outcomes: Outcomes) -> list[int]:
    return [file.rows for file in outcomes.run.manifest.provenance.inputs if file.role == "data"]


def _signed(reason: str, rows: int) -> str:
    if reason in (IN_THE_FILE, ANALYSED) or not rows:
        return f"{rows:,}"
    return f"−{rows:,}"


def _rows_and_people(outcomes: Outcomes) -> str:
    in_the_file = _account(outcomes)[IN_THE_FILE]
    analysed = "all" if outcomes.size == in_the_file else f"{outcomes.size:,} of them"
    said = [f"The file has {counted(in_the_file, 'row')}, and {analysed} are analysed."]
    if outcomes.member:
        said.append(
            f"Those are of {counted(people_in(outcomes), 'person', 'people')}, since one person can have"
            " several. Rates count rows, and the tests allow for the same people recurring."
        )
    else:
        said.append("Each row is taken to be a different person.")
    if outcomes.left_out():
        said.append("A row without a decision is never counted as a rejection.")
    return " ".join(said)


def _to_each_table(part: Part) -> Section:
    stages = _stages_that_can_be_told(part)
    told = {part.outcomes.stage, *(stage.stage for stage in stages)}
    records = [_in_a_table(look, size_is_told=look.everyone.stage in told) for look in part.looks]
    names = [f"By {look.attribute} {look.place}".strip() for look in part.looks]
    columns = [Column("table", "Table", [text_cell(name) for name in names])]
    for field, heading in HEADINGS.items():
        if field != "hidden" or part.hides_somebody:
            columns.append(Column(field, heading, _counts([record[field] for record in records])))
    outcomes = part.outcomes
    lead = (
        f"Each table then compares the known groups that have at least {outcomes.question.min_size:,}"
        f" {outcomes.nouns}, if there are two or more. On each line below, the first count is the sum of the"
        " others."
    )
    return Section(
        "",
        paragraphs=[lead],
        tables=[Table(columns)],
        records=[{"table": name, **record} for name, record in zip(names, records, strict=True)],
    )


def _in_a_table(look: Look, *, size_is_told: bool) -> dict[str, int | None]:
    """Returns what became of a table's rows. A count that would tell of the hidden is None."""
    shown = no_answer = compared = 0
    if look.shown:
        sizes = {row.group: row.fields["size"] for row in look.table.rows}
        shown = sum(sizes.values())
        if look.reference:
            compared = sum(sizes[row.group] for row in (look.reference, *look.tested_rows))
        is_the_reference = [look.reference.group] if look.reference else []
        no_answer = sum(sizes[group] for group in look.without_an_answer if group not in is_the_reference)
    is_told = size_is_told or not look.hidden.sql
    return {
        "analysed": look.everyone.size if is_told else None,
        "hidden": look.everyone.size - shown if is_told else None,
        "no_answer": no_answer,
        "too_few": shown - no_answer - compared,
        "compared": compared,
    }


def _counts(counts: Sequence[int | None]) -> list[Cell]:
    return [HIDDEN if count is None else count_cell(count) for count in counts]
