"""A cache that threads share, for the objects of the store that need one."""

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache, cached

T = TypeVar("T")


class Remembering:
    """Gives an object a cache of recent answers, which is left behind when the object is pickled."""

    MAX_REMEMBERED = 256

    def __init__(self) -> None:
        self._answer = _new_cache(self.MAX_REMEMBERED)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Returns what `compute` gave for this key, and calls it only if that is not known.

        Threads that ask for one key at once wait for one of them to work it out. A failure is not kept.

        Args:
            key: Everything that the answer depends on, beside this object.
            compute: Works out the answer. It may itself ask for other keys.
        """
        answer: T = self._answer(key, compute)
        return answer

    def forget(self) -> None:
        """Drops every answer. Any that is being worked out still reaches whoever asked for it."""
        self._answer = _new_cache(self.MAX_REMEMBERED)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        del state["_answer"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._answer = _new_cache(self.MAX_REMEMBERED)


class RecentlyUsed:
    """Lets only so many objects keep their answers, however many a program holds. It keeps none alive.

    It has no lock, which a forked child could inherit while it is held. Each step on its dictionary is
    atomic, and threads that cross can at worst make an object forget early.
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._by_id: OrderedDict[int, weakref.ref[Remembering]] = OrderedDict()

    def note(self, user: Remembering) -> None:
        """Counts an object as the latest to be used. If that makes too many, the earliest forgets."""
        self.discard(user)
        self._by_id[id(user)] = weakref.ref(user)
        if len(self._by_id) > self._most:
            _, reference = self._by_id.popitem(last=False)
            if earliest := reference():
                earliest.forget()

    def discard(self, user: Remembering) -> None:
        self._by_id.pop(id(user), None)


def _new_cache(size: int) -> Callable[[Hashable, Callable[[], Any]], Any]:
    @cached(LRUCache(size), key=lambda key, compute: key, condition=threading.Condition())
    def answer(key: Hashable, compute: Callable[[], Any]) -> Any:
        return compute()

    return answer
