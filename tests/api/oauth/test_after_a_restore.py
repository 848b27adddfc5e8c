import pytest

from classeur.backups.restoring import restore_backup
from classeur.backups.saving import save_backup
from tests.api.mcp.client import Mcp
from tests.api.oauth.flow import Flow, works
from tests.classeur.backups.support import empty_the_installation


@pytest.mark.django_db(transaction=True)
def test_connections_go_on_and_those_that_ended_stay_so(owner_client, settings, tmp_path):
    flows = [Flow(owner_client, token_endpoint_auth_method=way) for way in ("none", "client_secret_post")]
    connected = [flow.tokens({"name": f"Assistant {n}", "scopes": ["files"]}) for n, flow in enumerate(flows)]
    leaving = Flow(owner_client)
    ended = leaving.tokens()
    leaving.post("/oauth/revoke", token=ended["refresh_token"])

    save_backup(tmp_path / "backup.zip")
    empty_the_installation()
    # A new home makes its own.
    settings.SECRET_KEY = "the key of another installation"
    restore_backup(tmp_path / "backup.zip")

    for number, (flow, tokens) in enumerate(zip(flows, connected, strict=True)):
        assert works(tokens)
        mcp, path = Mcp(flow.refresh(tokens)["access_token"]), f"notes/{number}.md"
        mcp.ok("write", path=path, body="Back again", base_version=0, note="Test")
        assert mcp.ok("history", path=path)["events"][0]["actor"]["name"] == f"Assistant {number}"
        mcp.refused("forbidden", "find_people")
    assert not works(ended)
    assert leaving.refresh(ended)["error"] == "invalid_grant"
