"""Plays a batch of episodes and keeps their actions, so that any of them can be played again."""

import functools
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium.vector.utils import iterate

from iv4xrl.errors import BridgeError, JavaError
from iv4xrl.exploring.archive import Archive
from iv4xrl.exploring.faults import Triage
from iv4xrl.exploring.moves import Moves
from iv4xrl.exploring.results import Episode, Fault, Finding
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.traces.values import FAILURES

Policy = Callable[[Any, np.ndarray | None], Any]
"""From an observation and its `info["action_mask"]`, if there is one, to an action."""

_SHORTEST_ROLLOUT = 4
_REPEAT_CHANCES = np.array([0, 0, 0.5, 0.8])
"""A guided episode draws one. Repeating an action fills counters, which reach no new code."""


class Search:
    """A guided episode replays a way from the archive, and then goes on at random."""

    def __init__(
        self,
        envs: VectorEnv,
        triage: Triage,
        *,
        guided: bool,
        policy: Policy | None,
        depth: int,
        seed: int,
    ) -> None:
        size = envs.num_envs
        self.steps = self.episodes = 0
        self.findings: dict[Fault, Finding] = {}
        self._envs, self._triage, self._policy, self._depth = envs, triage, policy, depth
        self._random = random = np.random.default_rng(seed)
        self.moves = Moves(envs.single_action_space, size, random)
        self._archive = Archive(random) if guided else None
        self._rows = np.arange(size)
        self._history = self.moves.table(depth)
        self._seeds = [0] * size
        self._length = np.zeros(size, int)
        self._replayed = np.zeros(size, int)
        self._last = np.full(size, depth)
        self._repeat_chance = np.zeros(size)
        self._over = np.ones(size, bool)
        self._masks: np.ndarray | None = None
        self._lost = True
        self._started = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    @property
    def alive(self) -> bool:
        """False from an error until the next reset, which may have to start a JVM."""
        return not self._lost

    def advance(self) -> None:
        """Restarts the episodes that are over, or if there are none, steps all."""
        try:
            if self._over.any():
                self._restart()
            if not self._over.any():
                self._step()
        except FAILURES as error:
            # The reply that would say where the other instances stand is lost.
            rows = error.instances[:1] if isinstance(error, JavaError) else ()
            self._sight(self._triage.of_error(error), rows or self._rows.tolist())
            self._over[:] = self._lost = True

    def _restart(self) -> None:
        rows = np.flatnonzero(self._over)
        self.episodes += len(rows)
        self._length[rows] = 0
        ways = self._archive.choose(len(rows)) if self._archive is not None else [None] * len(rows)
        new_seeds = self._random.integers(2**31, size=len(rows)).tolist()
        seeds: list[int | None] = [None] * len(self._rows)
        for row, way, seed in zip(rows.tolist(), ways, new_seeds, strict=True):
            seeds[row] = self._seeds[row] = way.seed if way else seed
            self._replayed[row] = len(way.actions) if way else 0
            if way:
                self._history[row, : len(way.actions)] = way.actions
        if self._archive is not None:
            # Pareto's law gives short, middling and long rollouts equal shares of the steps.
            extra = _SHORTEST_ROLLOUT / (1 - self._random.random(len(rows)))
            self._last[rows] = np.minimum(self._replayed[rows] + extra, self._depth)
            chances = self._random.integers(len(_REPEAT_CHANCES), size=len(rows))
            self._repeat_chance[rows] = _REPEAT_CHANCES[chances]
        options = {"reset_mask": self._over}
        self._observations, info = self._envs.reset(seed=seeds, options=options)
        if self._lost:
            self._envs.call("catchFaults")
            self._lost = False
        if self._masks is None or "action_mask" not in info:
            self._masks = info.get("action_mask")
        else:
            self._masks[rows] = info["action_mask"][rows]
        self._over = self._stuck()
        if self._over.all() and not self.steps:
            raise BridgeError("the action mask allows nothing at the start of an episode")

    def _stuck(self) -> np.ndarray:
        if self._masks is None:
            return np.zeros(len(self._rows), bool)
        return self.moves.stuck(self._masks)

    def _choose(self) -> np.ndarray:
        """Random actions, but for the rows that want another and whose masks allow it."""
        actions = self.moves.sample(self._masks)
        if self._policy:
            masks = [None] * len(self._rows) if self._masks is None else self._masks
            observations = iterate(self._envs.observation_space, self._observations)
            rows, wanted = self._rows, self.moves.rows(map(self._policy, observations, masks))
        elif self._archive is not None:
            replaying = self._length < self._replayed
            repeating = self._random.random(len(self._rows)) < self._repeat_chance
            rows = np.flatnonzero(replaying | (repeating & (self._length > 0)))
            wanted = self._history[rows, self._length[rows] - ~replaying[rows]]
        else:
            return actions
        if self._masks is not None and len(rows):
            allowed = self.moves.allowed(wanted, self._masks[rows])
            rows, wanted = rows[allowed], wanted[allowed]
        actions[rows] = wanted
        return actions

    def _step(self) -> None:
        actions = self._choose()
        self._history[self._rows, self._length] = actions
        self._length += 1
        self.steps += len(self._rows)
        self._observations, _, ended, truncated, info = self._envs.step(self.moves.batch(actions))
        self._masks = info.get("action_mask")
        ended |= truncated | self._stuck() | (self._length == self._depth)
        self._over = ended | (self._length >= self._last)
        if "iv4xrl_fault" in info:
            for row in np.flatnonzero(info["_iv4xrl_fault"]).tolist():
                self._sight(self._triage.of_trace(info["iv4xrl_fault"][row]), [row])
        if self._archive is not None and "iv4xrl_landmark" in info:
            landmarks = info["iv4xrl_landmark"]
            rows = np.flatnonzero((landmarks != 0) & ~ended & (self._length > self._replayed))
            for row, landmark, length in zip(
                rows.tolist(), landmarks[rows].tolist(), self._length[rows].tolist(), strict=True
            ):
                self._archive.note(landmark, length, functools.partial(self._episode, row))

    def _episode(self, row: int) -> Episode:
        return Episode(self._seeds[row], self._history[row, : self._length[row]].copy())

    def _sight(self, fault: Fault, rows: Any) -> None:
        known = self.findings.get(fault)
        if known is None:
            episodes = [self._episode(row) for row in rows]
            suspects = episodes if len(episodes) > 1 else []
            self.findings[fault] = Finding(fault, episodes[0], self.seconds, suspects=suspects)
            return
        known.sightings += 1
        if len(rows) == 1 and self._length[rows[0]] < len(known.episode.actions):
            known.episode = self._episode(rows[0])
