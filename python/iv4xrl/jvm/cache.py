"""Keeps what was built until a file that it was built from changes."""

import contextlib
import hashlib
import json
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from iv4xrl import files
from iv4xrl.errors import BridgeError
from iv4xrl.jvm import java
from iv4xrl.jvm.jar import JAR

BUILD_SECONDS = 900
_KEPT_SECONDS = 30 * 24 * 3600


class Build(NamedTuple):
    environments: Sequence[str]
    classpath: Sequence[str]
    inputs: Sequence[str] | None = ()
    """The files and packages that it turned out to depend on; None if nobody can tell."""


def cached(
    name: str, known_inputs: Sequence[str], build: Callable[[Path], Build], version: str = ""
) -> Build:
    """Calls `build` with an empty folder, unless its last result for this `version` still holds.

    Each build gets a new folder, so the classes of a running JVM never change under it.
    """
    known = [str(JAR), os.path.realpath(java.find()), *known_inputs]
    with _entry(name) as index:
        with contextlib.suppress(OSError, ValueError):
            out, stamp, fields = json.loads(index.read_bytes())
            result = Build(*fields)
            inputs = result.inputs
            if inputs is not None and stamp == version + _stamp(known) + _stamp(inputs):
                os.utime(out)
                os.utime(index)
                return result
        evict(index.parent)
        out = tempfile.mkdtemp(prefix=f"{index.stem}-", dir=index.parent)
        started, before = time.time_ns(), _stamp(known)
        try:
            result = build(Path(out))
            # A file that was saved during the build may be newer than what the build read.
            stamp = version + before + _stamp(result.inputs or (), unchanged_since=started)
            files.replace(index, json.dumps([out, stamp, result]).encode())
        except BaseException:
            shutil.rmtree(out, ignore_errors=True)
            raise
        return result


def fresh(name: str, build: Callable[[], Build]) -> Build:
    """The result of a `build` that began after this call, which launches at one time share."""
    asked = time.time_ns()
    with _entry(name) as index:
        with contextlib.suppress(OSError, ValueError):
            started, fields = json.loads(index.read_bytes())
            if asked < started <= time.time_ns():
                return Build(*fields)
        started, result = time.time_ns(), build()
        files.replace(index, json.dumps([started, result]).encode())
        return result


@contextlib.contextmanager
def _entry(name: str) -> Iterator[Path]:
    """The file that describes the last build of this name, under its lock."""
    stem = hashlib.sha256(os.fsencode(f"{JAR}\0{name}")).hexdigest()[:16]
    with _locked(folder("builds") / f"{stem}.lock", name):
        yield folder("builds") / f"{stem}.json"


def stored(content: bytes) -> Path:
    """A file with this content, which outlives this process."""
    root = folder("builds")
    file = root / f"{hashlib.sha256(content).hexdigest()[:32]}.txt"
    with _locked(root / "stored.lock", file.name):
        # Another JVM may be reading it, so a sound file is never written again.
        if not file.exists() or file.read_bytes() != content:
            evict(root)
            files.replace(file, content)
        os.utime(file)
    return file


def class_files(classpath: Iterable[str]) -> list[str]:
    """The files on which a class path's meaning depends."""
    found = []
    for entry in classpath:
        if os.path.isdir(entry):
            found += [file for file in files_under(entry) if file.endswith(".class")]
        else:
            found.append(entry)
    return found


def files_under(top: str, above: tuple[str, ...] = ()) -> Iterator[str]:
    """In order, and through links as Java goes through them, but not round a loop."""
    real = os.path.realpath(top)
    if real not in above and os.access(top, os.R_OK):
        for entry in sorted(os.scandir(top), key=lambda entry: entry.name):
            if entry.is_dir():
                yield from files_under(entry.path, (*above, real))
            elif entry.is_file():
                yield entry.path


def _stamp(paths: Iterable[str], unchanged_since: int | None = None) -> str:
    """A folder stands for a package: its classes, and the names of its sources."""
    digest = hashlib.sha256()
    for path in paths:
        digest.update(os.fsencode(path) + b"\0")
        with contextlib.suppress(OSError):
            status = os.stat(path)
            if unchanged_since and status.st_ctime_ns > unchanged_since:
                return "stale"
            if stat.S_ISDIR(status.st_mode):
                names = sorted(os.listdir(path))
                classes = [os.path.join(path, name) for name in names if name.endswith(".class")]
                sources = [name for name in names if name.endswith(".java")]
                state: object = sources, _stamp(classes, unchanged_since)
            else:
                times = status.st_mtime_ns, status.st_ctime_ns
                state = status.st_ino, status.st_size, times
            digest.update(ascii(state).encode())
    return digest.hexdigest()


def folder(name: str) -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    base = os.environ.get("IV4XRL_CACHE") or os.path.join(caches, "iv4xrl")
    return Path(os.path.abspath(os.path.expanduser(base)), name)


@contextlib.contextmanager
def _locked(path: Path, name: str) -> Iterator[None]:
    try:
        with files.writing(path.parent):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with files.locked(path, 2 * BUILD_SECONDS):
                yield
    except files.WriteError as error:
        raise BridgeError(
            f"cannot build {name}: {error}. Set IV4XRL_CACHE to a folder that you can write to"
        ) from None


def evict(root: Path, kept_seconds: float = _KEPT_SECONDS) -> None:
    """A lock is for its holder to remove."""
    for entry in root.iterdir():
        with contextlib.suppress(OSError):
            if entry.suffix != ".lock" and time.time() - entry.stat().st_mtime > kept_seconds:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
