"""OpenEnv's app in this process, and its WebSocket messages."""

import json


def in_process(connect, **keywords):
    from starlette.testclient import TestClient

    from iv4xrl.openenv import create_app

    return TestClient(create_app(connect, **{"web": False} | keywords), "http://127.0.0.1")


def ask(session, kind, **data):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    session.send_json({"type": kind} if kind == "state" else {"type": kind, "data": data})
    return json.loads(session.receive_text(), parse_constant=refuse)["data"]
