"""A trace file: a signature, a header, and one checksummed record for each call."""

import dataclasses
import os
import struct
import zlib
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

import msgpack

from iv4xrl import files
from iv4xrl.errors import BridgeError
from iv4xrl.jvm.program import PathLike
from iv4xrl.traces import values
from iv4xrl.wire import plain

FORMAT = 1
_SIGNATURE = b"\x89iv4xrl\r\n\x1a\n"
_FRAME = struct.Struct("<II")
"""A record's length and CRC-32."""
_MOST_INSTANCES = 1 << 20
_OPTIONAL = ("configs", "on_error", "invariants")


class TraceError(BridgeError):
    """A file is not a trace that this release can read, or a run cannot be recorded."""


@dataclasses.dataclass(frozen=True)
class Header:
    environment: str
    """Only a label: whoever replays the trace names the environment."""
    config: dict[str, Any]
    max_episode_steps: int | None
    num_envs: int | None
    """None for a single environment."""
    configs: list[dict[str, Any]] | None = None
    """One for each instance, in place of `config`."""
    on_error: str = "raise"
    invariants: bool = True


class Event(NamedTuple):
    """One call: its name, what it was given, and what came of it."""

    kind: str
    arguments: list[Any]
    outcome: Any


class Writer:
    """Hands each record to the operating system at once, so a killed process loses none.

    What a full disk refuses is kept, and goes before the next record: a trace never has a gap.
    """

    def __init__(self, path: PathLike, header: Header) -> None:
        self._path, self._owner = path, os.getpid()
        self._pack_step = msgpack.Packer().pack
        self._unwritten = b""
        start = _SIGNATURE + bytes([FORMAT]) + _framed(plain.pack(dataclasses.asdict(header)))
        files.replace(path, start)
        with files.writing(path):
            self._file = open(path, "ab", buffering=0)  # noqa: SIM115

    def write(self, record: Any) -> None:
        self._append(plain.pack(record))

    def write_step(self, action: Any, outcome: list[Any]) -> None:
        """As `write`, without making a packer each time."""
        self._append(self._pack_step(("step", (action,), outcome)))

    def _append(self, body: bytes) -> None:
        data, self._unwritten = self._unwritten + _framed(body), b""
        try:
            while (written := self._file.write(data)) < len(data):
                data = data[written:]
        except OSError:
            self._unwritten = data
            with files.writing(self._path):
                raise

    def close(self) -> None:
        """A forked child leaves no mark, at which a reader would stop before the parent's rest."""
        if not self._file.closed:
            with self._file:
                if os.getpid() == self._owner:
                    self.write(["end", [], None])


def _framed(body: bytes) -> bytes:
    return _FRAME.pack(len(body), zlib.crc32(body)) + body


class Trace:
    """Opens a trace. Iterating reads its events one at a time, up to the last whole one."""

    def __init__(self, path: PathLike) -> None:
        self.path = os.fspath(path)
        self.complete = False
        """Whether iterating has met the mark that closing a recording leaves."""
        self.header = self._header(next(self._records(), None))

    def _header(self, record: Any) -> Header:
        match record:
            case {
                "environment": str(environment),
                "config": dict(config),
                "max_episode_steps": int() | None as limit,
                "num_envs": int() | None as size,
            } if (size is None or 0 < size <= _MOST_INSTANCES) and (
                limit in (None, -1) or 0 < limit < 2**31
            ):
                later = {name: record[name] for name in _OPTIONAL if name in record}
                header = Header(environment, config, limit, size, **later)
                if _has_sound_options(header):
                    return header
        raise TraceError(f"{self.path} has no whole, valid header")

    def __iter__(self) -> Iterator[Event]:
        records = self._records()
        next(records)
        for record in records:
            try:
                event = _event(record, vector=self.header.num_envs is not None)
            except (ValueError, TypeError, RecursionError) as error:
                raise TraceError(f"{self.path} is malformed: {error}") from None
            if event.kind == "end":
                self.complete = True
                return
            yield event

    def _records(self) -> Iterator[Any]:
        with open(self.path, "rb") as file:
            self._check_signature(file.read(len(_SIGNATURE) + 1))
            size = os.fstat(file.fileno()).st_size
            while len(frame := file.read(_FRAME.size)) == _FRAME.size:
                length, checksum = _FRAME.unpack(frame)
                start = file.tell()
                if start + length > size:
                    return
                data = file.read(length)
                if not data or zlib.crc32(data) != checksum:
                    if _only_zeros(file):
                        return
                    raise TraceError(f"{self.path} is damaged in the record at byte {start}")
                try:
                    yield plain.unpack(data)
                except (ValueError, TypeError, IndexError, struct.error) as error:
                    raise TraceError(f"{self.path} is malformed at byte {start}: {error}") from None

    def _check_signature(self, start: bytes) -> None:
        if start[:-1] != _SIGNATURE:
            raise TraceError(
                f"{self.path} is not an iv4xrl trace, or was converted as if it were text; "
                f"it begins with {start!r}"
            )
        if start[-1] != FORMAT:
            raise TraceError(
                f"{self.path} has trace format {start[-1]}, and this release reads {FORMAT}; "
                "upgrade iv4xrl"
            )


def _has_sound_options(header: Header) -> bool:
    configs = header.configs
    sound = configs is None or (
        isinstance(configs, list)
        and len(configs) == header.num_envs
        and all(isinstance(each, dict) for each in configs)
    )
    return sound and header.on_error in ("raise", "truncate") and type(header.invariants) is bool


def _only_zeros(file: IO[bytes]) -> bool:
    """What a power cut can leave after the last record."""
    return not any(block.strip(b"\0") for block in iter(lambda: file.read(1 << 20), b""))


def _event(record: Any, *, vector: bool) -> Event:
    kind, arguments, outcome = record
    match outcome:
        case None | [int()]:
            pass
        case {"error": str(), "instances": list(ids)} if all(type(each) is int for each in ids):
            pass
        case [int(), bytes(rewards), bytes(terminated), bytes(truncated)] if (
            len(rewards) == 8 * len(terminated) == 8 * len(truncated)
        ):
            pass
        case _:
            raise ValueError(f"{outcome!r:.80} is not an outcome")
    match kind, arguments, vector:
        case ("step", [action], _) | ("send", [action, list()], True):
            return Event(kind, [values.decode(action), *arguments[1:]], outcome)
        case (
            ("reset", [int() | None, dict(), None], False)
            | ("reset", [int() | list() | None, dict(), str()], True)
            | ("recv", [list()], True)
            | ("call", [str(), list(), None], False)
            | ("call", [str(), list(), list() | None], True)
            | ("snapshot" | "restore", [int()], False)
            | ("end", [], _)
        ):
            return Event(kind, arguments, outcome)
    raise ValueError(f"{record!r:.80} is not an event")
