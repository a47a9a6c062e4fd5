"""The ASGI app: OpenEnv's own routes over sessions of one Java environment."""

import functools
import re
from collections.abc import Callable, Sequence

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from gymnasium.error import Error, ResetNeeded
from openenv.core.env_server import create_fastapi_app
from openenv.core.env_server.types import EnvironmentMetadata

from iv4xrl.errors import BridgeError
from iv4xrl.openenv.capacity import OpenFileLimit
from iv4xrl.openenv.environment import JavaEnvironment, Served, Transform
from iv4xrl.openenv.models import action_model, observation_model
from iv4xrl.openenv.origins import SameOrigin
from iv4xrl.openenv.page import app_with_page
from iv4xrl.proxies.env import Env

_STATUS = {ResetNeeded: 409, Error: 422, ValueError: 422, BridgeError: 500}


def create_app(
    connect: Callable[..., Env],
    *,
    transforms: Sequence[Transform] = (),
    max_sessions: int = 256,
    web: bool = True,
    local: bool = True,
) -> FastAPI:
    """An app for uvicorn or any other ASGI server.

    Args:
        connect: opens a session's instance and takes `render_mode`, like `Server.connect`.
        transforms: OpenEnv transforms, applied in order. A class is built for each session.
        max_sessions: WebSocket sessions at once.
        web: whether to serve the page at /web.
        local: admits a browser only if it calls this server by a loopback name.
    """
    with connect() as probe:
        modes = probe.metadata["render_modes"] if web else []
    mode = next((each for each in ("rgb_array", "ansi") if each in modes), None)
    metadata = EnvironmentMetadata(
        name=probe.name, description=f"The Java environment {probe.name}, served by iv4xrl."
    )
    observations = observation_model(probe.observation_space)
    served = Served(
        functools.partial(connect, render_mode=mode), metadata, observations, transforms
    )
    app: FastAPI = (app_with_page if web else create_fastapi_app)(
        functools.partial(JavaEnvironment, served),
        action_model(probe.action_space),
        observations,
        # OpenEnv looks this name up as a Python package, and a dot would make it import one.
        env_name=re.sub(r"\W", "_", probe.name),
        max_concurrent_envs=max_sessions,
    )
    # These two pages load their scripts from a CDN. /openapi.json stays.
    cdn_pages = (app.docs_url, app.redoc_url)
    app.router.routes[:] = [
        each for each in app.routes if getattr(each, "path", "") not in cdn_pages
    ]
    for kind, status in _STATUS.items():
        app.add_exception_handler(kind, functools.partial(_explain, status))
    app.add_middleware(OpenFileLimit)
    app.add_middleware(SameOrigin, local=local)
    return app


def _explain(status: int, request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, status)
