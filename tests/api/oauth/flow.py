"""An OAuth client, step by step."""

import base64
import hashlib
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.test import Client

from tests.api.mcp.client import Mcp

CALLBACK = "https://assistant.example/callback"
VERIFIER = "a verifier of more than forty-three characters".replace(" ", "-")
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
NEW_AGENT = {"name": "Assistant", "scopes": ["files", "records", "people", "sites"]}


def register(http=None, **metadata):
    usual = {"client_name": "Assistant", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
    return (http or Client()).post("/oauth/register", {**usual, **metadata}, "application/json")


def query_of(address):
    return dict(parse_qsl(urlsplit(address).query))


def works(tokens):
    return Mcp(tokens["access_token"]).call("history")[0] == 200


class Flow:
    def __init__(self, browser, redirect_uri=CALLBACK, **metadata):
        self.browser = browser
        self.redirect_uri = redirect_uri
        self.registration = register(redirect_uris=[redirect_uri], **metadata).json()
        self.identity = {k: v for k, v in self.registration.items() if k in ("client_id", "client_secret")}

    def address(self, **changes):
        asked = {
            "response_type": "code",
            "client_id": self.identity["client_id"],
            "redirect_uri": self.redirect_uri,
            "state": "a state",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "resource": "http://testserver/mcp",
            **changes,
        }
        return "/oauth/authorize?" + urlencode({k: v for k, v in asked.items() if v is not None})

    def code(self, form=NEW_AGENT, **changes):
        return query_of(self.browser.post(self.address(**changes), form)["Location"])["code"]

    def post(self, path, **form):
        body = urlencode({**self.identity, **form})
        return Client().post(path, body, "application/x-www-form-urlencoded")

    def exchange(self, code, **changes):
        form = {"code": code, "redirect_uri": self.redirect_uri, "code_verifier": VERIFIER, **changes}
        return self.post("/oauth/token", grant_type="authorization_code", **form).json()

    def tokens(self, form=NEW_AGENT, **changes):
        return self.exchange(self.code(form, **changes))

    def refresh(self, tokens, **changes):
        form = {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"], **changes}
        return self.post("/oauth/token", **form).json()
