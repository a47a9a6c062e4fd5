"""`on_crash="truncate"`: a lost server ends its episodes, and not the run."""

import copy
import logging
import time
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import concatenate, create_empty_array, iterate

from iv4xrl.errors import BridgeError, BridgeTimeoutError, JavaError, ServerDiedError
from iv4xrl.proxies.shards import Shard
from iv4xrl.session.recipe import Recipe
from iv4xrl.session.servers import Connect
from iv4xrl.wire import messages
from iv4xrl.wire.infos import Infos
from iv4xrl.wire.readers import Part
from iv4xrl.wire.spaces import batched

MOST_CRASHES = 3
FORGIVEN_AFTER_STEPS = 100
_RETRY_SECONDS = 0.5
_LOG = logging.getLogger("iv4xrl")


class RestartingShard(Shard):
    """Restarts at once, and lets the next step tell of it.

    That step is not sent. It truncates the episodes that were under way, on their last
    observations, and the server then starts new ones as the autoreset mode says.
    """

    def __init__(self, recipe: Recipe) -> None:
        self._crashes = 0
        self._steps = 0
        self._request: tuple[int, bytes | None] = (0, None)
        self._unsent = False
        self._untold = False
        self._last: Any = None
        self._ended = np.zeros(recipe.count or 0, bool)
        super().__init__(recipe)

    def exchange(self, kind: int, tail: bytes | None) -> Any:
        self.post(kind, tail)
        return self.wait()

    def post(self, kind: int, tail: bytes | None) -> None:
        self._request = kind, tail
        self._unsent = kind in messages.WITH_ACTIONS and self._untold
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

    def read(self, reply: Any) -> Part:
        if self._request[0] == messages.RESET:
            batch = super().read(reply)
            self._untold &= not self.resetting.all()
            if self._untold:
                batch = (self._where(self.resetting, batch[0], self._last), *batch[1:])
            self._ended &= ~self.resetting
        else:
            batch = self._truncation() if self._unsent else super().read(reply)
            self._steps += 1
            self._ended = batch[2] | batch[3]
        self._last = copy.deepcopy(batch[0])
        return batch

    def _restart(self, error: BridgeError) -> None:
        self._crashes = 1 if self._steps >= FORGIVEN_AFTER_STEPS else self._crashes + 1
        self._steps = 0
        if self._crashes > MOST_CRASHES:
            self._crashes, self._untold = 0, False
            error.args = (f"giving up after {MOST_CRASHES} restarts in quick succession: {error}",)
            raise error
        _LOG.warning(
            "restarting instances %d to %d: %s", self.span.start, self.span.stop - 1, error
        )
        try:
            self._reopen()
            self._exchange_once(messages.RESET, None)
        except (ServerDiedError, BridgeTimeoutError) as again:
            self._restart(again)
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

    def _truncation(self) -> Part:
        first, *_, info = super().read(self.exchange(messages.RESET, None))
        # In next-step mode, an episode that had just ended is owed its reset and nothing else.
        lost = ~self._ended if self.mode is AutoresetMode.NEXT_STEP else np.ones(self.size, bool)
        columns = info.columns | {"server_crashed": (lost.copy(), lost.copy())}
        endings: dict[int, tuple[Any, dict[Any, Any]]] = {}
        if self.mode is AutoresetMode.SAME_STEP:
            endings = {row: (last, {}) for row, last in enumerate(self._rows(self._last))}
        else:
            first = self._where(lost, self._last, first)
            self.ask(messages.END, {"rows": np.flatnonzero(lost)})
        self._untold = False
        return first, np.zeros(self.size), np.zeros(self.size, bool), lost, Infos(columns, endings)

    def _rows(self, observations: Any) -> list[Any]:
        return list(iterate(batched(self.description.observation_space, self.size), observations))

    def _where(self, mask: np.ndarray, chosen: Any, others: Any) -> Any:
        triples = zip(mask, self._rows(chosen), self._rows(others), strict=True)
        space = self.description.observation_space
        rows = [this if wanted else that for wanted, this, that in triples]
        return concatenate(space, rows, create_empty_array(space, self.size))
