"""The process's limit on open files, of which each session and each JVM takes several."""

import contextlib
import errno
import os
import sys

from iv4xrl.errors import BridgeError

_WANTED = (65_536, 10_240)
"""Soft limits to try in turn. macOS can refuse the first, although its hard limit is infinite."""
_SPARE = 32
"""More than one session takes while it opens. ZeroMQ aborts or falls silent when it finds none."""

if sys.platform == "win32":

    def raise_limit() -> None:
        """Windows has no such limit on sockets."""

    def require_spare() -> None:
        """Windows has no such limit on sockets."""

else:
    import resource

    def raise_limit() -> None:
        """Raises the soft limit towards the hard one, as a JVM does for itself."""
        for wanted in _WANTED:
            soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
            allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            if soft != resource.RLIM_INFINITY and soft < allowed:
                with contextlib.suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))

    def require_spare() -> None:
        """Makes room for one more session, or says why there is none."""
        raise_limit()
        limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        try:
            full = limit != resource.RLIM_INFINITY and len(os.listdir("/dev/fd")) + _SPARE > limit
        except OSError as error:
            full = error.errno == errno.EMFILE
        if full:
            raise BridgeError(
                f"this process has nearly reached its limit of {limit} open files, so it cannot "
                "open another session. Close some, or raise the limit with `ulimit -n` or "
                "Docker's `--ulimit nofile`"
            )
