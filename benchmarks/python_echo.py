"""Echo as an OpenEnv user writes it in Python, on OpenEnv's own server. It prints its address."""

import socket
import sys
from typing import Any

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app


class EchoAction(Action):
    action: str


class EchoObservation(Observation):
    echoed_message: str = ""
    message_length: int = 0


class Echo(Environment[EchoAction, EchoObservation, State]):
    def __init__(self) -> None:
        super().__init__()
        self._steps = 0

    def reset(self, seed: Any = None, episode_id: Any = None, **_: Any) -> EchoObservation:
        self._steps = 0
        return EchoObservation()

    def step(self, action: EchoAction, timeout_s: Any = None, **_: Any) -> EchoObservation:
        self._steps += 1
        length = len(action.action)
        return EchoObservation(
            echoed_message=action.action, message_length=length, reward=min(0.1 * length, 1)
        )

    @property
    def state(self) -> State:
        return State(step_count=self._steps)


class AsyncEcho(Echo):
    """Steps on the event loop, and so spares OpenEnv its hop to a thread."""

    async def step_async(self, action: Any, timeout_s: Any = None, **_: Any) -> EchoObservation:
        return self.step(action)


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    app = create_fastapi_app(
        AsyncEcho if "--async" in sys.argv else Echo, EchoAction, EchoObservation
    )
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
