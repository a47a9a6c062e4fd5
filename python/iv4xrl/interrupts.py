"""Requests to stop: Ctrl-C, and the signals that containers, schedulers and terminals send."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterable, Iterator

TERMINATING = tuple(each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP"))


@contextlib.contextmanager
def terminating_as_ctrl_c() -> Iterator[None]:
    """Only the first signal counts: `timeout` and a closing terminal each send theirs twice."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise KeyboardInterrupt

    with _handling(TERMINATING, interrupt):
        yield


@contextlib.contextmanager
def deferred() -> Iterator[None]:
    """For saving: a request to stop takes effect when the block is over."""
    received: list[int] = []
    with _handling((signal.SIGINT, *TERMINATING), lambda number, _: received.append(number)):
        yield
    if received:
        signal.raise_signal(received[0])


@contextlib.contextmanager
def _handling(numbers: Iterable[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    """What is ignored, as under `nohup`, stays so. Only the main thread gets signals."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    stack.callback(signal.signal, number, signal.signal(number, handler))
        yield
