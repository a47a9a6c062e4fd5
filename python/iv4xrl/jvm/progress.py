"""Says what a slow start is doing, where a person is watching."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Iterator

_QUIET_SECONDS = 2.0
_TICK_SECONDS = 0.25


class _Line:
    """One line for the whole process. It names the latest stage, and is timed from the first."""

    def __init__(self) -> None:
        self.stages: list[str] = []
        self._started = time.monotonic()
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._show, name="iv4xrl-progress", daemon=True)
        self._thread.start()

    def _show(self) -> None:
        if self._over.wait(_QUIET_SECONDS):
            return
        from tqdm import tqdm

        with tqdm(bar_format="{desc}", leave=False, file=sys.stderr) as bar:
            while not self._over.is_set():
                for latest in self.stages[-1:]:
                    seconds = time.monotonic() - self._started
                    bar.set_description_str(f"{latest} ({seconds:.0f} s)")
                self._over.wait(_TICK_SECONDS)

    def close(self) -> None:
        self._over.set()
        self._thread.join()


class _Stages:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """A forked child has none of the parent's threads."""
        self._lock = threading.Lock()
        self._line: _Line | None = None

    @contextlib.contextmanager
    def __call__(self, doing: str) -> Iterator[None]:
        """Stages may nest, and run side by side."""
        if not is_watched():
            yield
            return
        with self._lock:
            line = self._line = self._line or _Line()
            line.stages.append(doing)
        try:
            yield
        finally:
            with self._lock:
                line.stages.remove(doing)
                if not line.stages:
                    self._line = None
                    line.close()


def is_watched() -> bool:
    """A notebook's stream is no terminal, but obeys a carriage return."""
    with contextlib.suppress(AttributeError, ValueError):
        return type(sys.stderr).__module__.startswith("ipykernel") or sys.stderr.isatty()
    return False


stage = _Stages()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=stage.forget)
