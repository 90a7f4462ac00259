"""The rules of `check` and their options, from what was given and from any file in TOML."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from evenhand_pipeline.reading.files import read_toml
from evenhand_warehouse.asking import attribute_names, question_for, run_asked
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.gate.options import GateOptions, RuleOptions
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.request import refuse_unknown
from evenhand_warehouse.requests.surfaces import reading_toml
from evenhand_warehouse.store.run import Run

Options = dict[str, Any]


def options_of(run: Run, check: Mapping[str, Any]) -> tuple[Question, RuleOptions]:
    """Checks one set of options, and sorts them into the question and the rules."""
    of_the_question = {name: value for name, value in check.items() if name not in RuleOptions.options()}
    run = run_asked(run, of_the_question)
    return question_for(run, of_the_question), RuleOptions.picked_from(check, attributes=attribute_names(run))


def read_checks(run: Run, given: Options, keys: Collection[str]) -> tuple[list[Options], str]:
    """Returns each set of rules with its options, and what fails the gate.

    What is given overrides the top of the file, and a block of the file overrides both.

    Args:
        run: The run to be checked.
        given: The options that were set by flag or keyword.
        keys: The names of all the options of `check`.
    """
    given = dict(given)
    spec, rules = given.pop("spec", None), given.pop("require", ())
    top: Options = {}
    blocks: list[Options] = []
    if spec is not None:
        top, blocks = _read_file(run, spec, [key for key in keys if key != "spec"])
    if "by" in given and "over" in top:
        raise EvenhandError(
            f"{option('by')} would cancel the search that over asks for in {spec}. Put that rule in a"
            f" [[check]], or leave out {option('by')}."
        )
    shared = _overridden(top, given)
    fail_on = GateOptions.of({"fail_on": shared.pop("fail_on", None)}).fail_on

    checks = [_overridden(shared, own) for own in ({}, *blocks, {"require": rules})]
    checks = [check for check in checks if check.get("require")]
    if not checks:
        raise EvenhandError(
            f"There is nothing to check. Give a rule, like {option('require', 'impact_ratio>=0.8')}, or"
            f" {option('spec')}."
        )
    if any("over" in check for check in checks):  # then a depth at the top is for those searches alone
        for check in checks:
            if "over" not in check:
                check.pop("depth", None)
    return checks, fail_on


def _read_file(
    run: Run, spec: str | os.PathLike[str], keys: Collection[str]
) -> tuple[Options, list[Options]]:
    """Returns the options at the top of a file, and those of each [[check]]."""
    top = read_toml(spec, "spec")
    with reading_toml(spec):
        blocks = top.pop("check", [])
        if not isinstance(blocks, list) or not all(isinstance(block, dict) for block in blocks):
            raise EvenhandError("start each block of rules with [[check]].")
        GateOptions.of({"fail_on": top.get("fail_on")})
        for table in (top, *blocks):
            refuse_unknown(table, keys)
            options_of(run, {key: value for key, value in table.items() if key != "fail_on"})
        if any("fail_on" in block for block in blocks):
            raise EvenhandError("fail_on is for the whole gate. Move it to the top.")
        if not all(block.get("require") for block in blocks):
            raise EvenhandError("a [[check]] has no rules. Give it require = [...].")
    return top, blocks


def _overridden(usual: Options, own: Options) -> Options:
    """`by` and `over` are two ways to name the groups, so each replaces the other."""
    replaced: set[str] = set()
    if "by" in own:
        replaced |= {"over", "depth"}
    if "over" in own:
        replaced |= {"by", "within", "reference"}
    if "controls" in own and not own["controls"]:  # the way for a block to do without those at the top
        replaced |= {"categorical", "log"}
    return {key: value for key, value in usual.items() if key not in replaced} | own
