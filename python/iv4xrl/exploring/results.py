"""What an exploration finds, read from the findings.json that protocol/search.md specifies."""

import base64
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from iv4xrl.coverage import Branches

Kind = Literal["invariant", "assertion", "exception", "uncaught", "hang", "crash"]


@dataclass(frozen=True)
class Fault:
    """Two faults are equal when they are duplicates."""

    kind: Kind
    name: str
    """The invariant's name, the exception's class, or how the JVM ended."""
    place: str
    """The innermost method of the system or of its wrapper; empty if there is none."""
    in_system: bool
    """False for a fault of the environment class, which is no finding about the system."""
    details: str = field(compare=False)
    """The stack trace, or the JVM's last output."""
    title: str = field(compare=False)
    message: str = field(compare=False)
    expected: str | None = field(compare=False)
    actual: str | None = field(compare=False)
    """The two sides of a failed assertion, where its library tells them."""


class Episode(NamedTuple):
    seed: int
    actions: Any
    """A sequence of them."""


@dataclass
class Finding:
    fault: Fault
    episode: Episode
    """The shortest that is known to end in the fault."""
    seconds: float
    """How long the search had run when it first met the fault."""
    sightings: int
    reproduced: int
    """Of `replays` in a new JVM, how many ended in the fault."""
    replays: int
    """0 if the exploration was stopped before them."""
    descriptions: list[str]
    """For each action, the system's own words for it, or else its value."""
    frame: bytes | str | None
    """The last picture, as PNG or as text."""
    trace: str
    test: str
    """`trace` and `test` are paths inside the output folder."""

    @property
    def flaky(self) -> bool:
        return self.reproduced < self.replays


@dataclass(frozen=True)
class Exploration:
    environment: str
    policy: str
    seed: int
    seconds: float
    steps: int
    episodes: int
    findings: list[Finding]
    """Faults of the system."""
    wrapper_faults: list[Finding]
    coverage: list[tuple[float, Branches]]
    """By the seconds into the search; empty with coverage off."""


def read(summary: Mapping[str, Any], action: Callable[[Any], Any]) -> Exploration:
    """`action` turns a plain action into the value that `step` takes."""

    def finding(data: Mapping[str, Any], in_system: bool) -> Finding:
        words = ("kind", "name", "place", "details", "title", "message", "expected", "actual")
        own = ("seconds", "sightings", "reproduced", "replays", "descriptions", "trace", "test")
        return Finding(
            Fault(in_system=in_system, **{key: data[key] for key in words}),
            Episode(data["seed"], list(map(action, data["actions"]))),
            frame=base64.b64decode(data["frame_png"]) if data["frame_png"] else data["frame_text"],
            **{key: data[key] for key in own},
        )

    return Exploration(
        findings=[finding(each, True) for each in summary["findings"]],
        wrapper_faults=[finding(each, False) for each in summary["wrapper_faults"]],
        coverage=[
            (at["seconds"], Branches(at["covered"], at["total"])) for at in summary["coverage"]
        ],
        **{
            key: summary[key]
            for key in ("environment", "policy", "seed", "seconds", "steps", "episodes")
        },
    )
