"""Handles on states that the server has saved."""

from typing import Any

from iv4xrl.errors import BridgeError
from iv4xrl.session.session import Session
from iv4xrl.wire import messages


class Snapshot:
    """Pass it to `restore`, any number of times. Java frees the state once this is dropped."""

    def __init__(self, number: int, dropped: list[int]) -> None:
        self._number = number
        self._dropped = dropped

    def __del__(self) -> None:
        self._dropped.append(self._number)

    def __deepcopy__(self, memo: object = None) -> "Snapshot":
        return self

    __copy__ = __deepcopy__

    def __reduce__(self) -> str:
        raise TypeError("a snapshot lives in its environment's JVM and cannot be pickled")


class Snapshots:
    """The snapshots of one session. Dropped ones are freed by the next request about any."""

    def __init__(self, session: Session[Any, Any]) -> None:
        self._session = session
        self._generation = session.generation
        self._dropped: list[int] = []

    def take(self) -> Snapshot:
        dropped = self._current()
        return Snapshot(self._session.ask(messages.SNAPSHOT, self._take_dropped()), dropped)

    def restore(self, snapshot: Snapshot) -> None:
        if not isinstance(snapshot, Snapshot) or snapshot._dropped is not self._current():
            raise BridgeError("this is not a snapshot of this environment, or its JVM has ended")
        self._session.ask(messages.RESTORE, [*self._take_dropped(), snapshot._number])

    def _current(self) -> list[int]:
        """The list that the live instance's snapshots share, and are known by."""
        if self._generation != self._session.generation:
            self._generation, self._dropped = self._session.generation, []
        return self._dropped

    def _take_dropped(self) -> list[int]:
        """A garbage collection may add to the list at any moment."""
        taken = self._dropped.copy()
        del self._dropped[: len(taken)]
        return taken
