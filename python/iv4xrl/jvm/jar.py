"""The server jar that this package carries."""

import zipfile
from pathlib import Path
from typing import NamedTuple

JAR = Path(__file__).parent.parent / "iv4xrl.jar"
MAIN_CLASS = "eu.iv4xr.rl.runtime.EnvironmentServer"


class Bundled(NamedTuple):
    name: str
    version: int
    java_class: str
    reward_threshold: float | None


def bundled() -> list[Bundled]:
    with zipfile.ZipFile(JAR) as jar:
        lines = jar.read("META-INF/iv4xrl/bundled.txt").decode().splitlines()
    found = []
    for versioned, java_class, *threshold in map(str.split, lines):
        name, version = versioned.rsplit("-v", 1)
        found.append(Bundled(name, int(version), java_class, next(map(float, threshold), None)))
    return found
