from datetime import timedelta

import pytest
from django.utils import timezone
from oauth2_provider.models import Application

from api.oauth.connections import disconnect
from api.oauth.endpoints import REGISTRATIONS_AN_HOUR
from api.oauth.models import Connection
from tests.api.oauth.flow import Flow, register, works

pytestmark = pytest.mark.usefixtures("owner")


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1:8000"])
def test_a_bare_address_leads_to_the_endpoints(client, host):
    challenge = client.post("/mcp", headers={"Host": host})["WWW-Authenticate"]
    assert challenge == f'Bearer resource_metadata="http://{host}/.well-known/oauth-protected-resource/mcp"'
    resource = client.get("/.well-known/oauth-protected-resource/mcp", headers={"Host": host}).json()
    assert resource["resource"] == f"http://{host}/mcp"
    server = client.get("/.well-known/oauth-authorization-server", headers={"Host": host}).json()
    assert resource["authorization_servers"] == [server["issuer"]]
    assert server["registration_endpoint"] == f"http://{host}/oauth/register"
    assert server["code_challenge_methods_supported"] == ["S256"]
    assert server["grant_types_supported"] == ["authorization_code", "refresh_token"]
    assert "none" in server["token_endpoint_auth_methods_supported"]


@pytest.mark.parametrize(
    "redirect_uri",
    [
        "com.example.app:/oauth2redirect",
        "com.example.app://callback",
        "cursor://anysphere.cursor-mcp/oauth/callback",
        "http://localhost:3118/callback",
        "http://[::1]:8/",
    ],
)
def test_desktop_clients_can_connect(owner_client, redirect_uri):
    assert works(Flow(owner_client, redirect_uri).tokens())


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_a_loopback_port_may_vary(owner_client, host):
    flow = Flow(owner_client, f"http://{host}:4000/callback")
    flow.redirect_uri = f"http://{host}:5000/callback"
    assert works(flow.tokens())


def test_a_client_with_a_secret_must_show_it(owner_client):
    flow = Flow(owner_client, token_endpoint_auth_method="client_secret_post")
    code = flow.code()
    assert flow.exchange(code, client_secret="wrong")["error"] == "invalid_client"
    assert works(flow.exchange(code))


def test_a_secret_comes_with_its_expiry_and_the_method_asked():
    registered = register(token_endpoint_auth_method="client_secret_post").json()
    assert registered["client_secret_expires_at"] == 0
    assert registered["token_endpoint_auth_method"] == "client_secret_post"
    assert not {"client_secret", "client_secret_expires_at"} & set(register().json())


def test_other_grants_are_left_out():
    registered = register(grant_types=["authorization_code", "client_credentials"]).json()
    assert registered["grant_types"] == ["authorization_code", "refresh_token"]


@pytest.mark.parametrize(
    "metadata",
    [
        {"redirect_uris": []},
        {"redirect_uris": "https://assistant.example/"},
        {"redirect_uris": [7]},
        {"redirect_uris": ["http://assistant.example/"]},
        {"redirect_uris": ["https://a.example/ http://assistant.example/"]},
        {"redirect_uris": ["https://assistant.example@other.example/"]},
        {"redirect_uris": ["https://аssistant.example/"]},
        {"redirect_uris": ["https://assistant.example:port/"]},
        {"redirect_uris": ["javascript:alert(1)"]},
        {"redirect_uris": ["file:/etc/hosts"]},
        {"redirect_uris": ["com.example.app:/a", "data:/com.example.app:/a"]},
        {"client_name": "a\0b"},
        {"client_name": "a\u202eb"},
        {"client_name": ["a"]},
        {"client_name": "a" * 300},
        {"grant_types": ["client_credentials"]},
        {"token_endpoint_auth_method": ["none"]},
    ],
)
def test_bad_metadata_is_refused(metadata):
    response = register(**metadata)
    assert response.status_code == 400
    assert response.json()["error"] in ("invalid_redirect_uri", "invalid_client_metadata")
    assert not Application.objects.exists()


def test_registration_is_rate_limited():
    assert {register().status_code for _ in range(REGISTRATIONS_AN_HOUR)} == {201}
    refused = register()
    assert refused.status_code == 429
    assert int(refused["Retry-After"]) > 0


def test_only_clients_that_were_never_allowed_are_cleared(owner, flow):
    flow.tokens()
    disconnect(actor=owner, connection=Connection.objects.get())
    register(client_name="Never allowed")
    Application.objects.update(created=timezone.now() - timedelta(days=2))
    register(client_name="Recent")
    assert sorted(Application.objects.values_list("name", flat=True)) == ["Assistant", "Recent"]


def test_a_client_cannot_change_its_registration(client, flow):
    address = flow.registration["registration_client_uri"]
    headers = {"Authorization": f"Bearer {flow.registration['registration_access_token']}"}
    assert client.get(address, headers=headers).status_code == 200
    assert (
        client.put(address, {"client_name": "Other"}, "application/json", headers=headers).status_code == 405
    )
