"""Frames of a lane in which large observations reach the caller with no copy.

The server writes a bank only when asked to, and it is asked only once no array refers to that bank.
To the caller such an array is therefore as good as a fresh one.
"""

import contextlib
import ctypes
import functools
import mmap
import os
import sys
import threading
import weakref
from typing import Any

import numpy as np

from iv4xrl.wire.layout import align
from iv4xrl.wire.readers import BankReader, Read

UNIT = 64 * 1024
_COUNT = 3
"""For this observation, the one before it, and one that a wrapper or a trainer holds."""
_SIZES = range(16 * 1024, 256 * 1024 * 1024)
"""A smaller frame is copied as quickly."""
_MAP_FIXED = 0x10
_ALONE = sum(map(sys.getrefcount, [object()]))
"""The reference count of an object that only a list holds."""


def count_for(frame_bytes: int) -> int:
    return _COUNT if sys.platform == "linux" and frame_bytes in _SIZES else 0


@functools.cache
def _libc() -> ctypes.CDLL:
    """Python's `mmap` cannot replace a mapping, and would hold a descriptor for each kept array."""
    libc = ctypes.CDLL(None, use_errno=True)
    libc.mmap.restype = ctypes.c_ssize_t
    libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long]
    libc.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
    return libc


def _map(file: int, span: range, flags: int, address: int | None = None) -> int:
    access = mmap.PROT_READ | mmap.PROT_WRITE
    mapped: int = _libc().mmap(address, len(span), access, flags, file, span.start)
    if mapped == -1:
        raise OSError(ctypes.get_errno(), "cannot map a bank of the lane")
    return mapped


class _Bank:
    """Mapped for as long as any array lies over it."""

    def __init__(self, file: int, number: int, span: range, reader: BankReader) -> None:
        os.posix_fallocate(file, span.start, len(span))
        self.number, self.span = number, span
        self.address = _map(file, span, mmap.MAP_SHARED)
        pages = (ctypes.c_uint8 * len(span)).from_address(self.address)
        weakref.finalize(pages, _libc().munmap, self.address, len(span)).atexit = False
        self._shared: list[np.ndarray] = []
        self.read = reader(memoryview(pages), functools.partial(_share, pages, self._shared))

    def is_held(self) -> bool:
        return sum(map(sys.getrefcount, self._shared)) > _ALONE * len(self._shared)


def _share(
    pages: Any, shared: list[np.ndarray], shape: tuple[int, ...], dtype: Any, offset: int
) -> Read:
    """Only `shared` and the caller's views refer to the array: in NumPy, views of views do too."""
    index = len(shared)
    shared.append(np.ndarray(shape, dtype, pages, offset))
    return lambda: shared[index].view()


class Banks:
    """They lie in the lane's file from `start`, a multiple of `UNIT`, up to `end`."""

    def __init__(self, file: int, start: int, frame_bytes: int) -> None:
        size = align(frame_bytes, UNIT)
        self.end = start + _COUNT * size
        self._file = file
        spans = (range(offset, offset + size) for offset in range(start, self.end, size))
        self._unused = list(enumerate(spans, 1))
        self._banks: list[_Bank] = []
        self._given_away: set[range] = set()
        self._chosen: _Bank | None = None
        with _MAPPING:
            _OPEN.add(self)

    def lend(self, copying: Read, reader: BankReader) -> Read:
        """Reads the observations from wherever the latest request had them written."""
        self._reader = reader
        return lambda: copying() if self._chosen is None else self._chosen.read()

    def choose(self, wanted: bool) -> int:
        """The number of a bank that nothing refers to, or 0 for the reply's own frame."""
        self._chosen = None
        if not wanted:
            return 0
        for bank in self._banks:
            if not bank.is_held():
                self._chosen = bank
                return bank.number
        return self.choose(self._add()) if self._unused else 0

    def _add(self) -> bool:
        with _MAPPING, contextlib.suppress(OSError, IndexError):
            number, span = self._unused.pop(0)
            # Other lanes need the room more: without it they would fall back to ZeroMQ.
            room = os.fstatvfs(self._file)
            if room.f_bavail - len(span) // room.f_frsize > room.f_blocks // 2:
                self._banks.append(_Bank(self._file, number, span, self._reader))
                return True
        return False

    def _give_away(self, *, all_banks: bool) -> None:
        """Ends the lending. Arrays keep their banks as private memory, which a fork copies."""
        self._unused = []
        while self._banks:
            bank = self._banks[-1]
            if all_banks or bank.is_held():
                self._given_away.add(bank.span)
                _map(self._file, bank.span, mmap.MAP_PRIVATE | _MAP_FIXED, bank.address)
            self._banks = self._banks[:-1]

    def close(self, lane: mmap.mmap) -> None:
        """Frees the pages of the whole lane, but for those that arrays may still be using."""
        with _MAPPING:
            _OPEN.discard(self)
            self._give_away(all_banks=False)
        start = 0
        for span in [*sorted(self._given_away, key=lambda span: span.start), range(len(lane), 0)]:
            lane.madvise(mmap.MADV_REMOVE, start, span.start - start)
            start = span.stop


_OPEN: "weakref.WeakSet[Banks]" = weakref.WeakSet()
_MAPPING = threading.RLock()
"""Held while banks are mapped or given away, and across a fork."""


def _before_fork() -> None:
    _MAPPING.acquire()
    for banks in list(_OPEN):
        # Another thread's step may be filling a bank that nothing refers to yet.
        banks._give_away(all_banks=True)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_MAPPING.release, after_in_child=_MAPPING.release
    )
