"""The catalogue as an OpenAPI 3.1 document, and each operation's arguments as plain JSON Schema."""

import threading
from functools import cache
from typing import Any

from django.utils import translation
from drf_spectacular.generators import SchemaGenerator

from api.catalogue import OPERATIONS
from office.catalogue.operation import Operation

PREFIX = "/api/v1"
Schema = dict[str, Any]
# drf-spectacular fails when two threads start it together.
_generating = threading.Lock()


def openapi() -> Schema:
    """In the active language."""
    with _generating:
        return _generated(translation.get_language())[0]


def arguments_schema(operation: Operation) -> Schema:
    """One flat object with no `$ref`, in the active language."""
    with _generating:
        return _generated(translation.get_language())[1][operation.name]


@cache
def _generated(language: str) -> tuple[Schema, dict[str, Schema]]:
    document: Schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    shapes = document["components"].get("schemas", {})
    arguments = {}
    for operation in OPERATIONS.values():
        entry = document["paths"][PREFIX + operation.route][operation.method.lower()]
        described = entry["responses"].pop("arguments").get("content", {}).get("application/json", {})
        given = _inlined(described.get("schema", {}), shapes)
        schema = {"type": "object", "properties": {}, **given, "additionalProperties": False}
        entry.update(_placed_arguments(operation, schema), security=[{"token": []}])
        arguments[operation.name] = schema
    for operation in OPERATIONS.values():
        shapes.pop(operation.arguments.__name__, None)
    return document, arguments


def _placed_arguments(operation: Operation, arguments: Schema) -> Schema:
    required = arguments.get("required", [])
    parameters, in_body = [], {}
    for name, schema in arguments["properties"].items():
        in_route = f"{{{name}}}" in operation.route
        if not (in_route or operation.in_query):
            in_body[name] = schema
            continue
        as_json = schema.get("type") in ("object", "array")
        value = {"content": {"application/json": {"schema": schema}}} if as_json else {"schema": schema}
        parameters.append(
            {"name": name, "in": "path" if in_route else "query", "required": name in required, **value}
        )
    if not in_body:
        return {"parameters": parameters}
    body = {**arguments, "properties": in_body, "required": [name for name in required if name in in_body]}
    content = {"application/json": {"schema": body}}
    return {"parameters": parameters, "requestBody": {"required": bool(body["required"]), "content": content}}


def _inlined(schema: Any, shapes: dict[str, Schema]) -> Any:
    if isinstance(schema, list):
        return [_inlined(item, shapes) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(shapes[schema["$ref"].rpartition("/")[2]], shapes)
    return {key: _inlined(value, shapes) for key, value in schema.items() if not key.startswith("x-spec")}
