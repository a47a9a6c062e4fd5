"""KrazyWorld, a step or a batch of 256."""

import contextlib
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks import contenders as c
from benchmarks import peers
from benchmarks.groups.single import USUAL
from benchmarks.measure import OURS, Case, Loop

JAVA_CLASS = "eu.iv4xr.rl.environment.krazy.KrazyWorld"

# The config, the observation's shape and the target.
MODES: dict[str, tuple[dict[str, bool], tuple[int, ...], float]] = {
    "tile ids": ({"image_obs": False}, (100,), 2),
    "local tile ids": ({"image_obs": False, "use_local_obs": True}, (100,), 2),
    "one-hot": ({"image_obs": False, "one_hot_obs": True}, (10, 10, 10), 2),
    "256-pixel image": ({}, (256, 256, 3), 1.5),
    "local 256-pixel image": ({"use_local_obs": True}, (256, 256, 3), 1.5),
}


@contextlib.contextmanager
def jpype_with_info(subject: c.Subject, size: int | None) -> Iterator[Loop]:
    """Returns what ours returns."""
    config = peers.jpype_class("java.util.HashMap")(dict(subject.config))
    peer, shape = peers.jpype_class("bench.KrazyPeer")(config, size or 1), subject.shape

    def step(action: int) -> Any:
        r = peer.step(action)
        observation = np.array(r.observation).view(np.uint8).reshape(shape)
        info = {"energy": r.energy, "goals_left": r.goalsLeft}
        return observation, r.reward, r.terminated, r.truncated, info

    def reset() -> Any:
        r = peer.reset()
        observation = np.array(r.observation).view(np.uint8).reshape(shape)
        return observation, {"energy": r.energy, "goals_left": r.goalsLeft}

    def step_all(actions: np.ndarray) -> Any:
        r = peer.stepAll(actions)
        observations = np.array(r.observations).view(np.uint8).reshape(-1, *shape)
        info = {"energy": np.array(r.energy), "goals_left": np.array(r.goalsLeft)}
        info |= {f"_{key}": np.ones(len(actions), bool) for key in info}
        return (
            observations,
            np.array(r.rewards),
            np.array(r.terminated),
            np.array(r.truncated),
            info,
        )

    yield (
        c.driven(subject, size, step, reset) if size is None else c.driven(subject, size, step_all)
    )


def cases() -> Iterator[Case]:
    for size in (None, 256):
        for mode, (config, shape, target) in MODES.items():
            # A pinned task gives all contenders the same episodes, and so as many resets.
            pinned = {"task_seed": 0, "init_pos_seed": 0, **config}
            subject = c.Subject(JAVA_CLASS, pinned, choices=4, form="bytes", shape=shape)
            contenders: dict[str, Any] = {
                OURS: c.ours,
                USUAL: jpype_with_info,
                "JPype, no info": c.jpype_usual,
            }
            name = f"{mode}, {'single' if size is None else f'batch of {size}'}"
            for label, used in c.as_used(name, subject).items():
                timed = {peer: partial(each, used, size) for peer, each in contenders.items()}
                yield Case(label, timed, {USUAL: target})
