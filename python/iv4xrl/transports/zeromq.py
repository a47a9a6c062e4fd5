"""Requests over a ZeroMQ DEALER socket."""

import contextlib
import functools
import os
import time
from collections.abc import Mapping
from typing import Any

import zmq
from zmq.utils.monitor import recv_monitor_message

from iv4xrl.errors import BridgeError, BridgeTimeoutError
from iv4xrl.transports.link import LinkLostError, LinkTimeoutError, RejectedError, outcome, too_long
from iv4xrl.wire import messages
from iv4xrl.wire.messages import HEADER

_CHECK_MILLIS = 100
_MOST_BYTES = (1 << 31) - 1
_PART_BYTES = messages.MAX_FRAME_BYTES - HEADER.size
_CONNECT_SECONDS = 2.0
"""How long a refused connection is retried, for a server that is just starting."""

_REFUSED = (
    zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
    | zmq.EVENT_DISCONNECTED
)


@functools.cache
def _context(pid: int) -> zmq.Context[zmq.Socket[bytes]]:
    """One for each process: a context does not survive a fork."""
    context = zmq.Context()
    context.set(zmq.MAX_SOCKETS, int(context.get(zmq.SOCKET_LIMIT)))
    return context


class ZmqLink:
    def __init__(self, address: str, credentials: Mapping[Any, Any], timeout: float) -> None:
        """Connects. `credentials` are the socket options that the server's access rules need."""
        self.timeout = timeout
        self._number = 0
        self._answered = 0
        self._message: memoryview | None = None
        self.max_tail_bytes = _MOST_BYTES
        self.resize(HEADER.size, HEADER.size)
        self._socket = _context(os.getpid()).socket(zmq.DEALER)
        options = {
            zmq.LINGER: 0,
            zmq.RCVTIMEO: _CHECK_MILLIS,
            zmq.RECONNECT_IVL: 50,
            zmq.MAXMSGSIZE: _MOST_BYTES,
            # All the parts of a request are queued at once.
            zmq.SNDHWM: 0,
            # If it were always set, `localhost` would mean ::1 alone.
            zmq.IPV6: address.startswith("tcp://["),
            **credentials,
        }
        for option, value in options.items():
            self._socket.set(option, value)
        self._events = self._socket.get_monitor_socket(
            _REFUSED | zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_CONNECT_RETRIED,
            f"inproc://iv4xrl-{os.urandom(8).hex()}",
        )
        try:
            self._connect(address)
        except BaseException:
            self.close()
            raise

    def _connect(self, address: str) -> None:
        try:
            self._socket.connect(address)
        except zmq.ZMQError:
            raise BridgeError(f"{address!r} is not an address like tcp://127.0.0.1:5555") from None
        started = time.monotonic()
        while True:
            event = self._next_event(_CHECK_MILLIS)
            waited = time.monotonic() - started
            if event == zmq.EVENT_HANDSHAKE_SUCCEEDED:
                return
            if event & _REFUSED:
                raise BridgeError(
                    f"{address} refused the connection: it is not an iv4xrl server, "
                    "or it does not admit this client. If it has keys, pass one with key= or --key"
                )
            retried = event == zmq.EVENT_CONNECT_RETRIED
            if waited > self.timeout or (retried and waited > _CONNECT_SECONDS):
                kind = BridgeError if retried else BridgeTimeoutError
                raise kind(f"no server answers at {address}; start one with `iv4xrl serve`")

    def _next_event(self, millis: int) -> int:
        if self._events.closed or not self._events.poll(millis):
            return 0
        return int(recv_monitor_message(self._events)["event"])

    def resize(self, request_bytes: int, reply_bytes: int) -> None:
        self.request = memoryview(bytearray(request_bytes))
        self.reply = memoryview(bytearray(reply_bytes))

    def post(self, kind: int, tail: bytes | None) -> None:
        tail = tail or b""
        if len(tail) > self.max_tail_bytes:
            raise too_long(tail, self.max_tail_bytes)
        self._message = None
        number = self._number % messages.NUMBER_MASK + 1
        frame = self.request if kind in messages.WITH_ACTIONS else self.request[: HEADER.size]
        HEADER.pack_into(frame, 0, number, messages.PROTOCOL_VERSION, kind, len(tail))
        self._number = number
        message = b"".join((frame, tail))
        try:
            if len(message) > messages.MAX_FRAME_BYTES:
                message = self._send_parts(message)
            self._socket.send(message, zmq.DONTWAIT)
        except zmq.Again:
            raise LinkLostError("the connection is closed") from None

    def _send_parts(self, message: bytes) -> bytes:
        """Sends the front of a large request, and returns what is left of it."""
        header = HEADER.pack(self._number, messages.PROTOCOL_VERSION, messages.PART, 0)
        view = memoryview(message)
        *starts, last = range(HEADER.size, len(message), _PART_BYTES)
        for start in starts:
            self._socket.send(header + view[start : start + _PART_BYTES], zmq.DONTWAIT)
        return message[: HEADER.size] + view[last:]

    def wait(self) -> Any:
        deadline = time.monotonic() + self.timeout
        while self._message is None and not self._receive(0):
            if time.monotonic() > deadline:
                raise LinkTimeoutError
        message, self._message = self._message, None
        assert message is not None
        _, version, status, tail_length = HEADER.unpack_from(message)
        return self._accept(message, version, status, len(message) - tail_length)

    def arrived(self) -> bool:
        while self._message is None and self._socket.poll(0):
            self._receive(zmq.DONTWAIT)
        return self._message is not None or self._receive(zmq.DONTWAIT)

    def fileno(self) -> int:
        return int(self._socket.get(zmq.FD))

    def _receive(self, flags: int) -> bool:
        """Whether the reply that is due came. A late reply to an earlier request is dropped."""
        try:
            message = memoryview(self._socket.recv(flags))
        except zmq.Again:
            # ZeroMQ would reconnect in silence, to a server that has forgotten the session.
            if self._next_event(0) & _REFUSED:
                raise LinkLostError("the connection was closed") from None
            return False
        if len(message) < HEADER.size:
            raise LinkLostError(f"the server sent a reply of {len(message)} bytes")
        number, _, status, _ = HEADER.unpack_from(message)
        if number == self._number:
            self._message = message
        elif number == 0 and status == messages.ERROR:
            error = outcome(messages.VALUE, message[HEADER.size :])
            raise LinkLostError(error.get("message") if isinstance(error, dict) else "it was ended")
        return self._message is not None

    def _accept(self, message: memoryview, version: int, status: int, tail_start: int) -> Any:
        self._answered = self._number
        if version != messages.PROTOCOL_VERSION:
            raise BridgeError(
                f"the client speaks protocol version {messages.PROTOCOL_VERSION} and the server "
                f"version {version}; use the same release of iv4xrl on both sides"
            )
        expected = len(self.reply) if status == messages.TRANSITION else HEADER.size
        if tail_start != expected:
            raise LinkLostError(f"the server sent a frame of {tail_start} bytes, not {expected}")
        if status == messages.TRANSITION:
            self.reply[:] = message[:tail_start]
        return outcome(status, message[tail_start:])

    def settle(self) -> None:
        """The interrupt may have come before the send or after the receive, so ask anew."""
        if self._answered != self._number:
            self.post(messages.CHECK, None)
            with contextlib.suppress(RejectedError):
                self.wait()

    def stop_watching(self) -> None:
        """Frees two descriptors, once a lane tells of the server's death."""
        if not self._events.closed:
            self._socket.disable_monitor()
            self._events.close(0)

    def close(self) -> None:
        if not self._socket.closed:
            self.stop_watching()
            self._socket.close()
