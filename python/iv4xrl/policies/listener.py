"""A ROUTER socket under the environment server's access rules."""

import ipaddress
import logging
import os
import socket

import zmq
from zmq.auth.thread import ThreadAuthenticator

from iv4xrl.errors import BridgeError
from iv4xrl.transports import descriptors
from iv4xrl.transports.keys import Keys
from iv4xrl.wire.messages import MAX_FRAME_BYTES

_DOMAIN = "iv4xrl"
_CURVE_BYTES = 33
"""What CURVE adds to a frame."""
_QUEUED_MESSAGES = 4
"""Bounds what a client that never reads, or never stops writing, can make the server hold."""

_log = logging.getLogger(__name__)


class _AllowList:
    """What pyzmq's authenticator asks about each client: whether the key file lists it now."""

    def __init__(self, keys: Keys) -> None:
        self._path = os.path.abspath(keys.path)
        self._clients = keys.all("client-key")

    def callback(self, domain: str, key: bytes) -> bool:
        # A pipe can be read only once, and a secret may be removed after the start.
        if os.path.isfile(self._path):
            try:
                self._clients = Keys(self._path).all("client-key")
            except BridgeError as error:
                self._clients = []
                _log.warning("no client is admitted: %s", error)
        return key in self._clients


def _number(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    if host.startswith("[") and host.endswith("]"):
        return ipaddress.IPv6Address(host[1:-1])
    return ipaddress.IPv4Address("0.0.0.0" if host == "*" else socket.gethostbyname(host))


class Listener:
    def __init__(self, address: str, keys: str | os.PathLike[str] | None) -> None:
        descriptors.raise_limit()
        self._context = zmq.Context()
        self._authenticator: ThreadAuthenticator | None = None
        self.socket: zmq.Socket[bytes] = self._context.socket(zmq.ROUTER)
        self.socket.set(zmq.LINGER, 0)
        # ZeroMQ takes in a frame of this size from anyone, before it authenticates.
        self.socket.set(zmq.MAXMSGSIZE, MAX_FRAME_BYTES + _CURVE_BYTES)
        self.socket.set(zmq.TCP_KEEPALIVE, 1)
        self.socket.set_hwm(_QUEUED_MESSAGES)
        # A domain also turns away the old ZeroMQ protocols, which any stream of bytes resembles.
        self.socket.set_string(zmq.ZAP_DOMAIN, _DOMAIN)
        try:
            if keys is not None:
                self._admit_only(Keys(keys))
            self._bind(address, anywhere=keys is not None)
        except BaseException:
            self.close()
            raise
        self.address = self.socket.get_string(zmq.LAST_ENDPOINT)

    def _admit_only(self, keys: Keys) -> None:
        allowed = _AllowList(keys)
        self.socket.set(zmq.CURVE_SERVER, 1)
        self.socket.set(zmq.CURVE_SECRETKEY, keys.one("secret-key"))
        # On a thread of its own, so that a client hears its refusal while the policy is busy.
        self._authenticator = ThreadAuthenticator(self._context)
        self._authenticator.start()
        self._authenticator.configure_curve_callback(_DOMAIN, allowed)

    def _bind(self, address: str, anywhere: bool) -> None:
        failure = f"cannot listen on {address}"
        host, _, port = address.removeprefix("tcp://").rpartition(":")
        valid_port = port == "*" or (port.isdecimal() and int(port) < 1 << 16)
        if not (address.startswith("tcp://") and host and valid_port):
            raise BridgeError(f"{failure}: an address looks like tcp://127.0.0.1:5556")
        try:
            # ZeroMQ binds numbers only, and this way it binds the very number that was checked.
            number = _number(host)
            if not anywhere and not number.is_loopback:
                raise BridgeError(
                    f"{failure}: other hosts could reach it, so it needs keys. "
                    'Run `iv4xrl keygen`, and pass keys="keys/server.key"'
                )
            ipv6 = isinstance(number, ipaddress.IPv6Address)
            self.socket.set(zmq.IPV6, ipv6)
            self.socket.bind(f"tcp://[{number}]:{port}" if ipv6 else f"tcp://{number}:{port}")
        except ValueError as error:
            raise BridgeError(f"{failure}: {error}") from None
        except (OSError, zmq.ZMQError) as error:
            raise BridgeError(f"{failure}: {error.strerror}") from None

    def close(self) -> None:
        # In this order: with no authenticator, ZeroMQ would admit every key.
        self.socket.close()
        if self._authenticator:
            self._authenticator.stop()
        self._context.term()
