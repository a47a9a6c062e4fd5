"""The server jar that this package carries."""

import zipfile
from pathlib import Path
from typing import NamedTuple

JAR = Path(__file__).parent.parent / "iv4xrl.jar"
SOURCES = JAR.with_name("iv4xrl-sources.jar")
MAIN_CLASS = "eu.iv4xr.rl.runtime.EnvironmentServer"
_NAMED_ONLY = "named-only"


class Bundled(NamedTuple):
    name: str
    version: int
    java_class: str
    reward_threshold: float | None
    max_episode_steps: int | None
    """-1 if there is no limit, and None if it depends on the config."""


def bundled() -> list[Bundled]:
    found = []
    for versioned, java_class, *words in _rows("bundled.txt"):
        name, version = versioned.rsplit("-v", 1)
        facts = dict(word.split("=") for word in words)
        threshold = float(facts["threshold"]) if "threshold" in facts else None
        limit = int(facts["limit"]) if "limit" in facts else None
        found.append(Bundled(name, int(version), java_class, threshold, limit))
    return found


def bundled_multi() -> dict[str, str]:
    """The classes of the multi-agent environments by name. They have no Gymnasium ids."""
    return dict(_rows("multi-agent.txt"))


def named_only() -> set[str]:
    """The classes that a server offers only if it is told to, as they spend its owner's key."""
    rows = (row for name in ("bundled.txt", "multi-agent.txt") for row in _lines(name))
    return {row[1] for row in rows if _NAMED_ONLY in row}


def _rows(name: str) -> list[list[str]]:
    return [[word for word in row if word != _NAMED_ONLY] for row in _lines(name)]


def _lines(name: str) -> list[list[str]]:
    with zipfile.ZipFile(JAR) as jar:
        return [line.split() for line in jar.read(f"META-INF/iv4xrl/{name}").decode().splitlines()]
