"""Any Java program as a Gymnasium environment. Importing this registers the bundled ones."""

import importlib
from types import ModuleType

from iv4xrl.api import Server, connect, connect_vec, launch, launch_vec
from iv4xrl.errors import BridgeError, BridgeTimeoutError, JavaError, ServerDiedError
from iv4xrl.multi import connect_multi, launch_multi
from iv4xrl.policies.server import serve_policy
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.registry import register
from iv4xrl.registry import register_bundled as _register_bundled
from iv4xrl.traces import record

__all__ = [
    "BridgeError",
    "BridgeTimeoutError",
    "Env",
    "JavaError",
    "Server",
    "ServerDiedError",
    "VectorEnv",
    "connect",
    "connect_multi",
    "connect_vec",
    "launch",
    "launch_multi",
    "launch_vec",
    "record",
    "register",
    "serve_policy",
]

_register_bundled()


def __getattr__(name: str) -> ModuleType:
    """These are imported on first use; `sb3` brings PyTorch."""
    if name in ("sb3", "exploring", "coverage"):
        return importlib.import_module(f"iv4xrl.{name}")
    raise AttributeError(f"module 'iv4xrl' has no attribute {name!r}")
