"""The user's own models: importing them, reading their parameters, and wording their faults."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import Any

from evenhand_pipeline.specs import Spec
from evenhand_warehouse.errors import EvenhandError, choose

SEEDS = ("seed", "random_state")  # the parameters by which a model may take its seed

_paths_refused = ContextVar("paths_refused", default=False)


@contextmanager
def refusing_import_paths() -> Iterator[None]:
    """Refuses import paths meanwhile. From a browser, one would run any code that the server has."""
    token = _paths_refused.set(True)
    try:
        yield
    finally:
        _paths_refused.reset(token)


def import_own(spec: Spec) -> Callable[..., Any]:
    """Imports the function or class that a spec names, which may also be in the current folder."""
    if _paths_refused.get():
        raise EvenhandError(
            f"{spec.place}: {spec.name} is no built-in or installed model. Choose one that is."
        )
    module_name, _, name = spec.name.rpartition(".")
    module = _import_module(module_name, spec.place)
    if not hasattr(module, name):
        offered = [key for key, value in vars(module).items() if callable(value) and not key.startswith("_")]
        file = getattr(module, "__file__", module_name)
        name = choose(name, offered, what="function or class", place=f"{spec.place}, in {file}")
    model: Callable[..., Any] = getattr(module, name)
    return model


def _import_module(name: str, place: str) -> ModuleType:
    here = str(Path.cwd())
    # It stays on the path, for what the model imports later; it goes last, to hide no library.
    if here not in sys.path:
        sys.path.append(here)
    importlib.invalidate_caches()
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise EvenhandError(
            f"{place}: {name} cannot be imported ({type(error).__name__}: {error}). Name a model as"
            " module.name, with the module installed or in the current folder."
        ) from error


def parameters_of(function: Any) -> dict[str, inspect.Parameter]:
    """Returns the parameters of a function or a class by name, or none if it has no signature."""
    try:
        return dict(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # written in C, or not callable
        return {}


@contextmanager
def running(contract: str) -> Iterator[None]:
    """Turns whatever the user's code raises meanwhile into an error that says where.

    Args:
        contract: How such a model is called, as the end of a sentence.
    """
    try:
        with redirect_stdout(sys.stderr):  # standard output is for results
            yield
    except (Exception, SystemExit) as error:
        raise EvenhandError(
            f"it raised {type(error).__name__}{_where_raised(error)}: {error}. Fix that; {contract}."
        ) from error


def _where_raised(error: BaseException) -> str:
    """Names the outermost line of the traceback that is not in this package, if there is one."""
    package_folder = str(Path(__file__).parent)
    for frame in traceback.extract_tb(error.__traceback__):
        if not frame.filename.startswith(package_folder):
            return f" at {frame.filename}, line {frame.lineno}"
    return ""
