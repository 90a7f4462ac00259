"""Makes a command's flags from declared options.

Every value stays the text that was typed, so that the request alone says what is accepted.
"""

from collections.abc import Callable, Collection, Sequence
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import naming_options, worded
from evenhand_warehouse.requests.command_line import naming_by_flags
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.requests.surfaces import on_surface


def with_flags(
    work: Callable[..., None], options: Sequence[Declared], *, once: Collection[str] = ()
) -> Callable[..., None]:
    """Returns a command for typer that has a flag for each option.

    Args:
        work: Its first parameter takes the options that were given, by name. The rest are its own arguments
            and flags, annotated for typer.
        options: The options to offer.
        once: Those whose flag is refused if it is given twice. That always holds for one that takes one file.
    """
    offered = [declared for declared in options if not declared.option.python_only]
    naming = naming_by_flags(options)
    single = {each.name for each in offered if each.name in once or each.shape.control == "file"}
    own = [
        each.replace(kind=Parameter.KEYWORD_ONLY) for each in list(signature(work).parameters.values())[1:]
    ]

    def command(context: typer.Context, **values: Any) -> None:
        given = {}
        for declared in offered:
            source = context.get_parameter_source(declared.name)
            if source is not None and source.name == "COMMANDLINE":
                given[declared.name] = _as_given(
                    declared, values[declared.name], once=declared.name in single
                )
        with on_surface(naming):
            work(given, **{each.name: values[each.name] for each in own})

    with naming_options(naming):
        flags = [_parameter(declared, once=declared.name in single) for declared in offered]
    context = Parameter("context", Parameter.KEYWORD_ONLY, annotation=typer.Context)
    parameters = [context, *flags, *own]
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


def _parameter(declared: Declared, *, once: bool) -> Parameter:
    is_switch = declared.value_type is bool
    help = worded(declared.option.help)
    if declared.shape.repeatable and not declared.shape.commas and declared.shape.control != "value":
        help += " Repeat it for more."
    if declared.default_text:
        help += f" [default: {declared.default_text}]"
    flag = typer.Option(
        declared.flag,
        metavar=None if is_switch else declared.metavar,
        help=help,
        show_default=False,
        hidden=not declared.option.listed,
    )

    value_type: Any
    default: Any
    if is_switch:
        value_type, default = bool, False
    elif declared.shape.repeatable or once:
        value_type, default = list[str] | None, None
    else:
        value_type, default = str | None, declared.default_text or None
    if declared.required:
        default = Parameter.empty
    return Parameter(
        declared.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[value_type, flag]
    )


def _as_given(declared: Declared, value: Any, *, once: bool) -> Any:
    if once:
        if len(value) > 1:  # the last would count, and the others go unread without a word
            remedy = "Join the files first." if declared.shape.is_file else "Give one."
            raise EvenhandError(f"{declared.flag} is given twice, and takes one. {remedy}")
        return value[0]
    if declared.shape.repeatable and declared.shape.commas:
        return ",".join(value)
    return value
