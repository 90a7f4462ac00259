"""Who is signed in, and who has guessed too often. Both are in memory, so a restart signs everyone out."""

import secrets
import threading
from collections import deque
from dataclasses import dataclass, field, replace
from time import time

import flask

from evenhand_warehouse.store.accounts import ANALYST, Accounts

SESSION_SECONDS = 12 * 3600
ATTEMPT_SECONDS = 15 * 60
# One address cannot lock an account for everyone, nor try a password on every account.
MAX_FAILURES = {"name and address": 5, "address": 30, "name": 100}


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
    """Whoever sent this request."""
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
        """An account is read afresh, so that a change to it holds at once."""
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


class Attempts:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._failures: deque[tuple[float, str, str]] = deque(maxlen=100_000)

    def allow(self, name: str, address: str) -> bool:
        """Counts the attempt as a failure at once, so that parallel guesses cannot outrun the count."""
        with self._lock:
            while self._failures and self._failures[0][0] < time() - ATTEMPT_SECONDS:
                self._failures.popleft()
            same = [(n == name, a == address) for _, n, a in self._failures]
            counts = sum(map(all, same)), sum(a for _, a in same), sum(n for n, _ in same)
            if any(count >= most for count, most in zip(counts, MAX_FAILURES.values(), strict=True)):
                return False
            self._failures.append((time(), name, address))
            return True

    def forgive(self, name: str, address: str) -> None:
        with self._lock:
            kept = [failure for failure in self._failures if failure[1:] != (name, address)]
            self._failures = deque(kept, self._failures.maxlen)
