"""Tasks to train on, each with the return at which it counts as learned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
SYSTEMS = ROOT / "benchmarks" / "systems" / "target"
BUNDLED = "eu.iv4xr.rl.environment"


@dataclass(frozen=True)
class Task:
    env: str
    target: float
    """The mean return of the best actions, over the 16 episodes of `train`'s own evaluations."""
    config: Mapping[str, Any] = field(default_factory=dict)
    classpath: Sequence[str] = ()
    java_class: str = ""
    """For peers, where ENV is a bundled name."""

    def arguments(self) -> list[str]:
        settings = [f"--config={key}={value}" for key, value in self.config.items()]
        return [self.env, *settings, *(f"--classpath={each}" for each in self.classpath)]


TUNED_ON = {
    "CartPole": Task("CartPole", 475, java_class=f"{BUNDLED}.cartpole.CartPole"),
    "GridWorld of size 12": Task(
        "GridWorld", 0.95, {"size": 12}, java_class=f"{BUNDLED}.grid.GridWorld"
    ),
    "the drone": Task(str(ROOT / "examples" / "drone"), 110),
}
HELD_OUT = {
    # The c-mu rule earns -2,889 on these episodes, and serving the longest queue -3,183.
    "the help desk": Task(str(ROOT / "examples" / "helpdesk" / "HelpDeskEnv.java"), -3000),
    # All three goals.
    "KrazyWorld on one board": Task(
        "KrazyWorld",
        3,
        {"image_obs": False, "task_seed": 0, "init_pos_seed": 0},
        java_class=f"{BUNDLED}.krazy.KrazyWorld",
    ),
    # The best fixed staffing earns -1,617.
    "SSJ's call centre": Task(
        "bench.systems.CallCentre",
        -1620,
        classpath=[str(SYSTEMS / "systems.jar"), str(SYSTEMS / "dependency" / "*")],
    ),
}
TASKS = TUNED_ON | HELD_OUT
