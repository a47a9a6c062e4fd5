"""Serves any Python function as a policy, to Java's `RemotePolicy`."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

import zmq
from gymnasium import Space

from iv4xrl.policies.answers import Answers
from iv4xrl.policies.listener import Listener

_CHECK_MILLIS = 100


class PolicyServer:
    """What `serve_policy` returns. `address` has the port that the system chose for `*`."""

    def __init__(self, listener: Listener, answers: Answers) -> None:
        self.address = listener.address
        self._listener, self._answers = listener, answers
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="iv4xrl-policy", daemon=True)

    def _serve(self) -> None:
        socket = self._listener.socket
        socket.set(zmq.RCVTIMEO, _CHECK_MILLIS)
        try:
            while not self._closing.is_set():
                try:
                    peer, *frames = socket.recv_multipart()
                except zmq.Again:
                    continue
                reply = self._answers.to(b"".join(frames))
                # A ROUTER drops a reply if its queue looks full, and `send` may not look afresh.
                socket.get(zmq.EVENTS)
                socket.send(peer, zmq.SNDMORE)
                socket.send(reply)
        finally:
            self._listener.close()

    def close(self) -> None:
        """Frees the port, after any call of the policy that is under way."""
        self._closing.set()
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join()

    def __enter__(self) -> "PolicyServer":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def serve_policy(
    policy: Callable[..., Any],
    address: str = "tcp://127.0.0.1:5556",
    *,
    observation_space: Space[Any] | None = None,
    action_space: Space[Any] | None = None,
    keys: str | os.PathLike[str] | None = None,
    max_message_bytes: int = 16 << 20,
    background: bool = False,
) -> PolicyServer:
    """Answers Java's `RemotePolicy` until Ctrl-C, one call at a time.

    Args:
        policy: is called as `policy(observation)`, or as `policy(observation, mask=flags)` when
            Java passes a mask, and returns the action.
        address: the port `*` picks a free one. Any host but loopback needs `keys`.
        observation_space: if given, a client that declares another one is refused.
        action_space: likewise.
        keys: a server's file from `iv4xrl keygen`. Only the clients that it lists get in.
        max_message_bytes: the largest request.
        background: serves on a thread and returns at once; close the result to stop.
    """
    if not callable(policy):
        raise TypeError(f"the policy must be a function of the observation, not {policy!r:.80}")
    if not 0 < max_message_bytes < 1 << 31:
        raise ValueError(f"max_message_bytes is {max_message_bytes}; it must be 1 to 2**31 - 1")
    answers = Answers(policy, (observation_space, action_space), max_message_bytes)
    server = PolicyServer(Listener(address, keys), answers)
    if background:
        server._thread.start()
    else:
        with contextlib.suppress(KeyboardInterrupt):
            print(f"Serving a policy on {server.address}", file=sys.stderr, flush=True)
            server._serve()
    return server
