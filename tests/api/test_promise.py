"""A program written against the released schema keeps working. Never edit the fixture."""

import copy
import json
from pathlib import Path

import pytest

from api.schema import openapi

PROMISED = json.loads((Path(__file__).parents[1] / "fixtures" / "released-openapi.json").read_text("utf-8"))
UPPER_BOUNDS = ("maximum", "maxLength", "maxItems")
LOWER_BOUNDS = ("minimum", "minLength", "minItems")


def resolved(schema, document):
    if "allOf" in schema:
        return resolved(schema["allOf"][0], document)
    return (
        document["components"]["schemas"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    )


def types(schema):
    return {schema["type"]} if isinstance(schema.get("type"), str) else set(schema.get("type", ["any"]))


def calls(document):
    """Each operation's route, its arguments as one object, and its answers."""
    for route, methods in document["paths"].items():
        for method, entry in methods.items():
            body = (
                entry.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            )
            given = {
                "properties": dict(body.get("properties", {})),
                "required": list(body.get("required", [])),
            }
            for parameter in entry["parameters"]:
                given["properties"][parameter["name"]] = (
                    parameter.get("schema") or parameter["content"]["application/json"]["schema"]
                )
                given["required"] += [parameter["name"]] if parameter["required"] else []
            answers = {
                status: answer["content"]["application/json"]["schema"]
                for status, answer in entry["responses"].items()
            }
            yield f"{entry['operationId']} {method} {route}", (given, answers)


def narrowed_arguments(old, new, place):
    refuses_more = [
        "type" in new and not types(old) <= types(new),
        set(new.get("required", [])) - set(old.get("required", [])),
        "enum" in new and not set(old.get("enum", [None])) <= set(new["enum"]),
        *(new[bound] < old.get(bound, float("inf")) for bound in UPPER_BOUNDS if bound in new),
        *(new[bound] > old.get(bound, float("-inf")) for bound in LOWER_BOUNDS if bound in new),
    ]
    if any(refuses_more):
        yield place
    yield from inside(old, new, place, narrowed_arguments)


def narrowed_answers(old, new, place, document):
    old, new = resolved(old, PROMISED), resolved(new, document)
    if ("type" in old and not types(new) <= types(old)) or set(old.get("required", [])) - set(
        new.get("required", [])
    ):
        yield place
    yield from inside(old, new, place, lambda *parts: narrowed_answers(*parts, document))


def inside(old, new, place, compare):
    for name, schema in old.get("properties", {}).items():
        kept = new.get("properties", {}).get(name)
        yield from [f"{place}.{name}"] if kept is None else compare(schema, kept, f"{place}.{name}")
    if "items" in old:
        yield from compare(old["items"], new.get("items", {}), f"{place}[]")


def breaks(document):
    current = dict(calls(document))
    for name, (arguments, answers) in calls(PROMISED):
        if name not in current or answers.keys() - current[name][1].keys():
            yield name
            continue
        yield from narrowed_arguments(arguments, current[name][0], name)
        for status, answer in answers.items():
            yield from narrowed_answers(answer, current[name][1][status], f"{name} {status}", document)


def test_the_api_drops_and_narrows_nothing_that_it_promised():
    assert list(breaks(openapi())) == []


def write_arguments(document):
    return document["paths"]["/api/v1/files"]["put"]["requestBody"]["content"]["application/json"]["schema"]


@pytest.mark.parametrize(
    "narrow",
    [
        lambda document: document["paths"].pop("/api/v1/history"),
        lambda document: write_arguments(document)["properties"].pop("note"),
        lambda document: write_arguments(document)["required"].append("reason"),
        lambda document: write_arguments(document)["properties"]["body"].update(maxLength=10),
        lambda document: document["components"]["schemas"]["Actor"]["properties"].pop("name"),
        lambda document: document["components"]["schemas"]["Event"]["properties"]["id"].update(
            type="integer"
        ),
    ],
)
def test_a_break_is_noticed(narrow):
    document = copy.deepcopy(PROMISED)
    narrow(document)
    assert list(breaks(document))
