"""Commands for the accounts that may sign in to the dashboard."""

import getpass
import sys
from typing import Annotated

import typer

import evenhand
from evenhand.cli import flags
from evenhand.cli.console import say, show
from evenhand.cli.flags import Format, flag
from evenhand_warehouse.errors import EvenhandError

user = typer.Typer(help="Manage who may sign in to the dashboard.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The name to sign in with.")]
Piped = Annotated[bool, flag("--password-stdin", None, "Read the password from standard input.")]
ROLE = flag("--role", "viewer|analyst", "Viewers look. Analysts also query, upload, run and remove.")


@user.command()
def add(name: Name, role: Annotated[str, ROLE], piped: Piped = False, warehouse: flags.Folder = None) -> None:
    """Add an account. With the first one, the dashboard asks everyone to sign in."""
    store = evenhand.open(warehouse)._store
    role = store.accounts.check_new(name, role)
    store.accounts.add(name, role, _password(piped))
    say(f"{name} can sign in to {store.folder}, with the role {role}.")


@user.command()
def change(
    name: Name,
    role: Annotated[str | None, ROLE] = None,
    password: Annotated[bool, flag("--password", None, "Ask for a new password.")] = False,
    piped: Piped = False,
    warehouse: flags.Folder = None,
) -> None:
    """Change an account's role or password. A new password signs it out everywhere."""
    if not (role or password or piped):
        raise EvenhandError("There is nothing to change. Give --role, --password or --password-stdin.")
    accounts = evenhand.open(warehouse)._store.accounts
    account = accounts.known(name)
    new_password = None
    if password or piped:
        new_password = _password(piped)
    accounts.change(account, role, new_password)
    say(f"Changed {name}.")


@user.command()
def remove(name: Name, warehouse: flags.Folder = None) -> None:
    """Remove an account, and sign it out. What it made stays."""
    evenhand.open(warehouse)._store.accounts.remove(name)
    say(f"Removed {name}.")


@user.command("list")
def list_users(warehouse: flags.Folder = None, output: flags.Output = Format.TABLE) -> None:
    """List the accounts."""
    from evenhand._results.rows import from_records

    accounts = [{"name": a.name, "role": a.role} for a in evenhand.open(warehouse)._store.accounts.all()]
    show(evenhand.Rows(from_records(accounts, ["name", "role"])), output)


def _password(piped: bool) -> str:
    if piped:
        return sys.stdin.readline().rstrip("\r\n")
    if not sys.stdin.isatty():
        raise EvenhandError("There is no terminal to ask for a password in. Pipe it, with --password-stdin.")
    password = getpass.getpass("Password: ")
    if password != getpass.getpass("Again: "):
        raise EvenhandError("The two passwords differ. Try again.")
    return password
