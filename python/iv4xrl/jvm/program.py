"""Turns what a user names into a class and a class path."""

import glob
import os
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from iv4xrl.errors import BridgeError
from iv4xrl.jvm import builds
from iv4xrl.jvm.jar import bundled, bundled_multi

PathLike = str | os.PathLike[str]
Classpath = PathLike | Iterable[PathLike]

_PLACE = re.compile(r"[/\\*]|\.jar$|^\.+$", re.IGNORECASE)
"""What no class name has."""


@dataclass(frozen=True)
class Program:
    environment: str
    """A class name, or a bundled environment's name."""
    classpath: tuple[str, ...]
    """Absolute, so that a restart finds it after the working directory has changed."""


def resolve(environment: PathLike, classpath: Classpath = ()) -> Program:
    """Takes a class name, `.java` files, a Maven project, or jars or a folder of classes."""
    name, paths = os.fspath(environment), expand(classpath)
    path = Path(os.path.abspath(os.path.expanduser(name)))
    if not name:
        raise BridgeError("the environment's name is empty")
    if re.match(r"tcp://|([\w.-]+|\[[\da-fA-F:]+\]):\d+$", name):
        address = f"tcp://{name.removeprefix('tcp://')}"
        raise BridgeError(
            f"{name} is an address, which cannot be launched. In Python, use "
            f"iv4xrl.connect({address!r}); a command that can connect takes {address}"
        )
    ids = {f"iv4xrl/{each.name}-v{each.version}": each.name for each in bundled()}
    name = ids.get(name, name)
    # With no class path, only a bundled environment's name can mean a class.
    ours = name in (*ids.values(), *bundled_multi())
    unknown = not paths and not ours
    if unknown and name.isidentifier() and os.path.isfile(f"{name}.java"):
        raise BridgeError(f"no class path was given for {name}; did you mean {name}.java?")
    if name.endswith(".java"):
        if not path.is_file():
            raise BridgeError(f"there is no file {name!r} ({path})")
        build = builds.compile_sources([path], paths)
        namesakes = [each for each in build.environments if each.split(".")[-1] == path.stem]
        return Program(_only(namesakes or build.environments, name), (*build.classpath, *paths))
    if project := _project(path):
        build = builds.build_project(project)
    elif ours or not (_PLACE.search(name) or _means_folder(name, path, paths)):
        return Program(name, paths)
    elif sources := _sources(path):
        build = builds.compile_sources(sources, paths)
        _refuse_several_files(build.environments, sources, name)
    else:
        build = builds.search(expand(name), paths)
        if not build.environments:
            _refuse_deeper_sources(path, name)
    return Program(_only(build.environments, name), (*build.classpath, *paths))


def expand(classpath: Classpath) -> tuple[str, ...]:
    """The jars and folders of classes that the entries name, built where they need it."""
    if isinstance(classpath, str | os.PathLike):
        classpath = filter(None, os.fspath(classpath).split(os.pathsep))
    paths: list[str] = []
    sources = []
    for path in (Path(match) for entry in classpath for match in _matches(entry)):
        if path.suffix == ".java":
            sources.append(path)
        elif project := _project(path):
            paths += builds.build_project(project).classpath
        else:
            paths.append(str(path))
    compiled = [builds.compile_sources([source], paths).classpath[0] for source in sources]
    return (*compiled, *paths)


def _matches(entry: PathLike) -> list[str]:
    """Java would pass over an entry that matches nothing."""
    path = os.path.abspath(os.path.expanduser(entry))
    # Only the entry is a pattern: the working directory's name may hold brackets.
    pattern = os.path.expanduser(entry)
    found = [path] if os.path.exists(path) else sorted(glob.glob(pattern, recursive=True))
    if os.path.basename(path) == "*":
        found = [match for match in found if match.lower().endswith(".jar")]
    if not found:
        raise BridgeError(f"the class path entry {os.fspath(entry)!r} matches nothing ({path})")
    return list(map(os.path.abspath, found))


def _project(path: Path) -> Path | None:
    folder = path.parent if path.name == "pom.xml" else path
    return folder.resolve() if os.path.isfile(folder / "pom.xml") else None


def _means_folder(name: str, path: Path, classpath: Sequence[str]) -> bool:
    """Beside a class path, a bare name means a folder only if that holds sources."""
    if not classpath:
        return path.is_dir()
    compiled = any(os.path.isfile(os.path.join(entry, f"{name}.class")) for entry in classpath)
    return bool(_sources(path)) and not compiled


def _sources(folder: Path) -> list[Path]:
    """Editors hide their own files behind a dot, and `module-info` declares no class."""
    return sorted(file for file in folder.glob("[!.]*.java") if file.stem != "module-info")


def _refuse_several_files(environments: Sequence[str], sources: Sequence[Path], place: str) -> None:
    outermost = {each.split(".")[-1].split("$")[0] for each in environments}
    files = [os.path.join(place, file.name) for file in sources if file.stem in outermost]
    if len(environments) > 1 and files:
        raise BridgeError(
            f"the sources in {place} hold {len(environments)} environments. "
            f"Give the file of one: {', '.join(files)}"
        )


def _refuse_deeper_sources(folder: Path, place: str) -> None:
    if source := next(folder.rglob("*.java"), None):
        raise BridgeError(
            f"{place} has no pom.xml and no compiled environment, but has sources further down, "
            f"such as {os.path.join(place, source.relative_to(folder))}. Give the environment's "
            ".java file or its folder, or build the project and give its jars"
        )


def _only(environments: Sequence[str], place: str) -> str:
    if len(environments) == 1:
        return environments[0]
    if not environments:
        raise BridgeError(
            f"there is no environment in {place}: no concrete subclass of RLEnvironment with a "
            "constructor that takes nothing or a config record"
        )
    names = [name.replace("$", ".") for name in environments]
    raise BridgeError(
        f"{place} has {len(names)} environments: {', '.join(names)}. Name one, as in "
        f"launch({names[0]!r}, classpath={place!r}), or on the command line "
        f"{names[0]} --classpath {shlex.quote(place)}"
    )
