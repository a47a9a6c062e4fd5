"""Requests through a file that both sides have mapped. protocol/lane.md has the layout."""

import contextlib
import mmap
import os
import platform
import select
import socket
import threading
import time
from typing import Any, Final

from iv4xrl.transports.link import LinkLostError, LinkTimeoutError, outcome, too_long
from iv4xrl.wire.layout import align
from iv4xrl.wire.messages import HEADER, NUMBER_MASK, PROTOCOL_VERSION

TOKEN_BYTES: Final = 16
STRONGLY_ORDERED = platform.machine().lower() in ("x86_64", "amd64")
"""Whether stores become visible in program order, which Python has no way to ask for."""

_LINE = 64
_REQUEST = 192
_PIECE = 128 * 1024
"""The room for a tail. A longer one crosses in pieces, so the file never grows."""
_PUT_PIECE, _GET_PIECE = 254, 255
# Indices of 32-bit words, and of the 64-bit word that holds a request's code and tail length.
_SERVER_ASLEEP, _CLIENT_ASLEEP, _PIECE_START, _REQUEST_NUMBER, _REQUEST_CODE = 16, 32, 33, 48, 25

_SPINS = 150
_YIELD_SECONDS = 100e-6
"""A longer step is better off with this core, for a second thread of the server."""
# Yielding in vain is charged to an account, as in Java's Patience; in debt, we block at once.
_WAKE_UP_SECONDS, _ALLOWANCE_SECONDS, _MOST_CREDIT_SECONDS = 20e-6, 2e-6, 10e-3


class Lane:
    """Signals by the numbers in shared memory, and rings only a server that sleeps."""

    def __init__(
        self, directory: str, token: bytes, request_bytes: int, reply_bytes: int, timeout: float
    ) -> None:
        """Raises OSError if the directory is not this session's lane on this host."""
        reply = align(_REQUEST + request_bytes, _LINE)
        self._tail = align(reply + reply_bytes, _LINE)
        with contextlib.ExitStack() as cleanup:
            self._memory = _map_own(os.path.join(directory, "memory"), token, self._tail + _PIECE)
            self._doorbell = cleanup.enter_context(socket.socket(socket.AF_UNIX))
            self._doorbell.settimeout(None if timeout == float("inf") else timeout)
            self._doorbell.connect(os.path.join(directory, "doorbell"))
            cleanup.pop_all()
        whole = memoryview(self._memory)
        self.request = whole[_REQUEST : _REQUEST + request_bytes]
        self.reply = whole[reply : reply + reply_bytes]
        self._room = whole[self._tail :]
        HEADER.pack_into(self.request, 0, 0, PROTOCOL_VERSION, 0, 0)
        self._words = whole.cast("I")
        self._pairs = whole.cast("Q")
        self._reply_number = reply // 4
        self._reply_code = reply // 8 + 1
        self._number = 0
        self.max_tail_bytes = 0
        self._fence = threading.Lock()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._spins = (None,) * (_SPINS if cores != 1 else 0)
        self._credit = _MOST_CREDIT_SECONDS

    def post(self, kind: int, tail: bytes | None) -> None:
        words = self._words
        if tail is not None:
            kind |= self._write_tail(tail) << 32
        self._pairs[_REQUEST_CODE] = kind
        self._number = words[_REQUEST_NUMBER] = (self._number + 1) & NUMBER_MASK
        # Without a fence this load may be stale. That costs time only: `_block` looks again.
        if words[_SERVER_ASLEEP]:
            self._ring()

    def wait(self) -> Any:
        words, index, number = self._words, self._reply_number, self._number
        for _ in self._spins:
            if words[index] == number:
                break
        else:
            self._wait_longer()
        code = self._pairs[self._reply_code]
        if not code:
            return None
        length = code >> 32
        if length <= _PIECE:
            return outcome(code & 0xFFFFFFFF, self._memory[self._tail : self._tail + length])
        return outcome(code & 0xFFFFFFFF, self._read_pieces(length))

    def _read_pieces(self, length: int) -> bytearray:
        tail = bytearray(self._room)
        while len(tail) < length:
            self._exchange_piece(_GET_PIECE, len(tail))
            tail += self._room[: length - len(tail)]
        return tail

    def _exchange_piece(self, code: int, start: int) -> None:
        self._words[_PIECE_START] = start
        self.post(code, None)
        self._wait_longer()

    def _wait_longer(self) -> None:
        words, index, number = self._words, self._reply_number, self._number
        self._credit = min(self._credit + _ALLOWANCE_SECONDS, _MOST_CREDIT_SECONDS)
        if self._credit < 0:
            return self._block()
        started = time.perf_counter()
        while words[index] != number:
            os.sched_yield()
            if (waited := time.perf_counter() - started) > _YIELD_SECONDS:
                self._credit -= min(waited, _MOST_CREDIT_SECONDS)
                return self._block()
        self._credit += _WAKE_UP_SECONDS
        return None

    def _block(self) -> None:
        self._fall_asleep()
        while not self._answered():
            self._listen()
        self._words[_CLIENT_ASLEEP] = 0

    def _fall_asleep(self) -> None:
        """From here on the server is awake, and rings when it has answered."""
        self._words[_CLIENT_ASLEEP] = 1
        # Taking a lock is a locked instruction, which on x86-64 is a full fence.
        with self._fence:
            pass
        if self._words[_SERVER_ASLEEP] and not self._answered():
            self._ring()

    def _answered(self) -> bool:
        return self._words[self._reply_number] == self._number

    def arrived(self) -> bool:
        if not self._answered():
            self._fall_asleep()
            while not self._answered():
                if not self._rung():
                    return False
                self._listen()
        self._words[_CLIENT_ASLEEP] = 0
        return True

    def _rung(self) -> bool:
        poll = select.poll()
        poll.register(self._doorbell, select.POLLIN)
        return bool(poll.poll(0))

    def fileno(self) -> int:
        return self._doorbell.fileno()

    def _ring(self) -> None:
        try:
            self._doorbell.send(bytes((self._number & 0xFF,)))
        except TimeoutError:
            raise LinkTimeoutError from None
        except ConnectionError:
            raise LinkLostError("the connection was closed") from None

    def _listen(self) -> bytes:
        try:
            rings = self._doorbell.recv(64)
        except TimeoutError:
            raise LinkTimeoutError from None
        except ConnectionError:
            rings = b""
        if not rings:
            raise LinkLostError("the connection was closed")
        return rings

    def _write_tail(self, tail: bytes) -> int:
        if len(tail) > self.max_tail_bytes:
            raise too_long(tail, self.max_tail_bytes)
        last = 0
        if len(tail) > _PIECE:
            last = (len(tail) - 1) // _PIECE * _PIECE
            for start in range(0, last, _PIECE):
                self._room[:] = memoryview(tail)[start : start + _PIECE]
                self._exchange_piece(_PUT_PIECE | len(tail) << 32, start)
        self._room[: len(tail) - last] = tail[last:]
        return len(tail)

    def settle(self) -> None:
        # The shared word says whether an interrupted `post` got as far as publishing.
        self._number = self._words[_REQUEST_NUMBER]
        self._ring()
        self._wait_longer()

    def close(self, *, hang_up: bool = True) -> None:
        """Closes the descriptors. A forked child must not hang up on its parent's behalf."""
        if self._doorbell.fileno() < 0:
            return
        if hang_up:
            with contextlib.suppress(OSError):
                self._doorbell.shutdown(socket.SHUT_RDWR)
            # Frees the pages now. The server lets go of them only in a garbage collection.
            with contextlib.suppress(OSError, AttributeError):
                self._memory.madvise(mmap.MADV_REMOVE)
        self._doorbell.close()


class RingingLane(Lane):
    """Signals through the kernel every time, which orders memory on any processor."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._spins = ()
        self._heard = True

    def post(self, kind: int, tail: bytes | None) -> None:
        super().post(kind, tail)
        self._heard = False
        self._ring()

    def _wait_longer(self) -> None:
        while not self._heard:
            self._listen()

    def _answered(self) -> bool:
        return self._heard

    def _fall_asleep(self) -> None:
        """The server rings for every reply, and was rung for this request."""

    def _listen(self) -> bytes:
        rings = super()._listen()
        self._heard = self._number & 0xFF in rings
        return rings

    def settle(self) -> None:
        self._heard = False
        super().settle()


def _map_own(path: str, token: bytes, size: int) -> mmap.mmap:
    """Maps a file only if it begins with our token, so a server cannot name just any file."""
    if not os.path.isfile(path):
        raise FileNotFoundError(f"{path} is not on this host, or not readable by this user")
    file = os.open(path, os.O_RDWR | os.O_NOFOLLOW)
    try:
        if os.fstat(file).st_uid != os.geteuid() or os.pread(file, len(token), 0) != token:
            raise PermissionError(f"{path} is not this user's lane")
        return mmap.mmap(file, size)
    finally:
        os.close(file)
