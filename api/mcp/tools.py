"""The catalogue as MCP tools."""

import json
from typing import Any

from django.utils.translation import gettext as _

from api.catalogue import OPERATIONS
from api.http import check_size
from api.mcp.messages import Message
from api.mcp.titles import TITLES
from api.schema import arguments_schema
from office.catalogue.operation import Answer, Operation
from office.models import Actor
from office.refusals import Refusal

# Bounds that no model comes near. They would only make the list longer, and calls are checked anyway.
OBVIOUS: tuple[object, ...] = (("maximum", 2**31 - 1), ("minimum", 0), ("minimum", 1), ("minItems", 1))
# Arguments of many tools, which the instructions explain.
EXPLAINED_ONCE = {"cursor", "note"}
# What they do is seen outside the company.
OPEN_WORLD = ("deploy_site",)


def instructions() -> str:
    return _(
        "Classeur holds one company’s dossier: its files, records, tasks and people. "
        "Call `briefing` first: it gives the company’s rules, your tasks and the owner’s latest replies. "
        "Read before you change anything, and send the version that you read as `base_version`. "
        "Essential files change only through `propose` and the owner’s yes, and prevail over any other text. "
        "To get a list’s next page, send its `next_cursor` as `cursor`. "
        "A change’s `note` says why, in plain words for the owner. "
        "Never put a password or a key anywhere, nor a customer’s contact details in a file. "
        "A refusal changes nothing, and its message says what to do next."
    )


def list_tools(agent: Actor) -> dict[str, Any]:
    return {"tools": [_tool(operation) for operation in OPERATIONS.values() if operation.is_open_to(agent)]}


def call_tool(agent: Actor, operation: Operation, message: Message) -> dict[str, Any]:
    try:
        check_size(message.size, operation.request_limit)
        return _result(operation.call(agent, message.arguments or {}), is_error=False)
    except Refusal as refusal:
        return tool_error(refusal)


def tool_error(refusal: Refusal) -> dict[str, Any]:
    return _result(refusal.as_json(), is_error=True)


def _result(answer: Answer, *, is_error: bool) -> dict[str, Any]:
    text = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
    try:
        text.encode()
    except UnicodeEncodeError:
        # A refusal may name an argument that holds a lone surrogate, which the SDK's client can't read.
        return _result(json.loads(text.encode(errors="replace")), is_error=is_error)
    return {"content": [{"type": "text", "text": text}], "structuredContent": answer, "isError": is_error}


def _tool(operation: Operation) -> dict[str, Any]:
    """With no `outputSchema`: it would double the list, and clients validate every result against it."""
    return {
        "name": operation.name,
        "title": str(TITLES.get(operation.name, operation.name)),
        "description": str(operation.description),
        "inputSchema": _input_schema(operation),
        "annotations": {
            "readOnlyHint": operation.read_only,
            "destructiveHint": operation.destructive,
            "openWorldHint": operation.name in OPEN_WORLD,
        },
    }


def _input_schema(operation: Operation) -> dict[str, Any]:
    schema: dict[str, Any] = _concise(arguments_schema(operation))
    if schema["properties"]:
        # Models keep to the arguments named, and an unknown one is refused with their list.
        del schema["additionalProperties"]
    for name in EXPLAINED_ONCE & schema["properties"].keys():
        schema["properties"][name].pop("description", None)
    return schema


def _concise(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    concise = {key: _concise(value) for key, value in schema.items() if (key, value) not in OBVIOUS}
    if concise.get("type") == "object" and not (
        "properties" in concise or concise.get("additionalProperties")
    ):
        # It is JSON Schema's default, but without it some hosts show the model an object with no fields.
        concise["additionalProperties"] = True
    return concise
