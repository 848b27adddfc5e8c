"""Clients whose id is an address. Only the mock below is ever contacted, and no name is looked up."""

import json
import socket
import ssl
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import urllib3
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.utils import timezone
from oauth2_provider import cimd
from oauth2_provider.models import Application

from api.oauth.metadata import DocumentFetcher
from tests.api.oauth.flow import CALLBACK, works

HOST = "assistant.example"


def write_certificate(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), timezone.now()
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, HOST)])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(HOST)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + certificate.public_bytes(pem))


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetches += 1
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", "/elsewhere.json")
        self.end_headers()
        self.wfile.write(json.dumps(self.server.document).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def publisher(flow, tmp_path, monkeypatch):
    write_certificate(tmp_path / "mock.pem")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "mock.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mock.pem"))
    monkeypatch.setattr(cimd, "_resolve_and_validate", lambda host, port: ["127.0.0.1"])
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        flow.identity = {"client_id": f"https://{HOST}:{server.server_port}/client.json"}
        server.document = {**flow.identity, "client_name": "Published", "redirect_uris": [CALLBACK]}
        server.fetches, server.status = 0, 200
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_server_says_that_it_takes_them(client, owner):
    assert client.get("/.well-known/oauth-authorization-server").json()[
        "client_id_metadata_document_supported"
    ]


@pytest.mark.parametrize(
    "metadata",
    [
        {"grant_types": ["authorization_code", "urn:ietf:params:oauth:grant-type:jwt-bearer"]},
        {
            "token_endpoint_auth_method": "private_key_jwt",
            "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
        },
        {"redirect_uris": [CALLBACK, "com.example.app:/callback", "http://localhost/callback"]},
    ],
    ids=["as Claude and VS Code", "as ChatGPT", "as a native app"],
)
def test_a_client_connects_without_registering(flow, publisher, metadata):
    publisher.document.update(metadata)
    assert f"published by</dt><dd><strong>{HOST}<" in flow.browser.get(flow.address()).text
    assert works(flow.refresh(flow.tokens()))
    assert publisher.fetches == 1


@pytest.mark.parametrize(
    "metadata",
    [
        {"client_id": "https://other.example/client.json"},
        {"redirect_uris": ["https://other.example/callback"]},
        {"redirect_uris": [CALLBACK, "http://other.example/callback"]},
        {"client_name": "a\u202eb"},
        {"token_endpoint_auth_method": "private_key_jwt"},
        {"padding": "a" * 17_000},
    ],
    ids=lambda metadata: str(metadata)[:40],
)
def test_a_bad_document_gives_nothing(flow, publisher, metadata):
    publisher.document.update(metadata)
    assert flow.browser.get(flow.address()).status_code == 400
    assert publisher.fetches == 1


def test_a_redirect_is_not_followed(flow, publisher):
    publisher.status = 302
    assert flow.browser.get(flow.address()).status_code == 400
    assert publisher.fetches == 1


def test_only_a_signed_in_owner_makes_the_server_fetch(flow, publisher, client, staff_client):
    assert client.get(flow.address()).status_code == 302
    assert staff_client.get(flow.address()).status_code == 403
    assert flow.exchange("a code")["error"] == "invalid_client"
    assert flow.post("/oauth/revoke", token="a token").status_code == 401
    assert publisher.fetches == 0


def test_a_connection_outlives_its_documents_freshness(flow, publisher):
    tokens = flow.tokens()
    Application.objects.update(cimd_expires_at=timezone.now() - timedelta(days=2))
    assert works(flow.refresh(tokens))
    assert publisher.fetches == 1


@pytest.mark.parametrize(
    "addresses",
    [
        ["127.0.0.1"],
        ["10.0.0.1"],
        ["169.254.0.1"],
        ["::1"],
        ["fd00::1"],
        ["::ffff:192.168.0.1"],
        ["2000::1", "::1"],
    ],
    ids=" ".join,
)
def test_a_private_address_is_refused_before_any_connection(monkeypatch, addresses):
    found = [(None, None, None, "", (address, 443)) for address in addresses]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **options: found)
    monkeypatch.setattr(urllib3, "HTTPSConnectionPool", lambda **options: pytest.fail("It would connect."))
    with pytest.raises(cimd.CIMDError, match="non-public"):
        DocumentFetcher().fetch(f"https://{HOST}/client.json")
