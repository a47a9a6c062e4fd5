"""The sessions of a vector environment, one for each server, asked all at once."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode

from iv4xrl.errors import BridgeError
from iv4xrl.session.recipe import Recipe
from iv4xrl.session.session import Session
from iv4xrl.wire import infos, messages, plain
from iv4xrl.wire.packed import children
from iv4xrl.wire.readers import BatchReader, Part
from iv4xrl.wire.writers import BatchWriter

T = TypeVar("T")
Batch = tuple[Any, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]
"""Observations, rewards, terminated, truncated and info."""
_OPENING_AT_ONCE = 8


class Shard(Session[BatchWriter, BatchReader]):
    """The instances in `span` of a vector environment."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe, BatchWriter, partial(BatchReader, copy=recipe.copy))
        self.size = recipe.count or 0
        self.span = slice(recipe.first, recipe.first + self.size)
        self.in_flight = 0
        self.mode = AutoresetMode.DISABLED
        self.resetting = np.ones(self.size, bool)
        """Which of its instances the latest reset was for."""

    def set_mode(self, mode: AutoresetMode) -> None:
        self.mode = mode
        self.ask(messages.AUTORESET, {"mode": mode})

    def _prepare(self) -> None:
        self._exchange_once(messages.AUTORESET, plain.pack({"mode": self.mode}))

    def read(self, reply: Any) -> Part:
        return self.reader.read(reply)

    def select(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions in `ids` of this shard's instances, and their rows in this shard."""
        positions = np.flatnonzero((ids >= self.span.start) & (ids < self.span.stop))
        return positions, ids[positions] - self.span.start


Tails = dict[Shard, bytes | None]
"""The tail of a request for each server."""


def open_all(kind: type[Shard], recipes: Sequence[Recipe]) -> list[Shard]:
    """Opens every shard or none. JVMs start side by side."""
    if len(recipes) == 1:
        return [kind(recipes[0])]
    with ThreadPoolExecutor(_OPENING_AT_ONCE) as pool:
        opening = [pool.submit(kind, recipe) for recipe in recipes]
    try:
        shards = [future.result() for future in opening]
        first = shards[0].description
        for other in (shard.description for shard in shards):
            if (
                other.observation_space != first.observation_space
                or other.action_space != first.action_space
            ):
                raise BridgeError(f"the servers' spaces differ: {first} and {other}")
    except BaseException:
        for_each(Shard.close, (each.result() for each in opening if not each.exception()))
        raise
    return shards


def for_each(action: Callable[[Shard], T], shards: Iterable[Shard]) -> list[T]:
    """Acts on every shard even if some fail, and then raises the first failure."""
    results, failures = [], []
    for shard in shards:
        try:
            results.append(action(shard))
        except Exception as error:
            failures.append(error)
    if failures:
        raise failures[0]
    return results


def write_all(shards: Sequence[Shard], actions: Any, ids: np.ndarray | None = None) -> Tails:
    """Writes each server's part of the actions of the instances `ids`, by default all."""
    tails = {}
    for shard in shards:
        if not shard.ready:
            shard.refuse()
        if ids is None:
            tails[shard] = shard.writer.write(actions, shards[-1].span.stop, shard.span)
        elif len(shards) == 1:
            tails[shard] = shard.writer.write(actions, len(ids), None, ids)
        else:
            tails[shard] = shard.writer.write(actions, len(ids), *shard.select(ids))
    return tails


def write_checked(shards: Sequence[Shard], actions: Any, ids: np.ndarray | None = None) -> Tails:
    """A bad action for one server must not let the others step."""
    tails = write_all(shards, actions, ids)
    if len(tails) > 1:
        exchange_all(messages.CHECK, tails)
    return tails


def exchange_all(kind: int, tails: Tails) -> list[Any]:
    """Posts to all before waiting for any, so that the servers work at the same time."""
    if len(tails) == 1:
        [(only, tail)] = tails.items()
        return [only.exchange(kind, tail)]
    return for_each(lambda shard: shard.wait(), _post_all(kind, tails))


async def exchange_all_async(kind: int, tails: Tails) -> list[Any]:
    posted = _post_all(kind, tails)
    for shard in posted:
        await shard.arrival()
    return for_each(lambda shard: shard.wait(), posted)


def _post_all(kind: int, tails: Tails) -> list[Shard]:
    posted = []

    def post(shard: Shard) -> None:
        shard.post(kind, tails[shard])
        posted.append(shard)

    try:
        for_each(post, tails)
    except Exception:
        for_each(lambda shard: shard.wait(), posted)
        raise
    return posted


def join(space: spaces.Space[Any], parts: list[Part]) -> Batch:
    """The servers' parts laid end to end."""
    if len(parts) == 1:
        only = parts[0]
        return *only[:4], infos.batch(only[4], len(only[1]))
    observations, rewards, terminated, truncated, info = zip(*parts, strict=True)
    sizes = [len(part) for part in rewards]
    return (
        _join_values(space, observations),
        np.concatenate(rewards),
        np.concatenate(terminated),
        np.concatenate(truncated),
        infos.batch(infos.join(info, sizes), sum(sizes)),
    )


def _join_values(space: spaces.Space[Any], parts: Sequence[Any]) -> Any:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        joined = {
            key: _join_values(child, [part[key] for part in parts])
            for key, child in children(space).items()
        }
        return joined if isinstance(space, spaces.Dict) else tuple(joined.values())
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    return tuple(value for part in parts for value in part)
