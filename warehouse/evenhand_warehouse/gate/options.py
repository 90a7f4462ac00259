"""The options of a gate."""

from typing import Annotated, Literal

from pydantic import Field

from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import FilePath, Names, Texts
from evenhand_warehouse.search.options import DEFAULT_DEPTH

# These choose among an audit's models.
Best = Annotated[
    str | None, Option("Best on", "Choose the best model on this, such as accuracy.", metavar="MEASURE")
]
ModelRules = Annotated[
    Texts,
    Option(
        "Rules", 'Keep the models that meet a rule: "demographic_parity_difference<=0.05".', metavar="RULE"
    ),
]
Against = Annotated[
    str | None, Option("Base", "The model that the best one's cost is measured from.", metavar="M")
]


class RuleOptions(Request):
    """Rules, and the groups to judge them on. Each block of a file has its own."""

    require: Annotated[
        Texts,
        Option(
            "Rules",
            'A rule: "impact_ratio>=0.8", "fnr<=@previous+0.02" or "selection_rate>=@base*0.9".',
            metavar="RULE",
        ),
    ] = ()
    over: Annotated[
        Names,
        Option(
            "Search over",
            f"In place of {option('by')}: judge @base rules on every group that these can make.",
            metavar="A,B,C",
        ),
    ] = ()
    depth: Annotated[int, Field(ge=1), Option("Depth", "The most attributes that one such group names.")] = (
        DEFAULT_DEPTH
    )


class GateOptions(RuleOptions):
    """Those, and the options that hold for a whole gate."""

    spec: Annotated[FilePath, Option("File of rules", "Rules and their options, in TOML.")] = None
    fail_on: Annotated[
        Literal["breach", "estimate", "inconclusive"], Option("Fail on", "What fails the gate.")
    ] = "breach"
