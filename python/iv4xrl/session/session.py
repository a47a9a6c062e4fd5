"""A session's life: open, ready, interrupted or lost, open again, and closed."""

import asyncio
import os
import threading
import weakref
from collections.abc import Callable
from typing import Any, Generic, NoReturn, TypeVar

import numpy as np
from gymnasium.error import ClosedEnvironmentError, ResetNeeded

from iv4xrl.errors import BridgeError, JavaError
from iv4xrl.session import waiting
from iv4xrl.session.connection import Connection
from iv4xrl.session.recipe import Recipe
from iv4xrl.session.rejections import to_exception
from iv4xrl.transports.lane import Lane
from iv4xrl.transports.link import LinkLostError, LinkTimeoutError, RejectedError
from iv4xrl.wire import messages, plain
from iv4xrl.wire.layout import Layout
from iv4xrl.wire.masks import MaskColumns

Writer = TypeVar("Writer")
Reader = TypeVar("Reader")

_LINK_ERRORS = (RejectedError, LinkLostError, LinkTimeoutError)
_SESSIONS: "weakref.WeakSet[Session[Any, Any]]" = weakref.WeakSet()


class Session(Generic[Writer, Reader]):
    """`writer` and `reader` work on the link's frames, so use them only while `ready`."""

    writer: Writer
    reader: Reader

    def __init__(
        self,
        recipe: Recipe,
        make_writer: Callable[[Layout, memoryview], Writer],
        make_reader: Callable[[Layout, memoryview, MaskColumns | None], Reader],
    ) -> None:
        self.recipe = recipe
        self.ready = False
        """False from a request until its reply, and so also after an interrupt or a loss."""
        self.generation = 0
        """How many times the instances have been made."""
        self.server_pid: int | None = None
        self._make_writer, self._make_reader = make_writer, make_reader
        self._connection: Connection | None = None
        self._masks: MaskColumns | None = None
        self._closed = False
        self._late_error: Exception | None = None
        self._recovering = threading.Lock()
        self._owner = os.getpid()
        self._open()
        _SESSIONS.add(self)

    def _open(self) -> None:
        self._connection = connection = Connection(self.recipe)
        self._finalizer = weakref.finalize(self, connection.close, gently=True)
        try:
            try:
                connection.open()
            except _LINK_ERRORS as error:
                raise self._explain(error) from None
            self._adopt(connection)
        except BaseException:
            self._release(gently=False)
            raise

    def _adopt(self, connection: Connection) -> None:
        new = connection.description
        if not self.generation:
            self.description = new
        old = self.description
        if (old.observation_space, old.action_space) != (new.observation_space, new.action_space):
            raise BridgeError(f"{old.name} has other spaces than before; make a new environment")
        self._link = link = connection.link
        self.writer = self._make_writer(connection.actions, link.request)
        layout = connection.observations
        self._masks = MaskColumns(layout, link.reply) if layout.masks else None
        self.reader = self._make_reader(layout, link.reply, self._masks)
        self.transport = "shm" if isinstance(link, Lane) else "zmq"
        self.server_pid = connection.jvm.pid if connection.jvm else None
        self.generation += 1
        self.ready = True

    def exchange(self, kind: int, tail: bytes | None) -> Any:
        """`post` and `wait` in one call, which a single environment's step can feel."""
        self.ready = False
        link = self._link
        try:
            link.post(kind, tail)
            reply = link.wait()
        except _LINK_ERRORS as error:
            raise self._explain(error) from None
        self.ready = True
        return reply

    _exchange_once = exchange
    """For opening and closing, which a subclass that retries must not retry."""

    def post(self, kind: int, tail: bytes | None) -> None:
        self.ready = False
        try:
            self._link.post(kind, tail)
        except _LINK_ERRORS as error:
            raise self._explain(error) from None

    async def arrival(self) -> None:
        """Between `post` and `wait`, lets the event loop run until `wait` will not block."""
        try:
            await waiting.arrival(self._link, self.recipe.seconds, lambda: self._closed)
        except _LINK_ERRORS as error:
            self._late_error = self._explain(error)
        self._require_usable()

    def wait(self) -> Any:
        if self._late_error is not None:
            late, self._late_error = self._late_error, None
            raise late
        try:
            reply = self._link.wait()
        except _LINK_ERRORS as error:
            raise self._explain(error) from None
        self.ready = True
        return reply

    def ask(self, kind: int, arguments: Any = None) -> Any:
        if not self.ready:
            self.refuse()
        if kind in (messages.CALL, messages.RESTORE):
            self.outdate_masks()
        return self.exchange(kind, None if arguments is None else plain.pack(arguments))

    def outdate_masks(self) -> None:
        """For a request that changes instances, and whose reply is not a transition."""
        if self._masks is not None:
            self._masks.current = False

    def action_masks(self) -> np.ndarray:
        """A row of booleans for each instance."""
        masks = self._masks.latest() if self.ready and self._masks else None
        masks = self.ask(messages.MASKS) if masks is None else masks
        if masks is None:
            name = self.description.name
            raise BridgeError(f"{name} has no masks; override actionMask() in Java")
        return masks

    def _explain(self, error: RejectedError | LinkLostError | LinkTimeoutError) -> Exception:
        if isinstance(error, RejectedError):
            self.ready = True
            self.outdate_masks()
            return to_exception(error.args[0], self.recipe)
        assert self._connection is not None
        try:
            return self._connection.lost(error)
        finally:
            self._release(gently=False)

    def refuse(self) -> NoReturn:
        """Says why the session is not ready."""
        self._require_usable()
        cause = "was interrupted" if self._connection else "lost the server"
        raise ResetNeeded(f"the last call {cause}, and the episode with it; call reset()")

    def _require_usable(self) -> None:
        if self._owner != os.getpid():
            raise BridgeError(
                "this environment was inherited through fork and belongs to the parent process; "
                "make it inside the child"
            )
        if self._closed:
            raise ClosedEnvironmentError("this environment is closed")

    def recover(self) -> None:
        """Gets ready for a reset: waits out an interrupted request, or opens the session anew."""
        # A cancelled `recover_async` may still be at it.
        with self._recovering:
            self._require_usable()
            self._late_error = None
            try:
                if self._connection is None:
                    self._open()
                else:
                    self._link.settle()
                self._prepare()
            except _LINK_ERRORS as error:
                raise self._explain(error) from None
            finally:
                # Only the reset itself makes it ready.
                self.ready = False
                if self._closed:
                    self._release(gently=False)
            self._require_usable()

    def _prepare(self) -> None:
        """Repeats what a subclass has told the server since opening."""

    async def recover_async(self) -> None:
        await asyncio.to_thread(self.recover)

    def _release(self, *, gently: bool) -> None:
        self.ready = False
        connection, self._connection = self._connection, None
        if connection is not None:
            # The mapping goes with the last view of it.
            self._masks = None
            for name in ("writer", "reader", "_link"):
                if hasattr(self, name):
                    delattr(self, name)
            connection.close(gently=gently)
            self._finalizer.detach()

    def close(self) -> None:
        """Closes the instances, raising only what their own `close` throws."""
        self._closed = True
        if self._recovering.locked():
            return  # The thread that is recovering releases what it has.
        try:
            # At Python's exit the finalizer may have been first.
            if self.ready and self._finalizer.alive:
                self._exchange_once(messages.CLOSE, None)
        except JavaError:
            raise
        except BridgeError:
            pass
        finally:
            self._release(gently=True)


def _disown_all() -> None:
    for session in list(_SESSIONS):
        session._release(gently=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
