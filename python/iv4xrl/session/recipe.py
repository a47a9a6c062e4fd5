"""All that is needed to open a session again: after a crash, or in another process."""

import numbers
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from iv4xrl.jvm.program import Program
from iv4xrl.session.servers import Connect, Launch, SharedJvm

Transport = Literal["auto", "zmq", "shm"]
OnError = Literal["raise", "truncate"]


@dataclass(frozen=True)
class Recipe:
    server: Launch | Connect | SharedJvm
    config: dict[str, Any] | list[dict[str, Any]] = field(default_factory=dict)
    """A list has one for each instance of a batch."""
    max_episode_steps: int | None = None
    timeout: float | None = 60.0
    transport: Transport = "auto"
    count: int | None = None
    """The size of a batch, or None for a single environment."""
    first: int = 0
    """The number by which users know the batch's first instance."""
    on_error: OnError = "raise"
    invariants: bool = True
    num_threads: int | None = None
    copy: bool = True

    def __post_init__(self) -> None:
        if self.transport not in get_args(Transport):
            raise ValueError(f"transport is {self.transport!r}; use one of {get_args(Transport)}")
        if self.on_error not in get_args(OnError):
            raise ValueError(f"on_error is {self.on_error!r}; use one of {get_args(OnError)}")
        for name in ("invariants", "copy"):
            if not isinstance(getattr(self, name), bool):
                raise ValueError(f"{name} is {getattr(self, name)!r}; give True or False")
        threads = self.num_threads
        if threads is not None and not (isinstance(threads, numbers.Integral) and threads > 0):
            raise ValueError(f"num_threads is {threads!r}; give a positive integer, or None")
        timeout = self.timeout
        if timeout is not None and not (isinstance(timeout, numbers.Real) and timeout > 0):
            raise ValueError(f"timeout is {timeout!r}; give a positive number of seconds, or None")
        limit = self.max_episode_steps
        whole = isinstance(limit, numbers.Integral)
        if limit is not None and not (whole and (0 < limit < 2**31 or limit == -1)):
            raise ValueError(f"max_episode_steps is {limit!r}; give a positive integer, or -1")

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Recipe":
        """The reverse of `dataclasses.asdict`."""
        others = dict(fields)
        server = dict(others.pop("server"))
        if "address" in server:
            return cls(Connect(**server), **others)
        return cls(Launch(Program(**server.pop("program")), **server), **others)

    def opening(self) -> dict[str, Any]:
        """The arguments of the request that makes the instances."""
        arguments = {
            "environment": getattr(self.server, "environment", None),
            "configs" if isinstance(self.config, list) else "config": self.config,
            "count": self.count,
            "max_episode_steps": self.max_episode_steps,
        }
        if self.num_threads is not None:
            arguments["threads"] = self.num_threads
        if self.on_error == "truncate":
            arguments["truncate_on_error"] = True
        if not self.invariants:
            arguments["invariants"] = False
        return arguments

    @property
    def seconds(self) -> float:
        return float("inf") if self.timeout is None else float(self.timeout)
