"""Any Java program as a Gymnasium environment. Importing this registers the bundled ones."""

import importlib
from typing import TYPE_CHECKING

from iv4xrl.errors import BridgeError, BridgeTimeoutError, JavaError, ServerDiedError
from iv4xrl.registry import register
from iv4xrl.registry import register_bundled as _register_bundled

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

_ON_FIRST_USE = {
    "api": ("Server", "connect", "connect_vec", "launch", "launch_vec"),
    "multi": ("connect_multi", "launch_multi"),
    "policies.server": ("serve_policy",),
    "proxies.env": ("Env",),
    "proxies.vector": ("VectorEnv",),
    "traces": ("record",),
}
_SUBMODULES = ("coverage", "exploring", "multi", "sb3", "traces")

if TYPE_CHECKING:
    from iv4xrl.api import Server, connect, connect_vec, launch, launch_vec
    from iv4xrl.multi import connect_multi, launch_multi
    from iv4xrl.policies.server import serve_policy
    from iv4xrl.proxies.env import Env
    from iv4xrl.proxies.vector import VectorEnv
    from iv4xrl.traces import record
else:

    def __getattr__(name: str) -> object:
        """Registering needs neither ZeroMQ nor asyncio, and only `sb3` needs PyTorch."""
        if name in _SUBMODULES:
            return importlib.import_module(f"iv4xrl.{name}")
        for module, names in _ON_FIRST_USE.items():
            if name in names:
                return getattr(importlib.import_module(f"iv4xrl.{module}"), name)
        raise AttributeError(f"module 'iv4xrl' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


_register_bundled()
