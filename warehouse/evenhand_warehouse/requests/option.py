"""An option's declaration, and the view of it from which flags, keywords and controls are made."""

from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from evenhand_warehouse.requests import shapes
from evenhand_warehouse.requests.shapes import Control, Shape

PLAIN_SHAPES = {bool: shapes.SWITCH, int: shapes.WHOLE_NUMBER, float: shapes.NUMBER, str: shapes.TEXT}


@dataclass(frozen=True)
class Box:
    """How an option appears in the dashboard's forms.

    Attributes:
        of: The options whose files it offers the columns of, or whose columns it offers the values of.
        rare: Whether it is folded away at first.
        control: Its box, where that is not the usual one of its type.
        default: What an empty box stands for, where that is not the option's default.
        max_value: The largest number that a form takes, since others share its server.
    """

    of: tuple[str, ...] = ()
    rare: bool = False
    control: Control | None = None
    default: int | None = None
    max_value: int | None = None


RARE = Box(rare=True)


@dataclass(frozen=True)
class Option:
    """Makes a field of a `Request` an option that users can set.

    Attributes:
        label: Its name in the dashboard.
        help: Its meaning, in words that hold on every surface. Name other options with `messages.option`.
        metavar: What stands for its value in `--help`, if not the usual word of its type.
        flag: Its flag without the dashes, where that is not the field's name.
        box: Its box in a form. None keeps it out of forms, which take no path or address.
        only_for: The verbs that take it, if not all do.
        listed: False keeps it out of help and forms, where it is accepted but has nothing to do.
        python_only: Whether its values are such as no command line can give.
        recorded: False keeps it out of the command that makes a run again, as it changes no result.
    """

    label: str
    help: str
    metavar: str | None = None
    flag: str | None = None
    box: Box | None = Box()
    only_for: tuple[str, ...] = ()
    listed: bool = True
    python_only: bool = False
    recorded: bool = True


@dataclass(frozen=True)
class Declared:
    """All that is known of one option: its `Option`, and what follows from its field's type and default."""

    name: str
    option: Option
    shape: Shape
    value_type: Any  # of one value, where it takes several
    default: Any
    required: bool
    choices: tuple[str, ...]
    limits: dict[str, float]  # by pydantic's names: ge, gt, le and lt

    @classmethod
    def of(cls, name: str, field: FieldInfo) -> Self | None:
        """Returns None for a field that is no option."""
        options = [each for each in field.metadata if isinstance(each, Option)]
        if not options:
            return None
        value_type, constraints = _value_type(field.annotation)
        choices = get_args(value_type) if get_origin(value_type) is Literal else ()
        own_shapes = [each for each in field.metadata if isinstance(each, Shape)]
        if own_shapes:
            shape = own_shapes[-1]
        elif choices:
            shape = Shape("|".join(choices), str, "choice")
        else:
            shape = PLAIN_SHAPES[value_type]
        return cls(
            name=name,
            option=options[-1],
            shape=shape,
            value_type=value_type,
            default=None if field.is_required() else field.default,
            required=field.is_required(),
            choices=choices,
            limits=_limits([*field.metadata, *constraints]),
        )

    @property
    def flag(self) -> str:
        return "--" + (self.option.flag or self.name.replace("_", "-"))

    @property
    def metavar(self) -> str:
        return self.option.metavar or self.shape.metavar

    @property
    def default_text(self) -> str:
        """The default as a user would type it, or nothing where there is none to show."""
        if self.default is None or self.default is False:
            return ""
        values = shapes.several(self.default)
        return ",".join(f"{value:g}" if isinstance(value, float) else str(value) for value in values)


def _value_type(annotation: Any) -> tuple[Any, list[Any]]:
    """Returns the type of one value, as `int` is of `int | None` or `tuple[int, ...]`, and its limits."""
    if get_origin(annotation) in (Union, UnionType):
        return _value_type(next(each for each in get_args(annotation) if each is not NoneType))
    if get_origin(annotation) is tuple:
        return _value_type(get_args(annotation)[0])
    if get_origin(annotation) is Annotated:
        inner, *extras = get_args(annotation)
        return inner, [each for extra in extras for each in getattr(extra, "metadata", ())]
    return annotation, []


def _limits(constraints: list[Any]) -> dict[str, float]:
    limits = {}
    for constraint in constraints:
        for name in ("ge", "gt", "le", "lt"):
            if hasattr(constraint, name):
                limits[name] = getattr(constraint, name)
    return limits
