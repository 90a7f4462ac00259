"""The people who may sign in with a password."""

import re
from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.database import Database

VIEWER, ANALYST = ROLES = ("viewer", "analyst")
SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 1000


@dataclass(frozen=True)
class Account:
    name: str
    role: str
    password_hash: str


def hash_password(password: str) -> str:
    from werkzeug.security import generate_password_hash

    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise EvenhandError(
            f"A password needs {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters. A few unrelated words"
            " make a good one."
        )
    return generate_password_hash(password, "scrypt")


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Account]:
        rows = self._database.rows("SELECT name, role, password_hash FROM accounts ORDER BY name")
        return [Account(*row) for row in rows]

    def find(self, name: str) -> Account | None:
        return next((account for account in self.all() if account.name.lower() == name.lower()), None)

    def check_new(self, name: str, role: str) -> str:
        """Returns the role as it is stored."""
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
        self._database.change(
            "UPDATE accounts SET role = coalesce(?, role), password_hash = coalesce(?, password_hash)"
            " WHERE name = ?",
            None if role is None else choose(role, ROLES, what="role", place=option("role")),
            None if password is None else hash_password(password),
            self.known(name),
        )

    def remove(self, name: str) -> None:
        self._database.change("DELETE FROM accounts WHERE name = ?", self.known(name))

    def known(self, name: str) -> str:
        names = [account.name for account in self.all()]
        return choose(name, names, what="account", place=str(self._database.path.parent))
