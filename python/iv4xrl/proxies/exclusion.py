"""One caller at a time: two would write over each other's actions and read each other's replies."""

import functools
import threading
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Concatenate, NoReturn, ParamSpec, TypeVar

from iv4xrl.errors import BridgeError

E = TypeVar("E", bound="Exclusive")
P = ParamSpec("P")
T = TypeVar("T")


def exclusive(method: Callable[Concatenate[E, P], T]) -> Callable[Concatenate[E, P], T]:
    """Refuses a call while another thread is in one, or another task awaits one."""

    @functools.wraps(method)
    def guarded(self: E, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            if not self._lock.acquire(False) or self._awaited:
                self._refuse_overlap()
            return method(self, *arguments, **keywords)
        finally:
            try:  # noqa: SIM105
                self._lock.release()
            except RuntimeError:
                pass

    return guarded


def exclusive_async(
    method: Callable[Concatenate[E, P], Awaitable[T]],
) -> Callable[Concatenate[E, P], Coroutine[Any, Any, T]]:
    """As `exclusive`. The tasks of one thread would share a lock, so a flag keeps them apart."""

    @functools.wraps(method)
    async def guarded(self: E, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        self._begin_awaiting()
        try:
            return await method(self, *arguments, **keywords)
        finally:
            self._awaited = False

    return guarded


class Exclusive:
    """An environment whose calls hold its lock.

    The lock is reentrant, for calls that make others and for a signal handler that closes.
    A call takes it inside `try`, so that Ctrl-C cannot come between the two and leave it held;
    releasing a lock that was not taken raises `RuntimeError`.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._awaited = False

    def _refuse_overlap(self) -> NoReturn:
        user = "task is still awaiting" if self._awaited else "thread is using"
        raise BridgeError(
            f"another {user} this environment, so this call did nothing; "
            "give each its own environment, or let them take turns"
        )

    @exclusive
    def _begin_awaiting(self) -> None:
        self._awaited = True

    def _close_in_turn(self, close: Callable[[], object]) -> None:
        """A task that is awaiting holds no lock, and learns of the close when it wakes."""
        if self._awaited:
            close()
        else:
            self._in_turn(close)

    @exclusive
    def _in_turn(self, action: Callable[[], object]) -> None:
        action()
