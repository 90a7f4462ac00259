"""Who and what the figures count, how they were made, and what they cannot show."""

from collections.abc import Iterable

from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.pay.scope import PayAnalysis
from evenhand_dashboard.report.words import capitalised, series
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.messages import option
from evenhand_warehouse.pay.figures import PAY, GroupPay, PayFigures
from evenhand_warehouse.pay.sexes import Standing
from evenhand_warehouse.pay.words import amount_words, so_many_people, those
from evenhand_warehouse.payroll import Component
from evenhand_warehouse.wording import counted

SCALES = {
    None: "It is as the file has it, with no allowance for hours or part time.",
    "per hour": "It is divided by each worker's hours.",
    "for full time": "It is divided by each worker's share of full time.",
}
METHOD = (
    (
        "Median",
        "The middle amount, or the mean of the two in the middle. Its gap is between two medians.",
    ),
    (
        "Quartile bands",
        "Workers are put in order of pay, and divided into four equal parts. Those on the same pay at a"
        " band's edge are shared between the bands, so that each gets the same mix of them. If the workers"
        " do not divide by four, the one at an edge is shared too, so a tool that keeps people whole can"
        " differ by up to one person in a band.",
    ),
    (
        "Chance",
        "These figures describe everyone who is counted, however few, so they have no intervals or tests.",
    ),
)
NO_LEGAL_ADVICE = (
    "This report gives statistics. It is not legal advice, certifies nothing, and does not say that any law"
    " is met or broken. National laws that implement the Directive may define these figures differently."
)


def alerts(analysis: PayAnalysis) -> list[str]:
    """Returns why the figures may not be the statutory ones, and what is hidden of them."""
    figures = analysis.figures
    workers = figures.workers
    found = [*_of_the_amounts(analysis), _on_the_groups(figures)]
    if workers.question.where:
        found.append(
            f"Only those with {' and '.join(workers.question.where)} are counted. These are an employer's"
            " statutory figures only if that keeps just the workers whom the law counts."
        )
    if workers.weight:
        found.append(
            "Means, medians and shares are weighted, so they are estimates for a population. They are not"
            f" statutory figures, which count each worker once. For those, build without {option('weight')}."
        )
    rows = int(figures.cells.sizes.sum())
    people = (
        workers.totals(f"count(DISTINCT {workers.member}) AS people")["people"] if workers.member else rows
    )
    if people < rows:
        found.append(
            f"{capitalised(so_many_people(people))} have {rows:,} rows. Every row counts in the means,"
            " medians and shares, so these are not statutory figures, which count each worker once. Keep one"
            f" period with {option('where')}, or add up each worker's rows in the file."
        )
    found.append(_on_the_hidden(analysis))
    return [alert for alert in found if alert]


def basis(analysis: PayAnalysis) -> Section:
    figures = analysis.figures
    workers = figures.workers
    pay = [workers.payroll.component(label) for label in workers.pay.total_of] or [workers.pay]
    facts = [
        ("Who is counted", _who_is_counted(figures)),
        (capitalised(amount_words(figures, PAY)), f"{_columns(pay)} {SCALES[workers.payroll.scaled]}"),
    ]
    if workers.pay_has_variable:
        facts.append(
            ("Basic pay", f"{_columns(workers.basic)} It is of the same people, on the same footing.")
        )
    if workers.variable:
        as_paid = (
            "It is as it was paid, with no allowance for hours. A blank, or less than 0, counts as none."
        )
        if workers.pay_has_variable:
            as_paid += " Total pay counts a negative one as it stands."
        facts.append(("Variable pay", f"{_columns(workers.variable)} {as_paid}"))
    if unused := [component for component in workers.outside_pay if not component.variable]:
        facts.append(("In no figure", _columns(unused)))
    return Section("Basis and method", facts=[*facts, *METHOD])


def who_is_left_out(figures: PayFigures) -> str:
    sentences = []
    if unknown := int(figures.headcounts.everyone[figures.cells.incomplete].sum()):
        attributes = " or ".join(figures.cells.attributes)
        sentences.append(
            f"Every figure leaves out {so_many_people(unknown)} whose {attributes} is not known."
        )
    if unpaid := sum(group.people - group.with_pay for group in figures.groups.values()):
        pay = amount_words(figures, PAY)
        sentences.append(
            f"The pay figures and bands leave out {so_many_people(unpaid)} whose {pay} is not known."
        )
    return " ".join(sentences)


def limits(analysis: PayAnalysis) -> Section:
    bullets = [
        "A gap does not show its cause. It does not show that equal work is paid unequally, and a small gap"
        " does not show that it is not.",
        "The data was taken as it was supplied. The software cannot tell whether it is complete, or of the"
        " right date, period and workers.",
    ]
    if analysis.figures.sides.women is not None:
        bullets.append(
            "The UK's hourly pay leaves out overtime, and those on reduced pay because of leave. It includes"
            " allowances, and a share of any bonus that was paid in the pay period. Its bonus pay leaves out"
            " overtime and allowances. The file's columns must already follow those rules. One whose pay is"
            " blank is left out of the pay figures, and still counts in those of variable pay."
        )
    if analysis.categories:
        bullets.append(
            "It is for the employer, with any workers' representatives, to say which work is of equal value."
            " The categories were taken from the file. In a small one, one person can move the gap by 5%."
        )
    return Section("What this report does not show", bullets=[*bullets, NO_LEGAL_ADVICE])


def _of_the_amounts(analysis: PayAnalysis) -> list[str]:
    """Returns what limits any figure of pay or of variable pay, as a mix of currencies does."""
    outcomes = analysis.outcomes
    found = list(outcomes.alerts)
    for component in analysis.figures.workers.variable:
        found += outcomes_of(outcomes.run, outcomes.question.but(model=component.label)).alerts
    return list(dict.fromkeys(found))


def _on_the_groups(figures: PayFigures) -> str:
    sides = figures.sides
    reference = those(figures, sides.reference)
    if sides.standing is Standing.OTHER_GROUPS:
        return (
            "These are not the statutory figures, which compare women with men. They apply the same method"
            f" to groups by {series(figures.cells.attributes)}, against {reference}."
        )
    if sides.standing is Standing.STATUTORY:
        return ""
    [name] = figures.cells.attributes
    renaming = f"Values can be renamed, as in {option('merge', f'{name}=VALUE:Women')}."
    if sides.women is None:
        return (
            f"These are not the statutory figures, which compare women with men. They compare each value of"
            f" {name} with {reference}. For those, name the men with {option('reference')}. {renaming}"
        )
    return (
        f"The file's values do not say who are men. These are the statutory figures only if {reference} are"
        f" men, and {those(figures, sides.women)} are women. {renaming}"
    )


def _on_the_hidden(analysis: PayAnalysis) -> str:
    figures = analysis.figures
    hidden = [
        those(figures, row) for row, group in figures.groups.items() if _has_hidden_figures(figures, group)
    ]
    places = []
    if hidden:
        places.append(f"some figures of {series(hidden, 4)}")
    if figures.has_gaps_without_amounts:
        places.append("the mean amounts of basic and of variable pay, though not their gaps")
    if analysis.categories and analysis.categories.has_hidden_gaps:
        places.append("some gaps in the categories of worker")
    if not places:
        return ""
    alert = (
        f"So that the pay of fewer than {analysis.suppress} people cannot be worked out, this copy hides"
        f" {', and '.join(places)}. A private copy, with {option('suppress', 0)}, has every figure."
    )
    if hidden:
        alert += " Give out no total of pay that counts the hidden."
    return alert


def _has_hidden_figures(figures: PayFigures, group: GroupPay) -> bool:
    averages = [*group.medians.values(), *(() if figures.has_gaps_without_amounts else group.means.values())]
    return any(average.hidden for average in averages)


def _who_is_counted(figures: PayFigures) -> str:
    sides = figures.sides
    groups = [f"{group.people:,} {those(figures, row)}" for row, group in figures.groups.items()]
    sentences = [f"{'; '.join(groups)}."]
    if sides.standing is Standing.STATUTORY:
        women, men = (_as_in_the_file(figures, row) for row in (*sides.main, sides.reference))
        sentences.append(f"Women are those with {women}, and men those with {men}.")
    if sides.women is not None and len(sides.others) > 1:
        sentences.append(
            "The other groups' gaps against men are not statutory figures, and those groups are not in the"
            " bands or the categories."
        )
    if nothing := figures.workers.totals("count(*) AS found", "WHERE pay <= 0")["found"]:
        sentences.append(f"Pay is 0 or less in {counted(nothing, 'row')}, and is counted as it stands.")
    return " ".join(sentence for sentence in sentences if sentence)


def _as_in_the_file(figures: PayFigures, row: int) -> str:
    """Returns a group of one attribute by its values before any was renamed."""
    [partition] = figures.cells.partitions
    [code] = figures.cells.codes[row]
    values = " or ".join(f"“{value}”" for value in partition.labels_joined_in(partition.levels[code]))
    return f"{partition.attribute.name} {values}"


def _columns(components: Iterable[Component]) -> str:
    labels = [f"“{component.label}”" for component in components]
    return f"From {series(labels, len(labels))}."
