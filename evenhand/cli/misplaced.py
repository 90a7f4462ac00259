"""A flag that builds an audit, given to a command that asks about one."""

from typing import Any

from typer.core import TyperCommand

from evenhand_pipeline.builder import builders
from evenhand_warehouse.errors import EvenhandError, listing

# These name the columns that become an audit's models.
NAME_A_MODEL = ("--amount", "--prediction", "--score")


class Asking(TyperCommand):
    """A command that says where such a flag belongs, in place of "No such option"."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        own = {flag for parameter in self.get_params(ctx) for flag in parameter.opts}
        for word in args:
            flag = word.partition("=")[0]
            if flag.startswith("--") and flag not in own:
                self._refuse_a_builders(flag, own)
        return super().parse_args(ctx, args)

    def _refuse_a_builders(self, flag: str, own: set[str]) -> None:
        commands = [
            f"evenhand {name}"
            for name, builder in builders().items()
            if any(each.flag == flag and not each.option.python_only for each in builder.options())
        ]
        if not commands:
            return
        remedy = f"It is given when the audit is built, to: {listing(commands)}."
        if flag in NAME_A_MODEL and "--model" in own:
            remedy = "Choose among the audit's columns with --model."
        elif flag == "--sensitive" and "--by" in own:
            remedy = "Choose the groups with --by."
        raise EvenhandError(f"No such option for {self.name}: {flag}. {remedy}")
