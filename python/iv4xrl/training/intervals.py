"""Work that is repeated by the clock."""

import time


class Interval:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._began = seconds, time.monotonic()

    def is_over(self) -> bool:
        """If so, the next begins."""
        now = time.monotonic()
        over = now - self._began >= self._seconds
        if over:
            self._began = now
        return over
