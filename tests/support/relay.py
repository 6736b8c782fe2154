"""A way to the session's Prefect server that a test can cut, which to a run is the server dying."""

import socket
import threading
from contextlib import suppress

from flows.local_server import api_url


class Relay:
    def __init__(self, server):
        self._target, self._port = ("127.0.0.1", server.port), 0
        self.mend()
        self.url = api_url(self._port)

    def mend(self):
        listener = socket.create_server(("127.0.0.1", self._port))
        self._port, self._sockets = listener.getsockname()[1], [listener]
        threading.Thread(target=self._accept, args=(listener, self._sockets), daemon=True).start()

    def cut(self):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()

    def _accept(self, listener, sockets):
        with suppress(OSError):
            while True:
                pair = listener.accept()[0], socket.create_connection(self._target)
                sockets += pair
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=_pass_on, args=ends, daemon=True).start()


def _pass_on(source, sink):
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
