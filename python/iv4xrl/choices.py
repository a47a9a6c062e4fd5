"""The three discrete spaces as one thing: elements that each take one of a run of integers."""

from typing import Any

import numpy as np
from gymnasium import spaces

DISCRETE = (spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary)


def choices(space: Any) -> tuple[np.ndarray, np.ndarray]:
    """For each element, row by row: its first value, and how many there are.

    An action mask has a flag for each of those values, in this order.
    """
    if isinstance(space, spaces.MultiBinary):
        counts = np.full(space.shape, 2).ravel()
        return np.zeros_like(counts), counts
    sizes: Any = space.n if isinstance(space, spaces.Discrete) else space.nvec
    return np.ravel(space.start), np.ravel(sizes)


def draw(counts: np.ndarray, masks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each element, evenly one of the values that its flags allow, counted from 0.

    An element that is allowed none has nothing to do, and gets 0. Masks may be a batch.
    """
    starts = np.cumsum(counts) - counts
    scores = (1 + random.random(masks.shape)) * masks
    best = np.repeat(np.maximum.reduceat(scores, starts, -1), counts, -1)
    flags = np.where(scores == best, np.arange(masks.shape[-1]), masks.shape[-1])
    drawn: np.ndarray = np.minimum.reduceat(flags, starts, -1) - starts
    return drawn
