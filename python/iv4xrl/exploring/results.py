"""What an exploration finds."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from iv4xrl.coverage import Branches

Kind = Literal["invariant", "exception", "hang", "crash"]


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

    @property
    def title(self) -> str:
        what = f"broken invariant: {self.name}" if self.kind == "invariant" else self.name
        return f"{what} in {self.place}" if self.place else what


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
    sightings: int = 1
    suspects: list[Episode] = field(default_factory=list)
    """After a crash or a hang, all the episodes that were under way."""
    reproduced: int = 0
    """Of `replays` in a new JVM, how many ended in the fault."""
    replays: int = 0
    """0 if the exploration was stopped before them."""
    descriptions: list[str | None] = field(default_factory=list)
    """For each action, the system's own words for it; empty before the replays."""
    frame: bytes | str | None = None
    """The last picture, as PNG or as text."""
    trace: str = ""
    test: str = ""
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
