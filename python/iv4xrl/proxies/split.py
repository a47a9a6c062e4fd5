"""A vector step in two halves: `send` starts some instances, and `recv` takes the first to end."""

import operator
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from iv4xrl.errors import BridgeTimeoutError, JavaError
from iv4xrl.proxies.shards import Shard, exchange_all, write_checked
from iv4xrl.wire import messages
from iv4xrl.wire.readers import Part

_POLL_SECONDS = 200e-6


def send(shards: Sequence[Shard], actions: Any, ids: np.ndarray) -> None:
    exchange_all(messages.SEND, write_checked(shards, actions, ids))
    for shard in shards:
        shard.outdate_masks()
        shard.in_flight += len(shard.writer.rows)


def receive(shards: Sequence[Shard], count: int | None) -> tuple[list[Part], np.ndarray]:
    """The results of `count` instances, by default all that were sent, and their ids."""
    sent = 0
    for shard in shards:
        sent += shard.in_flight
    wanted = sent if count is None else operator.index(count)
    if not 0 < wanted <= sent:
        raise ValueError(f"cannot receive {wanted} instances when {sent} have been sent")
    if len(shards) == 1:
        return [_take(shards[0], wanted)], shards[0].reader.rows
    shares = _shares([shard for shard in shards if shard.in_flight], wanted)
    batches = [_take(shard, share) for shard, share in shares.items()]
    return batches, np.concatenate([shard.reader.rows + shard.span.start for shard in shares])


def _take(shard: Shard, count: int) -> Part:
    reply = _ask(shard, messages.RECV, count)
    shard.in_flight -= count
    return shard.read(reply)


def _shares(shards: Sequence[Shard], wanted: int) -> dict[Shard, int]:
    """How many to take from each server. Nothing is taken before all is known to be sound."""
    sent = sum(shard.in_flight for shard in shards)
    seconds = shards[0].recipe.seconds
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        shares, left = {}, wanted
        for shard in shards:
            # It may wait only for those that the other servers could not supply.
            least = max(0, wanted - (sent - shard.in_flight))
            if share := min(left, _ask(shard, messages.READY, least)):
                shares[shard] = share
                left -= share
        if not left:
            return shares
        time.sleep(_POLL_SECONDS)
    raise BridgeTimeoutError(f"{wanted} instances did not finish within {seconds:g} s")


def _ask(shard: Shard, kind: int, count: int) -> Any:
    try:
        return shard.ask(kind, count)
    except JavaError as error:
        shard.in_flight -= len(error.instances)
        raise
