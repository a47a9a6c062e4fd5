"""The bridge alone: a batch of 24 boards that do no work, with observations and masks read."""

import contextlib
from collections.abc import Iterator
from functools import partial

import numpy as np

import iv4xrl
from benchmarks import loops
from benchmarks.measure import CLASSPATH, OURS, Case, Loop

SIZE = 24


@contextlib.contextmanager
def boards(ask: bool) -> Iterator[Loop]:
    """The caller copies both into buffers. It takes the masks from info, or asks for them."""
    with contextlib.closing(iv4xrl.launch_vec("bench.Board", SIZE, classpath=CLASSPATH)) as envs:
        observations = envs.reset(seed=0)[0].copy()
        masks = np.array(envs.action_masks(), bool if ask else np.int8)

        def step(actions: np.ndarray) -> None:
            observed, _, _, _, info = envs.step(actions)
            np.copyto(observations, observed)
            np.copyto(masks, envs.action_masks() if ask else info["action_mask"])

        envs.action_space.seed(0)
        yield loops.repeat(step, [envs.action_space.sample() for _ in range(4)])


def cases() -> Iterator[Case]:
    shapes = "16×16×29 bytes, 1,792 choices, 19,968 mask entries"
    yield Case(f"{shapes} from action_masks()", {OURS: partial(boards, True)})
    yield Case(f"{shapes} from info", {OURS: partial(boards, False)})
