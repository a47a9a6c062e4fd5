"""Keeps what was built until a file that it was built from changes."""

import contextlib
import hashlib
import json
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from iv4xrl.errors import BridgeError
from iv4xrl.jvm import java
from iv4xrl.jvm.jar import JAR

BUILD_SECONDS = 900
_KEPT_SECONDS = 30 * 24 * 3600


class Build(NamedTuple):
    environments: Sequence[str]
    classpath: Sequence[str]
    inputs: Sequence[str] = ()
    """The files that it turned out to depend on, beyond those known beforehand."""


def cached(name: str, known_inputs: Sequence[str], build: Callable[[Path], Build]) -> Build:
    """Calls `build` with an empty folder, unless its last result still holds.

    Each build gets a new folder, so the classes of a running JVM never change under it.
    """
    root = _root()
    stem = hashlib.sha256(os.fsencode(f"{JAR}\0{name}")).hexdigest()[:16]
    index = root / f"{stem}.json"
    known = [str(JAR), os.path.realpath(java.find()), *known_inputs]
    with _locked(root / f"{stem}.lock", name):
        with contextlib.suppress(OSError, ValueError):
            folder, stamp, fields = json.loads(index.read_bytes())
            result = Build(*fields)
            if stamp == _stamp(known) + _stamp(result.inputs):
                os.utime(folder)
                os.utime(index)
                return result
        _evict(root)
        folder = tempfile.mkdtemp(prefix=f"{stem}-", dir=root)
        started, before = time.time_ns(), _stamp(known)
        try:
            result = build(Path(folder))
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        # A file that was saved during the build may be newer than what the build read.
        stamp = before + _stamp(result.inputs, unchanged_since=started)
        index.write_text(json.dumps([folder, stamp, result]))
        return result


def stored(content: bytes) -> Path:
    """A file with this content, which outlives this process."""
    root = _root()
    file = root / f"{hashlib.sha256(content).hexdigest()[:32]}.txt"
    with _locked(root / "stored.lock", file.name):
        # Another JVM may be reading it, so a sound file is never written again.
        if not file.exists() or file.read_bytes() != content:
            _evict(root)
            file.write_bytes(content)
        os.utime(file)
    return file


def class_files(classpath: Iterable[str]) -> list[str]:
    """The files on which a class path's meaning depends."""
    files = []
    for entry in map(Path, classpath):
        files += sorted(entry.rglob("*.class")) if entry.is_dir() else [entry]
    return list(map(str, files))


def _stamp(paths: Iterable[str], unchanged_since: int | None = None) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(os.fsencode(path) + b"\0")
        with contextlib.suppress(FileNotFoundError):
            status = os.stat(path)
            if unchanged_since and status.st_ctime_ns > unchanged_since:
                return "stale"
            digest.update(f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode())
    return digest.hexdigest()


def _root() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    base = os.environ.get("IV4XRL_CACHE") or os.path.join(caches, "iv4xrl")
    return Path(os.path.abspath(os.path.expanduser(base)), "builds")


@contextlib.contextmanager
def _locked(path: Path, name: str) -> Iterator[None]:
    """SQLite's lock holds between threads and processes on every system, and dies with them."""
    with contextlib.ExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = sqlite3.connect(path, timeout=2 * BUILD_SECONDS)
            stack.callback(lock.close)
            lock.execute("BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            raise BridgeError(
                f"cannot build {name} in {path.parent}: {error}. "
                "Set IV4XRL_CACHE to a folder that you can write to"
            ) from None
        yield


def _evict(root: Path) -> None:
    """Locks stay: they are empty, and a process may be waiting on one."""
    for entry in root.iterdir():
        with contextlib.suppress(OSError):
            if entry.suffix != ".lock" and time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
