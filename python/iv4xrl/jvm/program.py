"""Turns what a user names into a class and a class path."""

import glob
import os
from collections.abc import Iterable
from dataclasses import dataclass

from iv4xrl.errors import BridgeError

PathLike = str | os.PathLike[str]
Classpath = PathLike | Iterable[PathLike]


@dataclass(frozen=True)
class Program:
    environment: str
    """A class name, or a bundled environment's name."""
    classpath: tuple[str, ...]
    """Absolute, so that a restart finds it after the working directory has changed."""


def resolve(environment: PathLike, classpath: Classpath = ()) -> Program:
    return Program(os.fspath(environment), expand(classpath))


def expand(classpath: Classpath) -> tuple[str, ...]:
    """The files and folders that the entries name. Java would pass over a missing one."""
    if isinstance(classpath, str | os.PathLike):
        classpath = filter(None, os.fspath(classpath).split(os.pathsep))
    paths = []
    for entry in classpath:
        path = os.path.abspath(os.path.expanduser(entry))
        matches = [path] if os.path.exists(path) else sorted(glob.glob(path, recursive=True))
        if os.path.basename(path) == "*":
            matches = [match for match in matches if match.lower().endswith(".jar")]
        if not matches:
            raise BridgeError(f"the class path entry {os.fspath(entry)!r} matches nothing ({path})")
        paths += matches
    return tuple(paths)
