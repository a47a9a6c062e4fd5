"""A vector step in two halves: `send` starts some instances, and `recv` takes the first to end."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from iv4xrl.errors import BridgeTimeoutError, JavaError
from iv4xrl.proxies.shards import Shard
from iv4xrl.wire import messages
from iv4xrl.wire.readers import Batch

_POLL_SECONDS = 200e-6


def receive(shards: Sequence[Shard], count: int | None) -> tuple[list[Batch], np.ndarray]:
    """The results of `count` instances, by default all that were sent, and their ids."""
    sent = sum(shard.in_flight for shard in shards)
    wanted = sent if count is None else count
    if not 0 < wanted <= sent:
        raise ValueError(f"cannot receive {wanted} instances when {sent} have been sent")
    batches, ids = [], []
    for shard, share in _shares([shard for shard in shards if shard.in_flight], wanted).items():
        batches.append(shard.read(_ask(shard, messages.RECV, share)))
        ids.append(shard.reader.rows + shard.span.start)
        shard.in_flight -= share
    return batches, np.concatenate(ids)


def _shares(shards: Sequence[Shard], wanted: int) -> dict[Shard, int]:
    """How many to take from each server. Nothing is taken before all is known to be sound."""
    if len(shards) == 1:
        return {shards[0]: wanted}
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
        return shard.ask(kind, {"count": count})
    except JavaError as error:
        shard.in_flight -= len(error.instances)
        raise
