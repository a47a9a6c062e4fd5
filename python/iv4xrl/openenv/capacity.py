"""Turns clients away while the process can still tell them why."""

from openenv.core.env_server.types import WSErrorCode, WSErrorResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from iv4xrl.errors import BridgeError
from iv4xrl.transports import descriptors


class OpenFileLimit:
    """Refuses as OpenEnv does at its own capacity. A client that stayed would hold a descriptor."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            try:
                descriptors.require_spare()
            except BridgeError as error:
                await _refuse(WebSocket(scope, receive, send), str(error))
                return
        await self._app(scope, receive, send)


async def _refuse(client: WebSocket, why: str) -> None:
    refusal = WSErrorResponse(data={"message": why, "code": WSErrorCode.CAPACITY_REACHED})
    await client.accept()
    await client.send_text(refusal.model_dump_json())
    await client.close()
