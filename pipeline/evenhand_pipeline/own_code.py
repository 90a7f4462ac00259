"""The user's own models: importing them, reading their parameters, and wording their faults."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from evenhand_pipeline.specs import Spec
from evenhand_warehouse.errors import EvenhandError, choose

SEEDS = ("seed", "random_state")

_paths_refused = ContextVar("paths_refused", default=False)


@contextmanager
def refusing_import_paths() -> Iterator[None]:
    """For plans from the browser, where a path would let anyone run any code that the server has."""
    token = _paths_refused.set(True)
    try:
        yield
    finally:
        _paths_refused.reset(token)


def import_own(spec: Spec) -> Callable[..., Any]:
    """The user's own model, which is also sought in the current folder."""
    if _paths_refused.get():
        raise EvenhandError(
            f"{spec.place}: {spec.name} is no built-in or installed model. Choose one that is."
        )
    module, _, name = spec.name.rpartition(".")
    here = str(Path.cwd())
    # It stays on the path, for what the model imports later; it goes last, to hide no library.
    if here not in sys.path:
        sys.path.append(here)
    importlib.invalidate_caches()
    try:
        imported = importlib.import_module(module)
    except (Exception, SystemExit) as error:
        raise EvenhandError(
            f"{spec.place}: {module} cannot be imported ({type(error).__name__}: {error}). Name a model as"
            " module.name, with the module installed or in the current folder."
        ) from error
    found = {key: value for key, value in vars(imported).items() if callable(value) and key[0] != "_"}
    place = f"{spec.place}, in {getattr(imported, '__file__', module)}"
    model: Callable[..., Any] = (
        getattr(imported, name)
        if hasattr(imported, name)
        else found[choose(name, found, what="function or class", place=place)]
    )
    return model


def parameters_of(function: Any) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # written in C, or not there
        return {}


@contextmanager
def running(contract: str) -> Iterator[None]:
    """`contract` says how such a model is called."""
    try:
        with redirect_stdout(sys.stderr):  # standard output is for results
            yield
    except (Exception, SystemExit) as error:
        ours = str(Path(__file__).parent)
        frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)]
        where = f" at {frames[0].filename}, line {frames[0].lineno}" if frames else ""
        raise EvenhandError(
            f"it raised {type(error).__name__}{where}: {error}. Fix that; {contract}."
        ) from error
