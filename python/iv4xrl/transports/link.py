"""What a session needs of a transport."""

from typing import Any, Protocol

from iv4xrl.wire import messages, plain


class LinkLostError(Exception):
    """The connection has ended, or the server has sent what no server should."""


class LinkTimeoutError(Exception):
    """No reply came in time."""


class RejectedError(Exception):
    """The server answered with an error, whose fields are the argument."""


class Link(Protocol):
    """Requests and replies, strictly in turn."""

    request: memoryview
    """The header and columns of the next request."""
    reply: memoryview
    """The header and columns of the latest transition."""

    max_tail_bytes: int
    """The server's limit, less the frame."""

    def post(self, kind: int, tail: bytes | None) -> None: ...

    def wait(self) -> Any:
        """The tail of the reply to the latest request, unpacked; None if it has none."""

    def arrived(self) -> bool:
        """Whether `wait` would return at once. If not, watch `fileno` and ask again."""

    def fileno(self) -> int: ...

    def settle(self) -> None:
        """After an interrupt, waits for and drops any reply that is still due."""


def too_long(tail: bytes, limit: int) -> RejectedError:
    """For a request that was not sent."""
    message = (
        f"the request has {len(tail)} bytes of values, and the server allows at most {limit}; "
        "its option --max-message-bytes raises that"
    )
    return RejectedError({"kind": "refused", "message": message})


def outcome(status: int, tail: bytes | bytearray | memoryview) -> Any:
    try:
        value = plain.unpack(tail) if tail else None
    except Exception as error:
        raise LinkLostError(f"the server sent a malformed reply: {error!r}") from error
    if status == messages.ERROR:
        raise RejectedError(value)
    return value
