"""A server that answers from a script, and keeps what it was asked."""

import threading

import zmq


class ScriptedServer:
    def __init__(self, replies):
        self.requests = []
        self._socket = zmq.Context.instance().socket(zmq.ROUTER)
        self._socket.rcvtimeo = 10_000
        self._socket.linger = 1000
        self.address = f"tcp://127.0.0.1:{self._socket.bind_to_random_port('tcp://127.0.0.1')}"
        self._thread = threading.Thread(target=self._serve, args=(replies,))
        self._thread.start()

    def _serve(self, replies):
        with self._socket:
            for reply in replies:
                try:
                    peer, request = self._socket.recv_multipart()
                except zmq.Again:
                    return
                self.requests.append(request)
                self._socket.send_multipart([peer, reply])

    def close(self):
        self._thread.join()
