"""The states worth going back to: for each piece of code, episodes that end on reaching it."""

from collections.abc import Callable

import numpy as np

from iv4xrl.exploring.results import Episode

_FRESH_SHARE = 0.1
"""Of episodes, those that start from a new seed."""


class Archive:
    """Keeps the shortest way to each landmark, and a recent one, whose state may differ."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._index: dict[int, int] = {}
        self._ways: list[list[Episode]] = []
        self._visits = np.ones(64)

    def note(self, landmark: int, length: int, episode: Callable[[], Episode]) -> None:
        """Copying an episode costs more than a step, so it is asked for only if it is kept."""
        index = self._index.setdefault(landmark, len(self._ways))
        if index == len(self._ways):
            self._ways.append([episode()] * 2)
            if index == len(self._visits):
                self._visits = np.concatenate([self._visits, np.ones(index)])
            return
        self._visits[index] += 1
        ways = self._ways[index]
        if length < len(ways[0].actions):
            ways[0] = episode()
        elif self._visits[index] % 16 == 0:
            ways[1] = episode()

    def choose(self, count: int) -> list[Episode | None]:
        """Where to go on from, seldom-visited places first. None stands for a new episode."""
        if not self._ways:
            return [None] * count
        weights = np.cumsum(1 / self._visits[: len(self._ways)])
        place, way, fresh = self._random.random((3, count))
        chosen = weights.searchsorted(place * weights[-1])
        np.add.at(self._visits, chosen, 1)
        return [
            None if anew else self._ways[index][recent]
            for index, recent, anew in zip(
                chosen.tolist(), (way < 0.25).tolist(), (fresh < _FRESH_SHARE).tolist(), strict=True
            )
        ]
