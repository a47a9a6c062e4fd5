"""Waits for a link's reply without blocking the event loop."""

import asyncio
import time
from collections.abc import Callable

from iv4xrl.transports.link import Link, LinkTimeoutError

_CHECK_SECONDS = 0.1
"""A ZeroMQ descriptor does not signal a lost connection, so look for one this often."""
_POLL_SECONDS = 0.001


async def arrival(link: Link, seconds: float, is_closed: Callable[[], bool]) -> None:
    """Returns once `link.wait` will not block, or another task has closed the link."""
    # Other tasks run at least once for each request, while Java works.
    await asyncio.sleep(0)
    deadline = time.monotonic() + seconds
    while not is_closed() and not link.arrived():
        if time.monotonic() > deadline:
            raise LinkTimeoutError
        await _readable(link.fileno())


async def _readable(descriptor: int) -> None:
    loop = asyncio.get_running_loop()
    woken = asyncio.Event()
    try:
        loop.add_reader(descriptor, woken.set)
    except NotImplementedError:  # Windows' default loop
        await asyncio.sleep(_POLL_SECONDS)
        return
    timer = loop.call_later(_CHECK_SECONDS, woken.set)
    try:
        await woken.wait()
    finally:
        timer.cancel()
        loop.remove_reader(descriptor)
