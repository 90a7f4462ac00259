"""Who is signed in, and who has guessed too often. Both are in memory, so a restart signs everyone out."""

import secrets
import threading
from collections import deque
from dataclasses import dataclass, field, replace
from time import time
from typing import NamedTuple

import flask

from evenhand_warehouse.store.accounts import ANALYST, Accounts

SESSION_SECONDS = 12 * 3600
ATTEMPT_SECONDS = 15 * 60
# One address cannot lock an account for everyone, nor try a password on every account.
MAX_FAILURES_OF_NAME_AT_ADDRESS = 5
MAX_FAILURES_AT_ADDRESS = 30
MAX_FAILURES_OF_NAME = 100


@dataclass(frozen=True)
class Person:
    name: str
    role: str
    signed_in: bool = True

    @property
    def is_analyst(self) -> bool:
        return self.role == ANALYST


OWNER = Person("the local user", ANALYST, signed_in=False)


def visitor() -> Person:
    """Returns whoever sent this request."""
    person: Person = flask.g.person
    return person


@dataclass(frozen=True)
class Session:
    person: Person
    password_hash: str | None  # None if a provider vouched for them
    key: str = field(default_factory=secrets.token_urlsafe)
    csrf_token: str = field(default_factory=secrets.token_urlsafe)
    expires: float = field(default_factory=lambda: time() + SESSION_SECONDS)


class Sessions:
    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts
        self._open: dict[str, Session] = {}

    def start(self, person: Person, password_hash: str | None = None) -> Session:
        for old in list(self._open.values()):
            if old.expires < time():
                self.end(old.key)
        session = Session(person, password_hash)
        self._open[session.key] = session
        return session

    def find(self, key: str) -> Session | None:
        """Returns the session with this key. Its account is read afresh, so a change holds at once."""
        session = self._open.get(key)
        if session is None or session.expires < time():
            return None
        if session.password_hash is None:
            return session
        account = self._accounts.find(session.person.name)
        if account is None or account.password_hash != session.password_hash:
            return None
        return replace(session, person=Person(account.name, account.role))

    def end(self, key: str) -> None:
        self._open.pop(key, None)


class _Failure(NamedTuple):
    moment: float
    name: str
    address: str


class Attempts:
    """Limits guesses at passwords."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._failures: deque[_Failure] = deque(maxlen=100_000)

    def allow(self, name: str, address: str) -> bool:
        """Returns whether an attempt may be made.

        It counts as a failure until it is forgiven, so that parallel guesses cannot outrun the count.
        """
        with self._lock:
            while self._failures and self._failures[0].moment < time() - ATTEMPT_SECONDS:
                self._failures.popleft()
            of_name = [failure for failure in self._failures if failure.name == name]
            at_address = [failure for failure in self._failures if failure.address == address]
            of_name_at_address = [failure for failure in of_name if failure.address == address]
            if (
                len(of_name_at_address) >= MAX_FAILURES_OF_NAME_AT_ADDRESS
                or len(at_address) >= MAX_FAILURES_AT_ADDRESS
                or len(of_name) >= MAX_FAILURES_OF_NAME
            ):
                return False
            self._failures.append(_Failure(time(), name, address))
            return True

    def forgive(self, name: str, address: str) -> None:
        """Forgets the failures of a name at an address, once it has signed in there."""
        with self._lock:
            kept = [
                failure for failure in self._failures if failure.name != name or failure.address != address
            ]
            self._failures = deque(kept, self._failures.maxlen)
