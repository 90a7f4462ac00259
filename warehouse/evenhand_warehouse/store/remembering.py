"""A cache that threads share, for the objects of the store that need one."""

import threading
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

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        del state["_answer"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._answer = _new_cache(self.MAX_REMEMBERED)


def _new_cache(size: int) -> Callable[[Hashable, Callable[[], Any]], Any]:
    @cached(LRUCache(size), key=lambda key, compute: key, condition=threading.Condition())
    def answer(key: Hashable, compute: Callable[[], Any]) -> Any:
        return compute()

    return answer
