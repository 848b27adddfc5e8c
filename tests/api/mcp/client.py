"""An agent's MCP client, on Django's test client."""

import json

from django.test import Client
from mcp_types import CLIENT_CAPABILITIES_META_KEY, PROTOCOL_VERSION_META_KEY
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from tests.support.api import Calls

REVISIONS = ["2025-11-25", "2026-07-28"]


class Mcp(Calls):
    def __init__(self, token, revision=REVISIONS[-1]):
        self.revision = revision
        headers = {"Authorization": f"Bearer {token}", "MCP-Protocol-Version": revision}
        self.client = Client(headers={**headers, "Accept": "application/json, text/event-stream"})

    def post(self, method, params=None, **headers):
        params = dict(params or {})
        if self.revision in MODERN_PROTOCOL_VERSIONS:
            params["_meta"] = {PROTOCOL_VERSION_META_KEY: self.revision, CLIENT_CAPABILITIES_META_KEY: {}}
            name = params.get("name") or params.get("uri")
            headers = {"Mcp-Method": method, **({"Mcp-Name": name} if name else {}), **headers}
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self.client.post("/mcp", json.dumps(message), "application/json", headers=headers)

    def result(self, method, **params):
        return self.post(method, params).json()["result"]

    def error(self, method, **params):
        return self.post(method, params).json()["error"]

    def tools(self):
        return {tool["name"]: tool for tool in self.post("tools/list").json()["result"]["tools"]}

    def call(self, operation, /, **arguments):
        response = self.post("tools/call", {"name": operation, "arguments": arguments})
        if response.status_code != 200:
            return response.status_code, response.json()
        result = response.json()["result"]
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        assert result["isError"] == ("error" in result["structuredContent"])
        return 400 if result["isError"] else 200, result["structuredContent"]
