"""Keeps the server's paths out of what visitors read, who know a file by its upload's or audit's name."""

import os
import re
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from typing import Any

import flask

from evenhand_warehouse.errors import rewording_errors
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.database import CatalogError
from evenhand_warehouse.store.folder import Store

# What follows a known folder: names between slashes of either kind. A final full stop is the sentence's.
NAME = r"[\w.@+~%=-]*[\w@+~%=-]"
REST = rf"(?P<rest>(?:[/\\]+{NAME})*)"
STARTS_A_PATH = r"(?<![\w.…/\\~-])"
ENDS_A_NAME = r"(?![\w-]|\.\w)"
FRAME_OF_A_TRACEBACK = re.compile(r'(?<=File ")[^"\n]*[/\\](?=[^"/\\\n]+", line \d)')
# Only whoever starts the server can follow advice to use another warehouse.
ADVICE_ON_THE_WAREHOUSE = re.compile(rf"(?<=\.) [^.]*{option('warehouse')}[^.]*\.")


def hide_in_errors(server: flask.Flask, store: Store) -> None:
    """Takes the paths out of every `EvenhandError` that is put into words while a request is answered."""
    answer = server.wsgi_app

    def answer_without_paths(environ: Any, start_response: Any) -> Any:
        with rewording_errors(partial(without_paths, store)):
            return answer(environ, start_response)

    server.wsgi_app = answer_without_paths  # type: ignore[method-assign]


def without_paths(store: Store, text: str) -> str:
    """Returns a message or a log with a name in the place of each path on the server."""
    text = ADVICE_ON_THE_WAREHOUSE.sub("", text)
    if text.startswith(f"{store.folder}: "):  # a server has one warehouse, so that place goes without saying
        text = _as_sentence(text.removeprefix(f"{store.folder}: "))
    text = FRAME_OF_A_TRACEBACK.sub("…/", text)
    text = _paths_in((store.folder,)).sub(partial(_name_in_the_warehouse, store), text)
    return _paths_in(_other_folders()).sub(_last_name, text)


def _as_sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


@cache
def _other_folders() -> tuple[Path, ...]:
    """Returns the folders that any other path starts with. Those with spaces in their names must be known."""
    known = [sys.prefix, sys.base_prefix, *sys.path, tempfile.gettempdir()]
    known += [os.environ.get(setting, "") for setting in ("EVENHAND_DATA", "HOME", "USERPROFILE")]
    folders = {Path(folder) for folder in known if Path(folder).is_absolute()}
    for root in {folder.anchor for folder in folders}:
        folders.update(Path(root).glob("*"))
    return tuple(folder for folder in folders if folder.name)


@cache
def _paths_in(folders: tuple[Path, ...]) -> re.Pattern[str]:
    """Returns a pattern for the paths in these folders, however Python or a library spells them."""
    spellings = set()
    for folder in folders:
        for path in (folder, folder.resolve()):
            spellings |= {str(path), path.as_posix(), repr(str(path))[1:-1]}
    longest_first = sorted(spellings, key=len, reverse=True)
    alternatives = "|".join(map(re.escape, longest_first))
    return re.compile(f"{STARTS_A_PATH}(?:{alternatives}){ENDS_A_NAME}{REST}")


def _names_in(path: re.Match[str]) -> list[str]:
    return re.findall(NAME, path["rest"])


def _last_name(path: re.Match[str]) -> str:
    if names := _names_in(path):
        return f"…/{names[-1]}"
    return "a folder on the server"


def _name_in_the_warehouse(store: Store, path: re.Match[str]) -> str:
    match _names_in(path):
        case ["uploads", upload_id]:
            return _names_by_id(store).get(upload_id, "an upload")
        case ["runs", run_id]:
            return _names_by_id(store).get(run_id, "a run")
        case ["runs", run_id, file]:
            return f"{file} of {_names_by_id(store).get(run_id, 'a run')}"
    if path.start() == 0:
        return "The server's storage"
    return "the server's storage"


def _names_by_id(store: Store) -> dict[str, str]:
    """Returns the name of each upload and run, even if it was removed."""
    try:
        names = {entry.id: entry.reference for entry in store.catalog.entries(removed_too=True)}
        names |= {upload.id: upload.name for upload in store.uploads.all()}
        return names | {removed.id: removed.name for removed in store.trash.all()}
    except CatalogError:
        return {}
