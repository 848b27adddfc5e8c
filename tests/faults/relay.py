"""Stands between a server and the test database, so that a test can take the database away."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, host, port):
        super().__init__(("127.0.0.1", 0), Passage)
        self.target = (host, port)
        self.port = self.server_address[1]
        self.is_cut = False
        self.clients = set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @contextmanager
    def cut(self):
        self.is_cut = True
        for client in list(self.clients):
            hang_up(client)
        try:
            yield
        finally:
            self.is_cut = False


class Passage(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.clients.add(self.request)
        if not self.server.is_cut:
            with socket.create_connection(self.server.target) as database:
                threading.Thread(target=pass_on, args=(database, self.request), daemon=True).start()
                pass_on(self.request, database)
        self.server.clients.discard(self.request)


def pass_on(source, destination):
    with suppress(OSError):
        destination.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            destination.sendall(data)
    hang_up(destination)


def hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
