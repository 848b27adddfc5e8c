"""A stand-in for an embeddings endpoint, which speaks the real protocol and needs no model."""

import json
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Words that it takes for the same. Any other word means only itself.
SYNONYMS = {"oven": "kiln", "furnace": "kiln", "holiday": "leave", "vacation": "leave"}


class StandInEndpoint(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.dimensions = 384
        self.requests = []
        # Called with the handler and the texts. Where it gives True, it has done the answering.
        self.interfere = lambda handler, texts: False
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def texts(self):
        return [text for request in self.requests for text in request["input"]]

    def vector(self, text):
        vector = [0] * self.dimensions
        for word in re.findall(r"\w+", text.lower()):
            vector[zlib.crc32(SYNONYMS.get(word, word).encode()) % self.dimensions] += 1
        return vector

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({**request, "path": self.path, "key": self.headers["Authorization"]})
        if not self.server.interfere(self, request["input"]):
            vectors = map(self.server.vector, request["input"])
            data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
            # The protocol promises indexes, not an order.
            self.answer(json.dumps({"data": data[::-1]}))

    def answer(self, body, status=200):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())
        return True

    def log_message(self, *arguments):
        pass
