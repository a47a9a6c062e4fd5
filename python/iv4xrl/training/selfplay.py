"""Games of several agents as an ordinary vector environment, for a policy that plays itself."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode

from iv4xrl.errors import BridgeError
from iv4xrl.multi import batches
from iv4xrl.multi.joint import PRESENT, TERMINATED, earned, to_act
from iv4xrl.multi.roles import Policy, Roles
from iv4xrl.proxies.shards import Batch
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.wire.spaces import batched

_LONGEST_WAIT = 10_000
"""In moves of the others, where a game has no step limit."""


class SelfPlay(gym.vector.VectorEnv[Any, Any, np.ndarray]):
    """In each game the learner is one agent, drawn anew for each episode; `others` plays the rest.

    A step is the learner's move and all moves up to its next. An episode ends when the learner's
    agent does, and the next begins in the same step. Only a truncated one has a `final_obs`.
    The caller closes the games.

    A policy that meets only itself forgets the positions that its own play avoids. So in half of
    the games the others also blunder, with a chance for each move that is drawn from 0 to 1.
    """

    def __init__(self, games: VectorEnv, *, blundering: float = 0.5) -> None:
        self.roles = Roles.of(games)
        games.autoreset_mode = AutoresetMode.DISABLED
        self.games, self.name, self.num_envs = games, games.name, games.num_envs
        self.max_episode_steps = games.max_episode_steps
        self.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}
        self.single_observation_space = self.roles.observation_space
        self.single_action_space = self.roles.action_space
        self.observation_space = batched(self.single_observation_space, self.num_envs)
        self.action_space = batched(self.single_action_space, self.num_envs)
        self.others: Policy | None = None
        """They move at random until this is set."""
        self._all = np.arange(self.num_envs)
        self._moves = self.roles.no_moves(self.num_envs)
        self._learners = np.zeros(self.num_envs, np.int64)
        self._blundering, self._blunders = blundering, np.zeros(self.num_envs)
        self._acted = np.zeros(len(self.roles.names), bool)
        """The learner is drawn from these, or it would sit through games that it never joins."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self._joint, _ = self.games.reset(seed=seed, options=options)
        if seed is not None:
            # The first game draws from a generator with this very seed.
            self.np_random = np.random.default_rng(seed).spawn(1)[0]
        self._cast(self._all)
        step = _Step(self.num_envs)
        step.over[:] = True
        self._play_on(self._all, step)
        return self._observe({})

    def step(self, actions: Any) -> Batch:
        self.roles.enter(self._moves, self._all, self._learners, actions)
        self._joint, _, terminated, truncated, info = self.games.step(self._moves)
        step = _Step(self.num_envs)
        self._score(self._all, self._joint, terminated, truncated, info, step)
        self._play_on(self._all, step)
        if (truncated := step.over & ~step.terminated).any():
            info |= {"final_obs": step.last_observations, "_final_obs": truncated}
        observations, info = self._observe(info)
        return observations, step.rewards, step.terminated, truncated, info

    def _observe(self, info: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        views = self._joint["observations"]
        observations, masks = self.roles.observe(views, self._all, self._learners.copy())
        if masks is not None:
            info |= {"action_mask": masks, "_action_mask": np.ones(self.num_envs, bool)}
        return observations, info

    def _play_on(self, rows: np.ndarray, step: "_Step") -> None:
        """Chooses the others' moves, and steps the games until the learner is to act in each."""
        while True:
            acting = to_act(self._joint)[rows]
            self._acted |= acting.any(0)
            learners = np.arange(len(rows)), self._learners[rows]
            waiting = rows[~acting[learners]]
            acting[learners] = False
            positions, agents = acting.nonzero()
            self._choose(rows[positions], agents)
            if not len(waiting):
                return
            self._count_wait(waiting, step)
            self.games.send(batches.take(self._moves, waiting), waiting)
            joint, _, terminated, truncated, info, rows = self.games.recv()
            batches.put(self._joint, rows, joint)
            self._score(rows, joint, terminated, truncated, info, step)
            # Games finish in any order, which must not change what the policy draws for each.
            rows = waiting

    def _choose(self, rows: np.ndarray, agents: np.ndarray) -> None:
        chance = self.roles.chance(self.np_random)
        blunders = self.np_random.random(len(rows)) < self._blunders[rows]
        for policy, chosen in ((chance, blunders), (self.others or chance, ~blunders)):
            self.roles.move(policy, self._joint, rows[chosen], agents[chosen], self._moves)

    def _count_wait(self, rows: np.ndarray, step: "_Step") -> None:
        step.waits[rows] += 1
        if not self.max_episode_steps and step.waits.max() > _LONGEST_WAIT:
            agent = self.roles.names[self._learners[step.waits.argmax()]]
            raise BridgeError(
                f"{agent} has had no turn in {_LONGEST_WAIT:,} steps of {self.name}, and the game "
                "has not ended; set --max-episode-steps"
            )

    def _score(
        self,
        rows: np.ndarray,
        joint: dict[str, Any],
        terminated: np.ndarray,
        truncated: np.ndarray,
        info: dict[str, Any],
        step: "_Step",
    ) -> None:
        """Takes in what the games in `rows` gave, and restarts those that the learner has left."""
        learners = np.arange(len(rows)), self._learners[rows]
        status, counts = joint["status"][learners], ~step.over[rows]
        step.rewards[rows[counts]] += earned(joint, info)[learners][counts]
        ended = terminated | truncated | (status > PRESENT)
        if not ended.any():
            return
        succeeded = status & TERMINATED != 0
        step.terminated[rows[counts & succeeded]] = True
        if len(cut := rows[counts & ended & ~succeeded]):
            last, _ = self.roles.observe(self._joint["observations"], cut, self._learners[cut])
            for position, row in enumerate(cut):
                step.last_observations[row] = batches.take(last, position)
        restarting = np.zeros(self.num_envs, bool)
        restarting[rows[ended]] = True
        step.over |= restarting
        step.waits[restarting] = 0
        fresh, _ = self.games.reset(options={"reset_mask": restarting})
        batches.put(self._joint, restarting, batches.take(fresh, restarting))
        self._cast(np.flatnonzero(restarting))

    def _cast(self, rows: np.ndarray) -> None:
        """Draws the learner and the others' chance of a blunder, for games that begin."""
        self._acted |= to_act(self._joint).any(0)
        self._learners[rows] = self.np_random.choice(np.flatnonzero(self._acted), len(rows))
        lots, chances = self.np_random.random((2, len(rows)))
        self._blunders[rows] = chances * (lots < self._blundering)


class _Step:
    """What one step of the learner has brought so far, in each game."""

    def __init__(self, count: int) -> None:
        self.rewards = np.zeros(count)
        self.terminated = np.zeros(count, bool)
        self.over = np.zeros(count, bool)
        """The episode has ended, so that further moves belong to the next."""
        self.last_observations = np.empty(count, object)
        self.waits = np.zeros(count, int)
