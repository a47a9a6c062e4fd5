"""A JVM that this process has launched."""

import contextlib
import glob
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Sequence

from iv4xrl.errors import BridgeError, BridgeTimeoutError, ServerDiedError
from iv4xrl.jvm import groups, java
from iv4xrl.jvm.command import server_command
from iv4xrl.jvm.logs import Log
from iv4xrl.jvm.output import Output

EXIT_SECONDS = 3.0
"""How long after its sockets close a dying JVM may take to end."""
_SHUTDOWN_SECONDS = 5.0


class Jvm:
    """Serves only this process: it demands a secret that it got on stdin."""

    def __init__(
        self,
        classpath: Sequence[str],
        jvm_options: Sequence[str],
        arguments: Sequence[str],
        timeout: float,
        output: str | None,
    ) -> None:
        log = None if output is None else Log(output)
        self.secret = secrets.token_hex(16).encode()
        private = [f"--launched-by={os.getpid()}", "--address=tcp://127.0.0.1:*", "--heartbeat=0"]
        # A JVM that has run out of memory cannot be trusted with another step.
        options = ["-XX:+ExitOnOutOfMemoryError", "-Div4xrl.launched=true", *jvm_options]
        if not log and not any("java.util.logging" in option for option in jvm_options):
            options.append("-Djava.util.logging.config.class=eu.iv4xr.rl.runtime.LogRelay")
        command = server_command(classpath, options, [*private, *arguments])
        try:
            self._process = groups.start(command, buffered=False)
        except OSError as error:
            raise BridgeError(f"cannot run {command[0]}: {error}") from None
        self.pid = self._process.pid
        self._owner = os.getpid()
        self._ended = False
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin and stdout and stderr  # noqa: PT018
        self._output = Output({"stdout": stdout, "stderr": stderr}, log)
        try:
            with contextlib.suppress(OSError), stdin:
                stdin.write(self.secret)
            self.address = self._await_address(command[0], timeout)
        except BaseException:
            self.stop(gently=False)
            raise

    def _await_address(self, executable: str, timeout: float) -> str:
        if not self._output.started.wait(min(timeout, threading.TIMEOUT_MAX)):
            raise BridgeTimeoutError(
                f"the JVM did not start within {timeout:g} s; raise `timeout`\n{self._output.last}"
            )
        if self._output.address is None:
            error = self.died("while starting")
            if self._output.refusal:
                raise BridgeError(self._output.refusal)
            java.require_recent(executable)
            raise error
        return self._output.address

    def has_exited(self, within: float = 0) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(within)
        return self._process.returncode is not None

    def died(self, when: str) -> ServerDiedError:
        """Explains a lost connection, and ends the JVM if it has not ended by itself."""
        status = self._process.returncode if self.has_exited(EXIT_SECONDS) else None
        self.stop(gently=False)
        output = self._output.last.strip()
        if status is None:
            cause = "dropped the connection"
        elif "Terminating due to java.lang.OutOfMemoryError" in output:
            cause = f"ran out of memory (raise it with jvm_options=['-Xmx…']; exit status {status})"
        elif status < 0:
            cause = f"was killed by signal {-status} ({signal.strsignal(-status)})"
        else:
            cause = f"exited with status {status}"
        error = ServerDiedError(f"the JVM {cause} {when}" + (output and f":\n{output}"))
        error.exit_status, error.last_output = status, output
        return error

    def stop(self, *, gently: bool) -> None:
        """Ends the JVM and what it started. Gently, its shutdown hooks get time to run."""
        if self._ended or os.getpid() != self._owner:
            return
        if gently:
            self._process.terminate()
            self.has_exited(_SHUTDOWN_SECONDS)
        groups.kill(self._process)
        self._ended = True
        self._output.finish()
        # A JVM killed between offering a lane and our answer leaves its names behind.
        for parent in ("/dev/shm", tempfile.gettempdir()):
            for lane in glob.glob(os.path.join(glob.escape(parent), f"iv4xrl-{self.pid}-*")):
                shutil.rmtree(lane, ignore_errors=True)
