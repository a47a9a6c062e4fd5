"""A vector step in two halves: `send` starts some instances, and `recv` takes the first to end."""

import time
from collections.abc import Sequence

import numpy as np

from iv4xrl.errors import BridgeTimeoutError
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
    seconds = shards[0].recipe.seconds
    deadline = time.monotonic() + seconds
    while True:
        for shard in shards:
            if wanted and shard.in_flight:
                # It may wait only for those that the other servers could not supply.
                least = max(0, wanted - (sent - shard.in_flight))
                batch = shard.read(shard.ask(messages.RECV, {"least": least, "most": wanted}))
                if taken := len(shard.reader.rows):
                    batches.append(batch)
                    ids.append(shard.reader.rows + shard.span.start)
                    shard.in_flight -= taken
                    wanted, sent = wanted - taken, sent - taken
        if not wanted:
            return batches, np.concatenate(ids)
        if time.monotonic() > deadline:
            raise BridgeTimeoutError(f"{wanted} instances did not finish within {seconds:g} s")
        time.sleep(_POLL_SECONDS)
