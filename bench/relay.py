"""Counts the HTTP requests that reach a server on loopback."""

import re
import socket
import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# A client waits for each answer, so a request line always starts what is read.
REQUEST = re.compile(rb"[A-Z]+ /\S* HTTP/1\.1(?=\r\n)")


def forward(source: socket.socket, sink: socket.socket, log: Path | None = None) -> None:
    with suppress(OSError):
        while chunk := source.recv(1 << 20):
            if log and (request := REQUEST.match(chunk)):
                with log.open("ab") as file:
                    file.write(request[0] + b"\n")
            sink.sendall(chunk)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


@contextmanager
def counting(port: int, log: Path) -> Iterator[int]:
    """Gives another port to the same server. Each request through it adds a line to `log`."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", port)) as server:
                for end in (server, self.request):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                answers = threading.Thread(target=forward, args=(server, self.request), daemon=True)
                answers.start()
                forward(self.request, server, log)
                answers.join()

    class Relay(socketserver.ThreadingTCPServer):
        daemon_threads = True
        request_queue_size = 64

    with Relay(("127.0.0.1", 0), Handler) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay.server_address[1]
        finally:
            relay.shutdown()
