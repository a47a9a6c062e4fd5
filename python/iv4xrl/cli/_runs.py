"""The folders in which commands leave their results."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

from iv4xrl import files


@contextlib.contextmanager
def new_folder(names: Iterable[str]) -> Iterator[Path]:
    """Makes the first of these under runs/ that is free, and removes it if it stays empty."""
    with files.writing("runs"):
        Path("runs").mkdir(exist_ok=True)
        for name in names:
            with contextlib.suppress(FileExistsError):
                (folder := Path("runs", name)).mkdir()
                break
    try:
        yield folder
    finally:
        with contextlib.suppress(OSError):
            folder.rmdir()


def numbered(stem: str) -> Iterator[str]:
    return (f"{stem}-{number}" for number in itertools.count(1))
