"""Where a session's server comes from: launched for it, running already, or shared."""

import threading
import weakref
from dataclasses import dataclass
from typing import Any

import zmq

from iv4xrl.errors import BridgeError
from iv4xrl.jvm.command import memory_options
from iv4xrl.jvm.process import Jvm
from iv4xrl.jvm.program import Program
from iv4xrl.jvm.progress import stage
from iv4xrl.transports import descriptors

_OWN_LIMITS = [f"--max-message-bytes={1 << 30}", f"--max-values={1 << 30}"]
"""A launched JVM serves only its launcher."""


@dataclass(frozen=True)
class Launch:
    """A JVM to start."""

    program: Program
    jvm_options: tuple[str, ...] = ()
    share: tuple[str, ...] = ()
    output: str | None = None
    """The file that takes what the JVM prints."""

    def start(self, instances: int | None, seconds: float) -> Jvm:
        descriptors.require_spare()
        arguments = [
            *_OWN_LIMITS,
            *([f"--max-instances={instances}"] if instances else []),
            *(f"--share={pattern}" for pattern in self.share),
            "--",
            self.program.environment,
        ]
        options = [*memory_options(self.jvm_options, instances or 1), *self.jvm_options]
        with stage("Starting the JVM"):
            return Jvm(self.program.classpath, options, arguments, seconds, self.output)


@dataclass(frozen=True)
class Connect:
    """A server that is running."""

    address: str
    environment: str | None = None
    key: str | None = None
    """The path of a client's key file."""


class SharedJvm:
    """One launched JVM for many sessions, started again if it has died."""

    def __init__(self, launch: Launch, seconds: float) -> None:
        self._launch, self._seconds = launch, seconds
        self._lock = threading.Lock()
        self._closed = False
        self._start()

    def _start(self) -> None:
        self._jvm = self._launch.start(None, self._seconds)
        self._stop = weakref.finalize(self, self._jvm.stop, gently=True)

    def running(self) -> Jvm:
        with self._lock:
            if self._closed:
                raise BridgeError("the server that this environment belongs to is closed")
            if self._jvm.has_exited():
                self._stop()
                self._start()
            return self._jvm

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._stop()

    def __reduce__(self) -> str:
        raise TypeError("an environment on a shared JVM belongs to this process; use launch()")


def launcher_options(jvm: Jvm) -> dict[Any, bytes]:
    return {zmq.PLAIN_USERNAME: b"launcher", zmq.PLAIN_PASSWORD: jvm.secret}
