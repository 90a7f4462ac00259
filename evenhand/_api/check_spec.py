"""The rules of `check` and their options, from flags and a file."""

import os
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from evenhand_pipeline.reading.files import read_toml
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.gate.verdicts import FAIL_ON

Texts = str | list[str]
Rules = Texts | dict[str, Any]
OPTIONS: dict[str, Any] = (
    dict.fromkeys(("require", "by", "over", "within", "where"), Texts)
    | dict.fromkeys(("reference", "bin", "merge", "binary"), Rules)
    | dict.fromkeys(("model", "measure", "base", "ranks", "cohort"), str)
    | {"depth": int, "min_size": int, "top": int, "threshold": float}
)


def read_checks(
    given: Mapping[str, Any], spec: str | os.PathLike[str] | None
) -> tuple[list[dict[str, Any]], Any]:
    """Each block of options, and the file's `fail_on`. A flag overrides the top of the file, and no block."""
    written = {} if spec is None else read_toml(spec, "--spec")
    fail_on, blocks = written.pop("fail_on", FAIL_ON[0]), written.pop("check", [])
    if not isinstance(blocks, list) or not all(isinstance(block, dict) for block in blocks):
        raise EvenhandError(f"{spec}: start each block of rules with [[check]].")
    for key, value in (pair for block in (written, *blocks) for pair in block.items()):
        if key == "fail_on":
            raise EvenhandError(f"{spec}: fail_on is for the whole gate. Move it to the top.")
        if (meant := choose(key, OPTIONS, what="option", place=str(spec))) != key:
            raise EvenhandError(f"{spec}: {key} is spelled {meant}.")
        try:
            TypeAdapter(OPTIONS[key]).validate_python(value, strict=True)
        except ValidationError as error:
            wanted = {int: "a whole number", float: "a number"}.get(
                OPTIONS[key], "text in quotes, as for its flag"
            )
            raise EvenhandError(f"{spec}: {key} cannot be {value!r}. Give {wanted}.") from error
    if any(not block.get("require") for block in blocks):
        raise EvenhandError(f"{spec}: a [[check]] has no rules. Give it require = [...].")
    if "by" in given and "over" in written:
        raise EvenhandError(
            f"--by would cancel the search that over asks for in {spec}. Put that rule in a [[check]],"
            " or leave out --by."
        )
    top = _overridden(written, {key: value for key, value in given.items() if key != "require"})
    checks = [_overridden(top, block) for block in ({}, *blocks, {"require": given.get("require")})]
    if not (checks := [check for check in checks if check.get("require")]):
        raise EvenhandError(
            'There is nothing to check. Give a rule, like --require "impact_ratio>=0.8", or --spec.'
        )
    if any("over" in check for check in checks):
        checks = [{k: v for k, v in each.items() if k != "depth" or "over" in each} for each in checks]
    return checks, fail_on


def _overridden(usual: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """`by` and `over` are two ways to name the groups, so each replaces the other."""
    replaced = ("over", "depth") * ("by" in own) + ("by", "within", "reference") * ("over" in own)
    return {key: value for key, value in usual.items() if key not in replaced} | own
