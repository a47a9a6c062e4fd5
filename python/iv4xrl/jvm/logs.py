"""Files that take a JVM's output: the user's own, or one in the cache."""

import contextlib
import os
import secrets
import sys
import time
from pathlib import Path

from iv4xrl import files
from iv4xrl.jvm import cache

_KEPT_SECONDS = 7 * 24 * 3600
_MOST_BYTES = 256 << 20
"""A log that nobody asked for must not fill the disk on which a model is to be saved."""


def new_log(stem: str) -> Path:
    """A name in the cache. The file is made, and the user told of it, by the first output."""
    name = f"{stem}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.log"
    return cache.folder("logs") / name


class Log:
    """Only appends, so several JVMs can share a file."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        self._ours = self._path.parent == cache.folder("logs")
        self._failed = False
        if not self._ours:
            with files.writing(path):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.open("ab").close()

    def write(self, text: str) -> None:
        """Java must go on if this fails."""
        try:
            if self._ours and not self._path.exists():
                self._begin()
            with self._path.open("ab") as file:
                if self._ours and file.tell() > _MOST_BYTES:
                    file.truncate(0)
                    file.write(f"[iv4xrl dropped the {_MOST_BYTES >> 20} MB before]\n".encode())
                file.write(text.encode())
        except OSError as error:
            told, self._failed = self._failed, True
            if not told:
                _tell(f"The system's output is being lost: {self._path}: {error.strerror}")

    def _begin(self) -> None:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        cache.evict(self._path.parent, _KEPT_SECONDS)
        with contextlib.suppress(FileExistsError):
            self._path.touch(exist_ok=False)
            _tell(f"The system's output goes to {self._path} (--log - shows it).")


def _tell(line: str) -> None:
    from tqdm import tqdm

    with contextlib.suppress(OSError, ValueError):
        tqdm.write(line, sys.stderr)
