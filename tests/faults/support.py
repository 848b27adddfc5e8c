import http.client
import json
import re
import socket
import time
from collections import Counter
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.support import OWNER_EMAIL, PASSWORD
from tests.support.api import Calls

WRITERS = 32
MIB = 1024 * 1024


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def send(server, method, url, body=None, headers=None):
    """Sends the whole request before it listens, as most clients do. An iterator goes in chunks."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    try:
        connection.request(method, url, body, headers or {})
        response = connection.getresponse()
        response.url, response.text = url, response.read().decode()
        return response
    finally:
        connection.close()


def half_sent(port, method, url, headers, part):
    """The connection of a request whose sender has gone silent."""
    lines = [f"{method} {url} HTTP/1.1", *(f"{k}: {v}" for k, v in {"Host": "127.0.0.1", **headers}.items())]
    connection = socket.create_connection(("127.0.0.1", port), timeout=60)
    connection.sendall("\r\n".join([*lines, "", ""]).encode() + part)
    return connection


def form_of(page):
    """What an import's preview sends if nothing is touched, but for its token."""
    hidden = re.findall(r'<input type="hidden" name="(previewed|answers)" value="([^"]*)"', page.text)
    return dict(hidden + re.findall(r'(?s)<select name="(column_\d+)".*?value="([^"]*)" selected', page.text))


def bearer(token):
    return {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}


def tool_call(name, arguments):
    params = {"name": name, "arguments": arguments}
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})


def outcomes(results):
    """How many calls succeeded, and how many got each refusal."""
    return Counter(answer["error"]["code"] if status >= 400 else "ok" for status, answer in results)


class Mcp(Calls):
    def __init__(self, server, token):
        self.server = server
        self.token = token

    def call(self, operation, /, **arguments):
        response = send(self.server, "POST", "/mcp", tool_call(operation, arguments), bearer(self.token))
        assert response.status == 200, response.text
        result = json.loads(response.text)["result"]
        return 400 if result["isError"] else 200, result["structuredContent"]


class Owner:
    """The owner's browser. `headers` are what a proxy adds on the way."""

    def __init__(self, server, headers=None, cookies=None):
        self.server = server
        self.added = headers or {}
        self.cookies = SimpleCookie(cookies)

    def at(self, server):
        return Owner(server, self.added, self.cookies)

    def headers(self):
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        return {**self.added, "Cookie": cookies, "Content-Type": "application/x-www-form-urlencoded"}

    def csrf_token(self):
        return next(cookie.value for name, cookie in self.cookies.items() if name.endswith("csrftoken"))

    def form(self, **fields):
        return urlencode({"csrfmiddlewaretoken": self.csrf_token(), **fields})

    def get(self, url):
        return send(self.server, "GET", url, headers=self.headers())

    def post(self, url, **fields):
        return send(self.server, "POST", url, self.form(**fields), self.headers())

    def follow(self, response):
        """To the page that it ends on, past any job's progress."""
        while response.status == 302 or "Refresh" in response.headers:
            time.sleep(0.2 * (response.status != 302))
            response = self.get(response.headers["Location"] or response.url)
        return response

    def upload(self, url, name, content, /, sent=bytes, **fields):
        fields |= {"csrfmiddlewaretoken": self.csrf_token(), "file": ContentFile(content, name)}
        headers = {**self.headers(), "Content-Type": MULTIPART_CONTENT}
        return send(self.server, "POST", url, sent(encode_multipart(BOUNDARY, fields)), headers)

    def sign_in(self):
        self._keep_cookies(self.get("/admin/login/"))
        response = self.post("/admin/login/", login=OWNER_EMAIL, password=PASSWORD)
        assert response.status == 302, response.text
        self._keep_cookies(response)
        return self

    def decide(self, proposal, decision="yes"):
        return self.post(f"/admin/proposals/{proposal['id']}/", decision=decision)

    def _keep_cookies(self, response):
        for cookie in response.headers.get_all("Set-Cookie"):
            self.cookies.load(cookie)
