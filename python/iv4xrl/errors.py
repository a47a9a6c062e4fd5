"""What the bridge raises. Each error survives pickling, so it can cross from a worker process."""


class BridgeError(Exception):
    """The bridge could not do what was asked."""


class JavaError(BridgeError):
    """The environment threw an exception."""

    java_class: str = ""
    java_message: str = ""
    java_trace: str = ""
    instances: tuple[int, ...] = ()
    """Which instances of a vector environment threw; the trace is the first one's."""


class ServerDiedError(BridgeError):
    """The JVM ended, or the connection to it was lost. The next `reset` starts afresh."""

    exit_status: int | None = None
    """Negative for a signal, and None for a JVM that this process did not launch."""
    last_output: str = ""


class BridgeTimeoutError(BridgeError, TimeoutError):
    """No reply came within `timeout`. The next `reset` starts afresh."""

    java_stack: str = ""
