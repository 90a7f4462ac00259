"""`check`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.asking import with_groups
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.gate.options import GateOptions
from evenhand_warehouse.kind import run_for
from evenhand_warehouse.messages import mentions, option
from evenhand_warehouse.requests.surfaces import reading_toml
from evenhand_warehouse.search.options import SearchOptions

if TYPE_CHECKING:
    from evenhand._results.check import Check
    from evenhand_warehouse.gate.verdicts import Judged
    from evenhand_warehouse.store.folder import Store
    from evenhand_warehouse.store.run import Run


class CheckVerb(Verb[GateOptions]):
    """Judge rules by their intervals. If the gate fails, the command exits with 1 and the result is false."""

    name = "check"
    own = GateOptions
    returns = "Check"
    once = ("model", "base", "spec")  # a gate must never judge one model in silence, when two were named

    def answer(self, asked: Asked[GateOptions]) -> Check:
        from evenhand._results.check import Check
        from evenhand._verbs.check_spec import options_of, read_checks
        from evenhand_warehouse.gate.idle import refuse_rules_that_face_away, refuse_unread_controls

        given = asked.question.given() | asked.options.given()
        keys = [declared.name for declared in self.options()]
        checks, fail_on = read_checks(asked.run, given, keys)
        asked_with = []
        for check in checks:
            try:
                rules = _judge(asked.store, asked.run, check, fail_on)
            except EvenhandError as error:
                written = {name for name, value in check.items() if value is not given.get(name)}
                if asked.options.spec and _is_about(error, written):
                    with reading_toml(asked.options.spec):
                        raise
                raise
            question, _ = options_of(asked.run, check)
            asked_with.append((question.controls, rules))
        judged = [rule for _, rules in asked_with for rule in rules]
        refuse_unread_controls(asked_with)
        refuse_rules_that_face_away(judged)
        return Check(judged, fail_on)


def _is_about(error: EvenhandError, options: set[str]) -> bool:
    """Says whether the first option that an error names is one of these."""
    named = mentions(error.lines[0])
    return bool(named) and named[0].name in options


def _judge(store: Store, run: Run, check: dict[str, Any], fail_on: str) -> list[Judged]:
    """Judges the rules that share one set of options."""
    from evenhand._verbs.check_spec import options_of
    from evenhand_warehouse.gate.every_group import judge_every_group
    from evenhand_warehouse.gate.stages import judge_with_stages
    from evenhand_warehouse.gate.ties import either_way

    question, rules = options_of(run, check)
    run = run_for(run, question)
    if "over" not in check and "depth" not in check:
        return either_way(
            lambda each: judge_with_stages(store, run, each, rules.require),
            with_groups(run, question),
            fail_on,
        )
    if "over" not in check:
        raise EvenhandError(
            f"{option('depth')} is for a search. Name the attributes to search with {option('over')}, or"
            " leave it out."
        )
    for name in ("by", "reference", "within"):
        if name in check:
            raise EvenhandError(
                f"{option('over')} and {option('depth')} search for groups, so they cannot go with"
                f" {option(name)}. Leave one out."
            )
    search = SearchOptions(over=rules.over, depth=rules.depth)
    return either_way(lambda each: judge_every_group(run, each, rules.require, search), question, fail_on)
