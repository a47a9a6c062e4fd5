"""Any Java program as a Gymnasium environment. Importing this registers the bundled ones."""

from iv4xrl.api import connect, connect_vec, launch, launch_vec
from iv4xrl.errors import BridgeError, BridgeTimeoutError, JavaError, ServerDiedError
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.registry import register
from iv4xrl.registry import register_bundled as _register_bundled

__all__ = [
    "BridgeError",
    "BridgeTimeoutError",
    "Env",
    "JavaError",
    "ServerDiedError",
    "VectorEnv",
    "connect",
    "connect_vec",
    "launch",
    "launch_vec",
    "register",
]

_register_bundled()
