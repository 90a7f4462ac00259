"""The people who may sign in with a password."""

import re
from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.database import Database

VIEWER = "viewer"
ANALYST = "analyst"
ROLES = (VIEWER, ANALYST)
MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 1000


@dataclass(frozen=True)
class Account:
    name: str
    role: str
    password_hash: str


def hash_password(password: str) -> str:
    """Returns a salted hash of a password, or refuses one that is too short or too long."""
    from werkzeug.security import generate_password_hash

    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise EvenhandError(
            f"A password needs {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH:,} characters. A few unrelated"
            " words make a good one."
        )
    return generate_password_hash(password, "scrypt")


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Account]:
        rows = self._database.rows("SELECT name, role, password_hash FROM accounts ORDER BY name")
        return [Account(*row) for row in rows]

    def find(self, name: str) -> Account | None:
        """Returns the account of a name, in any letter case."""
        for account in self.all():
            if account.name.lower() == name.lower():
                return account
        return None

    def check_new(self, name: str, role: str) -> str:
        """Refuses a name or role that a new account could not have. Returns the role as it is stored."""
        if not re.fullmatch(r"[\w.@+-]{1,100}", name, re.ASCII):
            raise EvenhandError(f'"{name}" cannot name an account. Use up to 100 letters, digits and _.@+-')
        if self.find(name):
            raise EvenhandError(
                f'There is an account "{name}" already. See `evenhand user change {option("help")}`.'
            )
        return choose(role, ROLES, what="role", place=option("role"))

    def add(self, name: str, role: str, password: str) -> None:
        role = self.check_new(name, role)
        self._database.change("INSERT INTO accounts VALUES (?, ?, ?)", name, role, hash_password(password))

    def change(self, name: str, role: str | None, password: str | None) -> None:
        """Changes an account's role, its password or both. None leaves either as it is."""
        if role is not None:
            role = choose(role, ROLES, what="role", place=option("role"))
        password_hash = None
        if password is not None:
            password_hash = hash_password(password)
        self._database.change(
            "UPDATE accounts SET role = coalesce(?, role), password_hash = coalesce(?, password_hash)"
            " WHERE name = ?",
            role,
            password_hash,
            self.known(name),
        )

    def remove(self, name: str) -> None:
        self._database.change("DELETE FROM accounts WHERE name = ?", self.known(name))

    def known(self, name: str) -> str:
        """Returns an account's name as it is stored, or refuses."""
        names = [account.name for account in self.all()]
        return choose(name, names, what="account", place=str(self._database.path.parent))
