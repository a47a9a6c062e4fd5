"""Writes files whole or not at all, and keeps two writers apart."""

import contextlib
import errno
import os
import shutil
import sqlite3
import stat
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from iv4xrl.errors import BridgeError

_LOCK = ".iv4xrl.lock"
_DRAFTS = ".iv4xrl-partial-"


class WriteError(BridgeError, OSError):
    """A file could not be written. What it held before is still there."""


class InUseError(BridgeError):
    """Another thread or process holds a lock."""


@contextlib.contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Names `path` in any error of the operating system."""
    try:
        yield
    except OSError as error:
        if isinstance(error, BridgeError):
            raise
        named = WriteError(f"cannot write {os.fspath(path)}: {error.strerror or error}")
        named.errno = error.errno
        raise named from None


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Gives a draft of the same name to write, which takes the file's place if nothing is raised.

    A link stays a link, and a file keeps its owner and permissions.
    """
    with writing(path):
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe has no content to lose.
            yield Path(path)
            return
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        with filling(target.parent, path) as drafts:
            yield drafts / target.name


def replace(path: str | os.PathLike[str], content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


@contextlib.contextmanager
def filling(
    folder: str | os.PathLike[str], name: str | os.PathLike[str] | None = None
) -> Iterator[Path]:
    """Gives an empty folder, whose files move into `folder` once all of them are written."""
    with (
        writing(name or folder),
        _made(Path(folder)),
        tempfile.TemporaryDirectory(
            prefix=_DRAFTS, dir=os.path.abspath(folder), ignore_cleanup_errors=True
        ) as drafts,
    ):
        yield Path(drafts)
        for draft in filter(Path.is_file, Path(drafts).rglob("*")):
            # Some file systems admit only now that they are full.
            with draft.open("rb+") as file:
                os.fsync(file)
        _move_entries(Path(drafts), Path(folder))


def _move_entries(drafts: Path, folder: Path) -> None:
    for draft in list(drafts.iterdir()):
        target = folder / draft.name
        if draft.is_dir() and target.is_dir():
            _move_entries(draft, target)
            continue
        with contextlib.suppress(OSError):
            earlier = target.stat()
            draft.chmod(stat.S_IMODE(earlier.st_mode))
            if sys.platform != "win32":
                shutil.chown(draft, earlier.st_uid, earlier.st_gid)
        draft.replace(target)


@contextlib.contextmanager
def _made(folder: Path) -> Iterator[None]:
    """A folder that was made here and has stayed empty is removed again."""
    new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        if new:
            with contextlib.suppress(OSError):
                folder.rmdir()


@contextlib.contextmanager
def locked(path: Path, seconds: float) -> Iterator[None]:
    """SQLite's lock holds between threads and processes on every system, and dies with them."""
    with contextlib.ExitStack() as stack:
        try:
            while not _acquire(stack, path, seconds):
                stack.close()
        except sqlite3.Error as error:
            if "locked" in str(error):
                raise InUseError(f"{path.parent} is in use by another run") from None
            raise WriteError(f"cannot write in {path.parent}: {error}") from None
        try:
            yield
        finally:
            # Windows keeps an open file. Unlocked, it means nothing, as after a kill.
            with contextlib.suppress(OSError):
                path.unlink()


def _acquire(stack: contextlib.ExitStack, path: Path, seconds: float) -> bool:
    """False if the file is new, or the last holder has removed the one that this waited for."""
    # Before opening: afterwards the path may already name another file than the open one.
    opened = _identity(path)
    lock = stack.enter_context(contextlib.closing(sqlite3.connect(path, timeout=seconds)))
    if opened is None:
        return False
    lock.execute("PRAGMA journal_mode = MEMORY")
    lock.execute("BEGIN EXCLUSIVE")
    return opened == _identity(path)


def _identity(path: Path) -> tuple[int, int] | None:
    """With the time of its making, as a new file may get the number of a removed one."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_ctime_ns


@contextlib.contextmanager
def claimed(folder: Path, seconds: float = 0) -> Iterator[None]:
    """Makes a folder, and refuses it to every other run until the end of this one."""
    with contextlib.ExitStack() as stack:
        with writing(folder):
            stack.enter_context(_made(folder))
        stack.enter_context(locked(folder / _LOCK, seconds))
        yield


def contents(folder: Path) -> list[str]:
    """The names in a folder, but for what a killed writer has left there."""
    return [name for name in os.listdir(folder) if not name.startswith((_LOCK, _DRAFTS))]
