"""The paragraphs of a report that say how gaps after controls were made and split."""

from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Form

OF_A_RATE = (
    "A rate after controls is by Peters and Belson's method. A logistic regression with Firth's penalty is"
    " fitted to the reference group alone, and each group's rate is set against the rate that this expects of"
    " its members, corrected for the fit's pull toward a half. The intervals allow for the error of the fit"
    " as well as for chance in the group. Members who are like nobody in the reference group are counted, and"
    " left out of both rates. The odds ratio comes from an ordinary logistic regression with a term for each"
    " group, and has Wald's interval."
)
OF_A_MEAN = (
    "A gap after controls is the group's term in a least-squares regression of {what} on the controls and the"
    " groups. Its interval has Student's t, and the error that comes from leaving out {errors}."
)
ON_THE_CONTROLS = (
    "A control that is a number counts by its size, and is never cut into bands. One that follows from the"
    " others is dropped, with a note."
)
OF_THE_PARTS = (
    "A gap is split by the two-fold Oaxaca–Blinder decomposition: one regression on the group and the"
    " reference together, with a term for the group. A control's part is the two sides' difference in it,"
    " times what it counts for in that regression."
)


def after_controls(outcomes: Outcomes) -> list[str]:
    """Returns the paragraphs, or nothing if the question has no controls."""
    question = outcomes.question
    if not question.controls:
        return []
    if outcomes.tested.form is Form.RATE:
        method = OF_A_RATE
        if outcomes.unit:
            method += f" All the intervals keep each {outcomes.noun}'s {outcomes.row_nouns} together."
    else:
        errors = f"each {outcomes.noun} in turn ({'CR3' if outcomes.unit else 'HC3'})"
        method = OF_A_MEAN.format(
            what="the logs of the amounts" if question.log else "the amounts", errors=errors
        )
    if outcomes.weight:
        method += " Every fit uses the weights."
    return [f"{method} {ON_THE_CONTROLS}", OF_THE_PARTS]
