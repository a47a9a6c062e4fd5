"""An OpenAI-compatible chat endpoint on loopback, whose replies a test scripts."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


def raw(status, body="", **headers):
    def reply(handler):
        handler.send_response(status)
        for name, value in {"Content_Length": len(body.encode()), **headers}.items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(body.encode())

    return reply


def says(content, finish_reason="stop", refusal=None):
    message = {"content": content, "refusal": refusal}
    return raw(200, json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]}))


def rejects(parameter, message):
    return raw(400, json.dumps({"error": {"message": message, "param": parameter}}))


def reasons(content, *, strict):
    """Thinks for 500 tokens. A strict one checks parameters as OpenAI's reasoning models do."""

    def choose(body):
        if strict and "max_tokens" in body:
            return rejects("max_tokens", "Unsupported parameter. Use 'max_completion_tokens'.")
        if strict and body.get("temperature", 1) != 1:
            return rejects("temperature", "Unsupported value: 'temperature' can only be 1.")
        limit = body["max_completion_tokens" if strict else "max_tokens"]
        return says(content) if limit > 500 else says(None, "length")

    return lambda handler: choose(handler.body)(handler)


def hangs_up(handler):
    handler.close_connection = True


def stalls(handler):
    """Until the client gives up the connection."""
    handler.rfile.read()
    handler.close_connection = True


def stalls_in_the_body(handler):
    raw(200, "{", Content_Length=100)(handler)
    stalls(handler)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(
            SimpleNamespace(
                path=self.path, headers=self.headers, body=self.body, time=time.monotonic()
            )
        )
        replies = self.server.replies
        with contextlib.suppress(ConnectionError):
            (replies.pop(0) if len(replies) > 1 else replies[0])(self)

    def log_message(self, *_):
        pass


class StandInModel(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script(says("Yes"))
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def script(self, *replies):
        """The last one repeats."""
        self.requests, self.replies = [], list(replies)

    def close(self):
        self.shutdown()
        self.server_close()
