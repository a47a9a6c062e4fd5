"""KrazyWorld, a step or a batch of 256.

Ours also returns the info, which the peer leaves out.
"""

from collections.abc import Iterator
from functools import partial

from benchmarks import contenders as c
from benchmarks.groups.single import USUAL
from benchmarks.measure import OURS, Case

JAVA_CLASS = "eu.iv4xr.rl.environment.krazy.KrazyWorld"

# The config, the observation's shape and the target.
MODES: dict[str, tuple[dict[str, bool], tuple[int, ...], float]] = {
    "tile ids": ({"image_obs": False}, (100,), 2),
    "local tile ids": ({"image_obs": False, "use_local_obs": True}, (100,), 2),
    "one-hot": ({"image_obs": False, "one_hot_obs": True}, (10, 10, 10), 2),
    "256-pixel image": ({}, (256, 256, 3), 1.5),
    "local 256-pixel image": ({"use_local_obs": True}, (256, 256, 3), 1.5),
}


def cases() -> Iterator[Case]:
    for size in (None, 256):
        for mode, (config, shape, target) in MODES.items():
            # A pinned task gives both contenders the same episodes, and so as many resets.
            pinned = {"task_seed": 0, "init_pos_seed": 0, **config}
            subject = c.Subject(JAVA_CLASS, pinned, choices=4, form="bytes", shape=shape)
            yield Case(
                f"{mode}, {size or 'single'}",
                {
                    OURS: partial(c.ours, subject, size),
                    USUAL: partial(c.jpype_usual, subject, size),
                },
                {USUAL: target},
            )
