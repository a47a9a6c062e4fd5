"""Plays single episodes again: to shrink them, and to see whether they fail every time."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from gymnasium.error import ResetNeeded

from iv4xrl.exploring.faults import Triage
from iv4xrl.exploring.moves import Moves
from iv4xrl.exploring.results import Episode, Fault, Finding
from iv4xrl.proxies.env import Env
from iv4xrl.traces import record
from iv4xrl.traces.values import FAILURES

_REPLAYS = {"invariant": 10, "exception": 10, "hang": 2, "crash": 2}
"""Fewer where each costs a JVM."""
_LONGEST_SLIDING_CUT = 16


class Judge:
    def __init__(self, env: Env, triage: Triage, moves: Moves) -> None:
        self._env, self._triage, self._moves = env, triage, moves

    def _play(self, episode: Episode) -> tuple[Fault | None, Episode]:
        """Returns the fault and the actions that were taken: none that a mask forbade."""
        taken = Episode(episode.seed, [])
        try:
            _, info = self._env.reset(seed=episode.seed)
            for action in episode.actions:
                mask = info.get("action_mask")
                if mask is None or self._moves.allowed(np.array([action]), mask[None])[0]:
                    taken.actions.append(action)
                    *_, terminated, truncated, info = self._env.step(action)
                    if terminated or truncated:
                        break
        except FAILURES as error:
            return self._triage.of_error(error), taken
        return None, taken

    def shrink(self, finding: Finding, seconds: float) -> None:
        """Cuts out runs of actions for as long as the same fault remains, and time does."""
        for suspect in finding.suspects or [finding.episode]:
            fault, taken = self._play(suspect)
            if fault == finding.fault:
                finding.episode = taken
                break
        else:
            return
        deadline = time.monotonic() + seconds
        before = None
        while before != len(finding.episode.actions):
            before = len(finding.episode.actions)
            for size in _cut_sizes(before):
                start = 0
                # The last action stays: without it, the episode is one that did not fail.
                while start + size < len(actions := finding.episode.actions):
                    if time.monotonic() > deadline:
                        return
                    shorter = Episode(taken.seed, actions[:start] + actions[start + size :])
                    fault, taken = self._play(shorter)
                    if fault == finding.fault:
                        finding.episode = taken
                    else:
                        start += 1 if size <= _LONGEST_SLIDING_CUT else size

    def confirm(self, finding: Finding, trace: Path) -> None:
        """Counts the replays that fail, and records those up to the first that does."""
        with record(self._env, trace) as recording:
            for _ in range(_REPLAYS[finding.fault.kind] - 1):
                fault, _ = self._play(finding.episode)
                self._count(finding, fault)
                if finding.reproduced:
                    recording.close()
        self._count(finding, self._describe(finding))

    @staticmethod
    def _count(finding: Finding, fault: Fault | None) -> None:
        finding.replays += 1
        if fault is not None and fault == finding.fault:
            finding.fault = fault
            finding.reproduced += 1

    def _describe(self, finding: Finding) -> Fault | None:
        """One more replay, which notes the words for each action and the last frame."""
        env, actions = self._env, finding.episode.actions
        finding.descriptions = [None] * len(actions)
        try:
            env.reset(seed=finding.episode.seed)
            for index, action in enumerate(actions):
                if index == len(actions) - 1:
                    self._look(finding)
                try:
                    *_, terminated, truncated, _ = env.step(action)
                finally:
                    with contextlib.suppress(*FAILURES, ResetNeeded):
                        finding.descriptions[index] = env.call("describeAction")
                if terminated or truncated:
                    break
        except FAILURES as error:
            self._look(finding)
            return self._triage.of_error(error)
        return None

    def _look(self, finding: Finding) -> None:
        """A system that has just failed may have nothing to show; the earlier frame then stays."""
        with contextlib.suppress(*FAILURES, ResetNeeded):
            frame = self._env.call("currentFrame")
            finding.frame = frame.tobytes() if isinstance(frame, np.ndarray) else frame


def _cut_sizes(length: int) -> Iterator[int]:
    size = length // 2
    while size > _LONGEST_SLIDING_CUT:
        yield size
        size //= 2
    yield from range(min(length - 1, _LONGEST_SLIDING_CUT), 0, -1)
