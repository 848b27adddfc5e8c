"""Serves a model on the socket that it inherits, and ends when its standard input closes."""

import json
import os
import secrets
import signal
import socket
import sys
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dossier.search.local_model.encoder import Encoder

LARGEST_REQUEST = 1024 * 1024
SECONDS_BETWEEN_TRIES = 60


class ModelServer(ThreadingHTTPServer):
    encoder: "Encoder | None" = None

    def load(self, model: str) -> None:
        """The first time, this downloads it. Searches go by words meanwhile."""
        from dossier.search.local_model.encoder import Encoder

        while self.encoder is None:
            try:
                self.encoder = Encoder(model)
            except Exception as error:
                print(f"Search by meaning must wait: {model} did not load ({error}).", file=sys.stderr)
                time.sleep(SECONDS_BETWEEN_TRIES)

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A search that has waited long enough hangs up.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Embeddings(BaseHTTPRequestHandler):
    server: ModelServer
    timeout = 10

    def do_POST(self) -> None:
        key = f"Bearer {os.environ['CLASSEUR_EMBEDDINGS_KEY']}"
        texts = self.read_texts()
        if not secrets.compare_digest(self.headers.get("Authorization", "").encode(), key.encode()):
            self.send_error(HTTPStatus.UNAUTHORIZED)
        elif self.path != "/v1/embeddings" or texts is None:
            self.send_error(HTTPStatus.BAD_REQUEST)
        elif not (encoder := self.server.encoder):
            self.send_error(HTTPStatus.SERVICE_UNAVAILABLE)
        else:
            data = [{"index": index, "embedding": encoder.encode(text)} for index, text in enumerate(texts)]
            self.send_json({"object": "list", "data": data})

    def read_texts(self) -> list[str] | None:
        try:
            length = min(max(int(self.headers["Content-Length"]), 0), LARGEST_REQUEST)
            texts = json.loads(self.rfile.read(length))["input"]
        except (ValueError, TypeError, KeyError):
            return None
        return texts if isinstance(texts, list) and all(isinstance(text, str) for text in texts) else None

    def send_json(self, answer: dict[str, Any]) -> None:
        body = json.dumps(answer).encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_arguments: Any) -> None:
        """No access log."""


def main() -> None:
    # Ctrl-C is the parent's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    listener = socket.socket(fileno=int(sys.argv[1]))
    server = ModelServer(listener.getsockname(), Embeddings, bind_and_activate=False)
    server.socket = listener
    threading.Thread(target=server.serve_forever, daemon=True).start()
    threading.Thread(target=server.load, args=[os.environ["CLASSEUR_EMBEDDINGS_MODEL"]], daemon=True).start()
    sys.stdin.read()
    # Without waiting for a download's threads.
    os._exit(0)


main()
