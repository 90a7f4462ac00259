"""Options and rules that a gate would seem to enforce, though they could not stop anything."""

from collections.abc import Sequence

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.gate.verdicts import Judged
from evenhand_warehouse.messages import option


def refuse_unread_controls(asked: Sequence[tuple[Sequence[str], Sequence[Judged]]]) -> None:
    """Refuses controls that no rule reads, given the controls of each set of rules, and the rules."""
    read = {
        tuple(controls) for controls, rules in asked if any(rule.requirement.is_adjusted for rule in rules)
    }
    for controls, _ in asked:
        if controls and tuple(controls) not in read:
            raise EvenhandError(
                f"{option('controls', ','.join(controls))}: no rule reads them, so the gate would judge only"
                " unadjusted figures. Put a rule on adjusted_ratio or adjusted_difference, or leave them out."
            )


def refuse_rules_that_face_away(judged: Sequence[Judged]) -> None:
    """Refuses a gate that limits only how much better than the best-off group the others may be."""
    for requirement in _facing_away(judged):
        if not requirement.names_its_reference:
            raise EvenhandError(f"{requirement.place}: {_why_it_faces_away(requirement)}")


def warnings_of_rules_that_face_away(judged: Sequence[Judged]) -> list[str]:
    """Against a named reference such a rule protects that group, which may be what was meant."""
    return [
        f"{requirement.text} protects only the reference group: {_why_it_faces_away(requirement)}"
        for requirement in _facing_away(judged)
    ]


def _facing_away(judged: Sequence[Judged]) -> list[Requirement]:
    """Returns the rules on a comparison that limit only its harmless side, where none limits the other."""
    comparing = [rule for rule in judged if rule.requirement.compares]
    guarded = {rule.heading for rule in comparing if rule.requirement.limits_the_harm}
    return [rule.requirement for rule in comparing if rule.heading not in guarded]


def _why_it_faces_away(requirement: Requirement) -> str:
    measure = requirement.rule.measure
    end, sign = ("higher", "<=") if measure.harm == "high" else ("lower", ">=")
    return (
        f"here a {end} {measure.name} is worse, so a group that is harmed cannot breach it. For that, write a"
        f" rule with {measure.name}{sign}."
    )
