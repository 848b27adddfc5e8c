"""A small mail server and a small web hook on loopback, which keep what they are sent."""

import base64
import email
import email.policy
import json
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import StreamRequestHandler, ThreadingTCPServer


class Receiver(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.port = self.server_address[1]
        self.received = []
        self.refusing = False
        self.asked = threading.Event()
        self.may_answer = threading.Event()
        self.may_answer.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.may_answer.set()
        self.shutdown()
        self.server_close()


class Mail(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        while line := self.rfile.readline():
            self.answer(line[:4].upper(), line)

    def answer(self, verb, line):
        if verb == b"DATA":
            self.wfile.write(b"354 go on\r\n")
            text = b"".join(iter(self.rfile.readline, b".\r\n"))
            self.server.received.append(email.message_from_bytes(text, policy=email.policy.default))
        refused = verb == b"RCPT" and self.server.refusing
        self.wfile.write(b"550 no\r\n" if refused else b"221 bye\r\n" if verb == b"QUIT" else b"250 ok\r\n")


class SecureMail(Mail):
    """As a provider's: it takes a password only once the line is encrypted, and mail only after that."""

    is_signed_in = False

    def handle(self):
        # A client that distrusts the certificate hangs up.
        with suppress(OSError):
            if self.server.encryption == "tls":
                self.encrypt()
            super().handle()
        self.request.close()

    def encrypt(self):
        self.request = self.server.context.wrap_socket(self.request, server_side=True)
        self.setup()

    def answer(self, verb, line):
        is_encrypted = isinstance(self.request, ssl.SSLSocket)
        if verb == b"EHLO":
            self.wfile.write(
                b"250-hello\r\n" + (b"250 AUTH PLAIN\r\n" if is_encrypted else b"250 STARTTLS\r\n")
            )
        elif verb == b"STAR":
            self.wfile.write(b"220 go on\r\n")
            self.encrypt()
        elif verb == b"AUTH":
            self.server.sign_ins.append(base64.b64decode(line.split()[2]).decode().split("\0")[1:])
            self.is_signed_in = is_encrypted and self.server.sign_ins[-1] == self.server.account
            self.wfile.write(b"235 welcome\r\n" if self.is_signed_in else b"535 no\r\n")
        elif self.is_signed_in or verb == b"QUIT":
            super().answer(verb, line)
        else:
            self.wfile.write(b"530 sign in first\r\n")


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        notice = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.set()
        self.server.may_answer.wait()
        if not self.server.refusing:
            self.server.received.append(notice)
        self.send_response(404 if self.server.refusing else 200)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def mail_server(settings, handler=Mail):
    with Receiver(handler) as receiver:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = receiver.server_address
        yield receiver
