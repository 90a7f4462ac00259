"""Makes Python functions from declared options, with the signature and docstring that `help` shows."""

import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter
from typing import Any

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import worded
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.requests.request import refuse_unknown

DOCSTRING_WIDTH = 96
UNUSED = "Not used here."


@dataclass(frozen=True)
class Leading:
    """A parameter that comes before the options, such as an audit's name."""

    name: str
    annotation: Any = Parameter.empty
    help: str = ""


SELF = Leading("self")


@dataclass(frozen=True)
class Function:
    """All that a function's signature and docstring are made from.

    Attributes:
        name: Its qualified name, such as "Audit.groups".
        about: The paragraphs that its docstring starts with.
        leading: Its first parameters, which are no options.
        options: Its options.
        returns: The name of the type that it returns.
        positional: The option that may be given without its keyword, if any may.
    """

    name: str
    about: Sequence[str]
    leading: Sequence[Leading]
    options: Sequence[Declared]
    returns: str
    positional: str | None = None

    def calling(self, work: Callable[..., Any]) -> Callable[..., Any]:
        """Returns the function. It calls `work` with the leading arguments, and the options by name."""
        signature = self.signature()
        own_name = self.name.rpartition(".")[2]

        def function(*arguments: Any, **keywords: Any) -> Any:
            try:
                refuse_unknown(keywords, [name for name in signature.parameters if name != SELF.name])
            except EvenhandError as error:
                raise EvenhandError(f"{own_name}: {error}") from None
            given = dict(signature.bind(*arguments, **keywords).arguments)
            leading = [given.pop(each.name) for each in self.leading]
            return work(*leading, given)

        function.__name__, function.__qualname__ = own_name, self.name
        function.__module__ = "evenhand"
        function.__doc__ = self.docstring()
        function.__signature__ = signature  # type: ignore[attr-defined]
        return function

    def signature(self) -> inspect.Signature:
        parameters = [
            Parameter(each.name, Parameter.POSITIONAL_OR_KEYWORD, annotation=each.annotation)
            for each in self.leading
        ]
        parameters += [self._parameter(declared) for declared in self.options]
        return inspect.Signature(parameters, return_annotation=self.returns)

    def docstring(self) -> str:
        paragraphs = [textwrap.fill(" ".join(text.split()), DOCSTRING_WIDTH) for text in self.about if text]
        meanings = {each.name: each.help for each in self.leading if each.help}
        for declared in self.options:
            meanings[declared.name] = worded(meaning_of(declared)) if declared.option.listed else UNUSED
        return "\n\n".join([*paragraphs, _section("Args", meanings)])

    def _parameter(self, declared: Declared) -> Parameter:
        kind = Parameter.POSITIONAL_OR_KEYWORD if declared.name == self.positional else Parameter.KEYWORD_ONLY
        annotation = declared.shape.python
        if declared.required:
            return Parameter(declared.name, kind, annotation=annotation)
        default = shown_default(declared, self.options)
        if default is None and annotation is not Any:
            annotation = annotation | None
        return Parameter(declared.name, kind, default=default, annotation=annotation)


def shown_default(declared: Declared, options: Sequence[Declared]) -> Any:
    """Returns an option's default as a signature has it. None stands for an option that is not given."""
    if any(each.name == "spec" for each in options):  # a file may set it, so no default can be promised
        return None
    if isinstance(declared.default, tuple) and declared.value_type is not float:
        return None
    return declared.default


def meaning_of(declared: Declared) -> str:
    """Returns an option's help, with its choices and its default."""
    sentences = [declared.option.help]
    if declared.choices:
        sentences.append(f"One of: {', '.join(declared.choices)}.")
    if declared.default_text:
        sentences.append(f"Default: {declared.default_text}.")
    return " ".join(sentences)


def paragraphs_of(declaration: object) -> list[str]:
    """Returns the paragraphs of the docstring of a verb, a builder or a generator."""
    return [" ".join(text.split()) for text in (declaration.__doc__ or "").split("\n\n")]


def _section(title: str, meanings: Mapping[str, str]) -> str:
    lines = [f"{title}:"]
    for name, meaning in meanings.items():
        lines += textwrap.wrap(
            f"{name}: {meaning}", DOCSTRING_WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 8
        )
    return "\n".join(lines)
