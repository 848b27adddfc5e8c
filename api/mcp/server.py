"""The SDK's server, the same over HTTP and stdio. It speaks the protocol, and asks Django for each answer."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import mcp_types as types
from django.conf import settings
from mcp.extensions.skills.types import EXTENSION_ID, GET_SKILL, LIST_SKILLS, GetSkillResult, ListSkillsResult
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError
from pydantic import BaseModel

from api.catalogue import OPERATIONS
from api.mcp.methods import Question
from office.refusals import Refusal

Ask = Callable[[Question], Awaitable[dict[str, Any]]]
SERVER_INFO: dict[str, Any] = {
    "name": "classeur",
    "title": "Classeur",
    "version": settings.SPECTACULAR_SETTINGS["VERSION"],
}
METHODS: dict[str, tuple[type[BaseModel], type[BaseModel]]] = {
    "tools/list": (types.PaginatedRequestParams, types.ListToolsResult),
    "tools/call": (types.CallToolRequestParams, types.CallToolResult),
    "resources/list": (types.PaginatedRequestParams, types.ListResourcesResult),
    "resources/templates/list": (types.PaginatedRequestParams, types.ListResourceTemplatesResult),
    "resources/read": (types.ReadResourceRequestParams, types.ReadResourceResult),
    "prompts/list": (types.PaginatedRequestParams, types.ListPromptsResult),
    "prompts/get": (types.GetPromptRequestParams, types.GetPromptResult),
    LIST_SKILLS.name: (LIST_SKILLS.params_type, ListSkillsResult),
    GET_SKILL.name: (GET_SKILL.params_type, GetSkillResult),
}


def build_server(ask: Ask) -> Server[Any]:
    server: Server[Any] = Server(
        **SERVER_INFO,
        # No argument is mirrored in a header. Unless told, the SDK lists every tool on every call.
        get_tool_input_schema=lambda name: None,
    )
    # The only middleware is OpenTelemetry's.
    server.middleware.clear()
    server.extensions[EXTENSION_ID] = {}
    for method, (params_type, result_type) in METHODS.items():
        server.add_request_handler(method, params_type, partial(_handle, ask, result_type))
    return server


async def _handle(ask: Ask, result_type: type[BaseModel], context: Any, params: Any) -> BaseModel:
    if context.method == "tools/call" and params.name not in OPERATIONS:
        raise MCPError(code=types.INVALID_PARAMS, message="Unknown tool. They are all in tools/list.")
    try:
        return result_type.model_validate(await ask(Question(context.method, params)))
    except Refusal as refusal:
        code = types.INVALID_PARAMS if refusal.status in (400, 404) else types.INTERNAL_ERROR
        raise MCPError(code=code, message=refusal.message, data=refusal.as_json()["error"]) from None
