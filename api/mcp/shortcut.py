"""Answers a well-formed tool call without the SDK's server, which would take a third of a read's time.

The SDK's own checks say what is well formed. Anything else goes to its server, to be refused in its words.
"""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from mcp.shared.inbound import InboundModernRoute, classify_inbound_request
from mcp_types import SERVER_INFO_META_KEY, CallToolRequestParams
from mcp_types.methods import validate_client_request
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from api.catalogue import OPERATIONS
from api.http import json_response
from api.mcp.methods import Question
from api.mcp.server import SERVER_INFO

JSON = "application/json"
# For each revision, what a result holds besides the tool's answer.
RESULT_FIELDS: dict[str, dict[str, Any]] = {
    "2025-06-18": {},
    "2025-11-25": {},
    "2026-07-28": {"resultType": "complete", "_meta": {SERVER_INFO_META_KEY: SERVER_INFO}},
}


def answer_tool_call(
    request: HttpRequest, call: dict[str, Any], respond: Callable[[Question], dict[str, Any]]
) -> HttpResponse | None:
    revision = request.headers.get("MCP-Protocol-Version", "")
    if not (revision in RESULT_FIELDS and _is_json_both_ways(request) and _is_request(call)):
        return None
    if revision in MODERN_PROTOCOL_VERSIONS:
        route = classify_inbound_request(call, headers=request.headers)
        if not isinstance(route, InboundModernRoute):
            return None
    try:
        validate_client_request("tools/call", revision, call["params"])
        params = CallToolRequestParams.model_validate(call["params"], by_name=False)
    except ValidationError:
        return None
    if params.name not in OPERATIONS:
        return None
    result = respond(Question("tools/call", params)) | RESULT_FIELDS[revision]
    return json_response({"jsonrpc": "2.0", "id": call["id"], "result": result})


def _is_json_both_ways(request: HttpRequest) -> bool:
    accepted = request.headers.get("Accept", "").replace(" ", "").split(",")
    return request.method == "POST" and request.content_type == JSON and JSON in accepted


def _is_request(call: dict[str, Any]) -> bool:
    id = call["id"]
    return call.get("jsonrpc") == "2.0" and (type(id) is int or (isinstance(id, str) and id.isascii()))
