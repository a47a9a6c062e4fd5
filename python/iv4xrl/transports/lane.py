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

from iv4xrl.transports import banks
from iv4xrl.transports.link import LinkLostError, LinkTimeoutError, outcome, refusal, too_long
from iv4xrl.wire.layout import align
from iv4xrl.wire.messages import HEADER, NUMBER_MASK, PROTOCOL_VERSION, STEP
from iv4xrl.wire.readers import Lend

TOKEN_BYTES: Final = 16
STRONGLY_ORDERED = platform.machine().lower() in ("x86_64", "amd64")
"""Whether stores become visible in program order, which Python has no way to ask for."""

_LINE = 64
_REQUEST = 192
_MAPPED_TAIL = 128 * 1024
# Indices of 32-bit words, and of the 64-bit word that holds a request's code and tail length.
_SERVER_ASLEEP, _CLIENT_ASLEEP, _BANK, _REQUEST_NUMBER, _REQUEST_CODE = 16, 32, 33, 48, 25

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
            self._file = _open_own(os.path.join(directory, "memory"), token)
            cleanup.callback(os.close, self._file)
            self._banks: banks.Banks | None = None
            self.lend: Lend | None = None
            if banks.count_for(reply_bytes):
                self._banks = banks.Banks(self._file, align(self._tail, banks.UNIT), reply_bytes)
                self._tail, self.lend = self._banks.end, self._banks.lend
            self._memory = mmap.mmap(self._file, self._tail + _MAPPED_TAIL)
            self._doorbell = cleanup.enter_context(socket.socket(socket.AF_UNIX))
            self._doorbell.settimeout(None if timeout == float("inf") else timeout)
            self._doorbell.connect(os.path.join(directory, "doorbell"))
            cleanup.pop_all()
        whole = memoryview(self._memory)
        self.request = whole[_REQUEST : _REQUEST + request_bytes]
        self.reply = whole[reply : reply + reply_bytes]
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
        if self._banks is not None:
            words[_BANK] = self._banks.choose(kind == STEP)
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
        if length <= _MAPPED_TAIL:
            return outcome(code & 0xFFFFFFFF, self._memory[self._tail : self._tail + length])
        if self._tail + length > os.fstat(self._file).st_size:
            raise LinkLostError("the server declared a tail that is longer than the lane")
        return outcome(code & 0xFFFFFFFF, os.pread(self._file, length, self._tail))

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
        if len(tail) <= _MAPPED_TAIL:
            self._memory[self._tail : self._tail + len(tail)] = tail
            return len(tail)
        done = 0
        try:
            while done < len(tail):
                done += os.pwrite(self._file, memoryview(tail)[done:], self._tail + done)
        except OSError as error:
            raise refusal(f"shared memory has no room for the request: {error}") from None
        return done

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
                if self._banks is None:
                    self._memory.madvise(mmap.MADV_REMOVE)
                else:
                    self._banks.close(self._memory)
        self._doorbell.close()
        os.close(self._file)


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


def _open_own(path: str, token: bytes) -> int:
    """Opens a file only if it begins with our token, so a server cannot name just any file."""
    if not os.path.isfile(path):
        raise FileNotFoundError(f"{path} is not on this host, or not readable by this user")
    file = os.open(path, os.O_RDWR | os.O_NOFOLLOW)
    if os.fstat(file).st_uid != os.geteuid() or os.pread(file, len(token), 0) != token:
        os.close(file)
        raise PermissionError(f"{path} is not this user's lane")
    return file
