"""JaCoCo's report of an environment that was launched with `coverage=[...]`."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from iv4xrl import files
from iv4xrl.errors import BridgeError
from iv4xrl.jvm.command import server_command, server_environment
from iv4xrl.jvm.coverage import AGENT, PATTERNS_OPTION
from iv4xrl.jvm.program import PathLike
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.session.recipe import Recipe
from iv4xrl.session.servers import Launch

__all__ = ["Branches", "write_report"]


@dataclass(frozen=True)
class Branches:
    covered: int
    total: int


def write_report(
    env: Any, folder: PathLike, sources: PathLike | Iterable[PathLike] = ()
) -> Branches:
    """Writes index.html, jacoco.xml and jacoco.exec, for all that the running JVMs have reached.

    With `sources`, the folders in which the packages begin, the pages show the lines.
    """
    proxy = env.unwrapped
    _measuring(proxy.recipe)
    roots = source_folders(sources)
    return analyse(proxy.recipe, [execution_data(proxy)], folder, roots)[-1]


def execution_data(proxy: Env | VectorEnv) -> bytes:
    """The content of a jacoco.exec, which may be that of several JVMs end to end."""
    if isinstance(proxy, VectorEnv):
        ids = range(proxy.num_envs) if len(proxy.server_pids) > 1 else [0]
        return b"".join(dump.tobytes() for dump in proxy.call("coverageData", ids=ids))
    return bytes(proxy.call("coverageData").tobytes())


def analyse(
    recipe: Recipe, dumps: Sequence[bytes], folder: PathLike, roots: Sequence[PathLike]
) -> list[Branches]:
    """Writes the report of some jacoco.exec contents. Returns the coverage up to each of them."""
    launch, patterns = _measuring(recipe)
    classpath = [*launch.program.classpath, str(AGENT)]
    with files.filling(folder) as drafts, tempfile.TemporaryDirectory() as scratch:
        for index, dump in enumerate(dumps):
            Path(scratch, f"{index}.exec").write_bytes(dump)
        arguments = [os.path.abspath(path) for path in (drafts, scratch, *roots)]
        run = subprocess.run(
            server_command(classpath, [patterns], arguments, "eu.iv4xr.rl.coverage.Report"),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=server_environment(),
        )
        if run.returncode:
            raise BridgeError(f"JaCoCo could not write its report to {folder}:\n{run.stderr}")
    total, *covered = map(int, run.stdout.split()[-1 - len(dumps) :])
    return [Branches(each, total) for each in covered]


def source_folders(sources: PathLike | Iterable[PathLike]) -> list[PathLike]:
    roots = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    for root in roots:
        if not os.path.isdir(root):
            raise ValueError(f"the source folder {os.fspath(root)!r} does not exist")
    return roots


def _measuring(recipe: Recipe) -> tuple[Launch, str]:
    if isinstance(recipe.server, Launch):
        for option in recipe.server.jvm_options:
            if option.startswith(PATTERNS_OPTION):
                return recipe.server, option
    raise BridgeError("coverage is off; launch the environment with coverage=['com.acme.*']")
