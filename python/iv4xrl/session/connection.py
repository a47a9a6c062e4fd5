"""The resources behind a session: perhaps a JVM, a socket, and perhaps a lane."""

import contextlib
import logging
import os
import secrets
import sys

from iv4xrl.errors import BridgeError, BridgeTimeoutError, ServerDiedError
from iv4xrl.jvm.process import EXIT_SECONDS, Jvm
from iv4xrl.jvm.progress import stage
from iv4xrl.session.recipe import Recipe
from iv4xrl.session.rejections import to_exception
from iv4xrl.session.servers import Connect, Launch, launcher_options
from iv4xrl.transports import descriptors, lane
from iv4xrl.transports.keys import Keys
from iv4xrl.transports.link import Link, LinkLostError, LinkTimeoutError, RejectedError
from iv4xrl.transports.zeromq import ZmqLink
from iv4xrl.wire import messages, plain
from iv4xrl.wire.description import describe
from iv4xrl.wire.layout import Layout

_LOG = logging.getLogger("iv4xrl")
_STACK_SECONDS = 0.5
_MOST_FRAME_BYTES = 1 << 30


class Connection:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._owner = os.getpid()
        self._socket: ZmqLink | None = None
        self._lane: lane.Lane | None = None
        self.jvm: Jvm | None = None

    def connect(self) -> ZmqLink:
        descriptors.require_spare()
        server, seconds = self._recipe.server, self._recipe.seconds
        if isinstance(server, Connect):
            options = Keys(server.key).client_options() if server.key else {}
            self._socket = ZmqLink(server.address, options, seconds)
            return self._socket
        if isinstance(server, Launch):
            self.jvm = server.start(self._recipe.count or 1, seconds)
        else:
            self.jvm = server.running()
        try:
            self._socket = ZmqLink(self.jvm.address, launcher_options(self.jvm), seconds)
        except BridgeError as error:
            if self.jvm.has_exited(EXIT_SECONDS):
                raise self.jvm.died("while starting") from None
            if isinstance(error, BridgeTimeoutError):
                raise self.lost(LinkTimeoutError()) from None
            raise
        return self._socket

    def open(self) -> None:
        """Makes the instances, and moves to a lane if it can."""
        recipe = self._recipe
        opening = plain.pack(recipe.opening())
        made = f"{recipe.count} instances" if recipe.count else "the environment"
        with stage(f"Making {made}"):
            socket = self.connect()
            socket.post(messages.OPEN, opening)
            self.description = describe(socket.wait())
        rows = recipe.count or 1
        self.actions = Layout.of_actions(self.description.action_space, rows)
        self.observations = Layout.of_observations(
            self.description.observation_space, rows, self.description.mask_flags
        )
        if max(self.actions.end, self.observations.end) > _MOST_FRAME_BYTES:
            raise BridgeError(f"a step of {rows} instances is over {_MOST_FRAME_BYTES} bytes")
        self.link: Link = self._upgrade(socket)
        self.link.max_tail_bytes = self.description.max_message_bytes - self.actions.end
        for copied, cause in self.description.copied_classes.items():
            _LOG.info("each instance has its own static state in %s: %s", copied, cause)

    def _upgrade(self, socket: ZmqLink) -> Link:
        sizes = self.actions.end, self.observations.end
        if self._recipe.transport != "zmq":
            try:
                return self._attach_lane(socket, sizes)
            except (OSError, ValueError, RejectedError) as error:
                rejected = isinstance(error, RejectedError)
                why = to_exception(error.args[0], self._recipe) if rejected else error
                if self._recipe.transport == "shm":
                    raise BridgeError(f"transport='shm' is not possible here: {why}") from None
                _LOG.info("staying on ZeroMQ: %s", why)
        socket.resize(*sizes)
        return socket

    def _attach_lane(self, socket: ZmqLink, sizes: tuple[int, int]) -> Link:
        if sys.platform == "win32":
            raise OSError("Python has no Unix sockets on Windows")
        token = secrets.token_bytes(lane.TOKEN_BYTES)
        wish = {"token": token, "ring_always": not lane.STRONGLY_ORDERED}
        socket.post(messages.OFFER_LANE, plain.pack(wish))
        directory = str(socket.wait())
        kind = lane.Lane if lane.STRONGLY_ORDERED else lane.RingingLane
        try:
            self._lane = attached = kind(directory, token, *sizes, self._recipe.seconds)
        finally:
            socket.post(messages.ATTACH_LANE, plain.pack({"attach": self._lane is not None}))
            socket.wait()
        socket.stop_watching()
        return attached

    def lost(self, error: LinkLostError | LinkTimeoutError) -> BridgeError:
        """Explains a broken link. The caller then closes this connection."""
        if isinstance(error, LinkTimeoutError):
            stack = self._stack()
            late = BridgeTimeoutError(
                f"no reply within {self._recipe.seconds:g} s; raise `timeout` if that is normal. "
                + (f"Java is at:\n{stack}" if stack else "The server does not respond at all")
            )
            late.java_stack = stack
            return late
        launched = isinstance(self._recipe.server, Launch)
        if self.jvm is not None and (launched or self.jvm.has_exited(EXIT_SECONDS)):
            return self.jvm.died("during a request")
        address = getattr(self._recipe.server, "address", "the shared JVM")
        return ServerDiedError(f"lost the session at {address}: {error}")

    def _stack(self) -> str:
        if self._socket is not None:
            with contextlib.suppress(LinkLostError, LinkTimeoutError, RejectedError):
                self._socket.timeout = _STACK_SECONDS
                self._socket.post(messages.STACK, None)
                return str(self._socket.wait())
        return ""

    def close(self, *, gently: bool) -> None:
        """In a forked child, only lets go of what belongs to the parent."""
        own = os.getpid() == self._owner
        if self._lane is not None:
            self._lane.close(hang_up=own)
        if own and self._socket is not None:
            self._socket.close()
        if self.jvm is not None and isinstance(self._recipe.server, Launch):
            self.jvm.stop(gently=gently)
        self._lane = self._socket = None


def served_names(server: Connect) -> list[str]:
    """What a running server offers, its default first."""
    recipe = Recipe(server, timeout=10)
    connection = Connection(recipe)
    try:
        socket = connection.connect()
        socket.post(messages.LIST, None)
        return [str(name) for name in socket.wait()]
    except (LinkLostError, LinkTimeoutError) as error:
        raise connection.lost(error) from None
    finally:
        connection.close(gently=False)
