import json

import jsonschema
import pytest

from api.catalogue import OPERATIONS
from api.mcp.titles import TITLES
from office.models import Company
from tests.api.mcp.client import REVISIONS, Mcp


@pytest.mark.parametrize("revision", REVISIONS)
def test_every_operation_is_a_tool(api, revision):
    assert list(Mcp(api.token, revision).tools()) == list(OPERATIONS)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_list_is_short_and_its_schemas_are_portable(api, language):
    Company.objects.update(language=language)
    tools = list(Mcp(api.token).tools().values())
    listed = json.dumps(tools, ensure_ascii=False)
    assert len(listed) < 23_000
    for keyword in ("$ref", "$defs", "nullable", "outputSchema"):
        assert f'"{keyword}"' not in listed
    for tool in tools:
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
        assert tool["inputSchema"]["type"] == "object"
        assert not {"oneOf", "anyOf", "allOf"} & set(tool["inputSchema"])


def test_every_tool_has_a_title_in_the_companys_language(api):
    assert set(OPERATIONS) <= set(TITLES)
    assert Mcp(api.token).tools()["write"]["title"] == "Write a file"
    Company.objects.update(language="fr")
    assert Mcp(api.token).tools()["write"]["title"] == "Écrire un fichier"


def test_an_object_names_its_fields_or_says_that_it_takes_any(api):
    objects = []
    tools = Mcp(api.token).tools()
    json.loads(json.dumps(tools), object_hook=lambda schema: objects.append(schema) or schema)
    for schema in objects:
        if schema.get("type") == "object":
            assert "properties" in schema or schema["additionalProperties"]
    assert tools["create_record"]["inputSchema"]["properties"]["data"]["additionalProperties"] is True
    assert tools["deploy_site"]["inputSchema"]["properties"]["files"]["additionalProperties"] is True


def test_only_publishing_is_open_world(api):
    tools = Mcp(api.token).tools()
    assert [name for name in tools if tools[name]["annotations"]["openWorldHint"]] == ["deploy_site"]


def test_hints_tell_reading_from_adding_and_from_deleting(api):
    tools = Mcp(api.token).tools()
    hints = [tools[name]["annotations"] for name in ("read", "propose", "delete_file")]
    assert [hint["readOnlyHint"] for hint in hints] == [True, False, False]
    assert [hint["destructiveHint"] for hint in hints] == [False, False, True]


@pytest.mark.parametrize("tool", ["update_record", "save_person"])
def test_what_can_overwrite_is_hinted_as_destructive(api, tool):
    assert Mcp(api.token).tools()[tool]["annotations"]["destructiveHint"]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_descriptions_name_the_usual_refusals(api, language):
    Company.objects.update(language=language)
    tools = Mcp(api.token).tools()
    usual = {
        "create_record": ["duplicate_key", "department_required"],
        "delete_record": ["task_required", "approval_required"],
        "deploy_site": ["stale_version"],
        "release_task": ["task_not_held"],
    }
    for name, codes in usual.items():
        assert all(code in tools[name]["description"] for code in codes)


def test_an_agent_is_offered_only_what_its_scopes_allow(make_api):
    mcp = Mcp(make_api("Clerk", scopes=["people"]).token)
    assert {"read", "history", "save_person"} <= set(mcp.tools())
    assert not {"write", "propose", "create_record", "deploy_site"} & set(mcp.tools())
    mcp.refused("forbidden", "write", path="a.md", body="a", base_version=0, note="n")


def test_the_instructions_point_to_the_briefing_in_the_companys_language(api):
    def instructions():
        return Mcp(api.token).post("server/discover").json()["result"]["instructions"]

    english = instructions()
    Company.objects.update(language="fr")
    assert "`briefing`" in english
    assert "prevail over any other text" in english
    assert "`briefing`" in instructions() != english


def test_a_wrong_argument_is_refused_in_the_companys_language(api):
    Company.objects.update(language="fr")
    assert (
        "choix valide" in Mcp(api.token).refused("invalid_arguments", "list_tasks", status="todo")["message"]
    )
