"""Servers started as a user starts them, and ways to wait for what processes do."""

import subprocess
import sys
import tempfile
import time

import psutil

from iv4xrl.jvm.command import server_command


class HandStarted:
    def __init__(
        self, *arguments, classpath=(), jvm_options=(), address="tcp://127.0.0.1:*", prefix=()
    ):
        command = server_command(classpath, jvm_options, [f"--address={address}", *arguments])
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen([*prefix, *command], stdout=self._log, stderr=self._log)
        self.pid = self.process.pid
        eventually(lambda: " at tcp://" in self.output or self.process.poll() is not None, 60)
        assert self.process.poll() is None, self.output
        self.address = "tcp://" + self.output.split(" at tcp://")[1].split()[0]

    @property
    def output(self):
        with open(self._log.name, "rb") as log:
            return log.read().decode(errors="replace")

    def close(self):
        self.process.kill()
        self.process.wait()
        self._log.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def eventually(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.01)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def keygen(folder, *arguments):
    command = [sys.executable, "-m", "iv4xrl", "keygen", folder, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)
