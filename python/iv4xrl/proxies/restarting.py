"""`on_crash="truncate"`: a lost server ends its episodes, and not the run."""

import copy
import logging
import time
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space, iterate

from iv4xrl.errors import BridgeError, BridgeTimeoutError, JavaError, ServerDiedError
from iv4xrl.proxies.shards import Shard
from iv4xrl.session.recipe import Recipe
from iv4xrl.session.servers import Connect
from iv4xrl.wire import messages
from iv4xrl.wire.readers import Batch

MOST_CRASHES = 3
FORGIVEN_AFTER_STEPS = 100
_RETRY_SECONDS = 0.5
_LOG = logging.getLogger("iv4xrl")


class RestartingShard(Shard):
    """Restarts and resets at once, and then lets the steps that follow tell of it.

    The next step is not sent: it truncates the old episodes, on their last observations. The new
    episodes' first observations come with that step or after it, as the autoreset mode says.
    """

    def __init__(self, recipe: Recipe) -> None:
        self._crashes = 0
        self._steps = 0
        self._request: tuple[int, bytes | None] = (0, None)
        self._unsent = False
        self._last: Any = None
        self._untold = False
        self._first: Batch | None = None
        self._restarting = False
        super().__init__(recipe)

    def exchange(self, kind: int, tail: bytes | None) -> Any:
        if self._restarting or kind == messages.CLOSE:
            return super().exchange(kind, tail)
        self.post(kind, tail)
        return self.wait()

    def post(self, kind: int, tail: bytes | None) -> None:
        self._request = kind, tail
        self._unsent = kind in messages.WITH_ACTIONS and self._first is not None
        if self._unsent and not self._untold and self.mode is AutoresetMode.DISABLED:
            raise ResetNeeded("the server was restarted; reset its instances")
        if not self._unsent:
            try:
                super().post(kind, tail)
            except (ServerDiedError, BridgeTimeoutError) as error:
                self._restart(error)
                self.post(kind, tail)

    async def arrival(self) -> None:
        if not self._unsent:
            await super().arrival()

    def wait(self) -> Any:
        while not self._unsent:
            try:
                return super().wait()
            except (ServerDiedError, BridgeTimeoutError) as error:
                self._restart(error)
                self.post(*self._request)
        return None

    def read(self, reply: Any) -> Batch:
        if self._unsent:
            batch = self._truncation() if self._untold else self._take_first()
        else:
            batch = super().read(reply)
            self._steps += 1
            if not self._untold or self.reset_in_full:
                self._untold, self._first = False, None
        if not self._untold:
            self._last = copy.deepcopy(batch[0])
        return batch

    def _restart(self, error: BridgeError) -> None:
        self._crashes = 1 if self._steps >= FORGIVEN_AFTER_STEPS else self._crashes + 1
        self._steps = 0
        if self._crashes > MOST_CRASHES:
            self._crashes, self._untold, self._first = 0, False, None
            error.args = (f"giving up after {MOST_CRASHES} restarts in quick succession: {error}",)
            raise error
        _LOG.warning(
            "restarting instances %d to %d: %s", self.span.start, self.span.stop - 1, error
        )
        self._restarting = True
        try:
            self._reopen()
            self._first = super().read(self.exchange(messages.RESET, None))
        except (ServerDiedError, BridgeTimeoutError) as again:
            self._restart(again)
        finally:
            self._restarting = False
        self._untold = self._last is not None

    def _reopen(self) -> None:
        """A server that somebody else restarts gets `timeout` to come back."""
        deadline = time.monotonic() + self.recipe.seconds
        while True:
            try:
                return self.recover()
            except BridgeError as error:
                remote = isinstance(self.recipe.server, Connect)
                if isinstance(error, JavaError) or not remote or time.monotonic() > deadline:
                    raise
                time.sleep(_RETRY_SECONDS)

    def _take_first(self) -> Batch:
        assert self._first is not None
        first, self._first = self._first, None
        return first

    def _truncation(self) -> Batch:
        self._untold = False
        observations, info = self._last, self._for_all("server_crashed", np.ones(self.size, bool))
        if self.mode is AutoresetMode.SAME_STEP:
            finals = np.empty(self.size, object)
            space = batch_space(self.description.observation_space, self.size)
            for row, final in enumerate(iterate(space, self._last)):
                finals[row] = final
            observations, *_, first_info = self._take_first()
            info |= first_info | self._for_all("final_obs", finals)
            info |= self._for_all("final_info", {})
        every = np.ones(self.size, bool)
        return observations, np.zeros(self.size), ~every, every, info

    def _for_all(self, key: str, values: Any) -> dict[str, Any]:
        return {key: values, f"_{key}": np.ones(self.size, bool)}
