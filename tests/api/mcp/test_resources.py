"""Files as resources, skills through their extension, and the interview as a prompt."""

import pytest
from mcp.extensions.skills.catalog import SkillCatalog

from api.mcp import prompts, skills
from dossier import reading
from tests.api.mcp.client import REVISIONS, Mcp

FILES = "classeur://dossier/"
QUOTES = "---\nname: quotes\ndescription: Use for a quote.\n{}---\n# Quotes, été"


@pytest.fixture(params=REVISIONS)
def mcp(request, api):
    return Mcp(api.token, request.param)


def write(api, path, body):
    return api.ok("write", path=path, body=body, base_version=0, note="A start")


def every(mcp, method, key):
    page = mcp.result(method)
    found = page[key]
    while "nextCursor" in page:
        page = mcp.result(method, cursor=page["nextCursor"])
        found += page[key]
    return found


def test_the_resources_are_the_files_that_read_lists(api, mcp, monkeypatch):
    write(api, "notes/tea.md", "Thé")
    listed = [FILES + file["path"] for file in api.ok("read", list="/")["files"]]
    monkeypatch.setattr(reading, "LIST_PAGE", 2)
    assert [resource["uri"] for resource in every(mcp, "resources/list", "resources")] == listed
    [template] = mcp.result("resources/templates/list")["resourceTemplates"]
    assert template["uriTemplate"] == FILES + "{+path}"


def test_an_agent_with_no_scope_reads_a_long_file_whole(api, make_api):
    body = "Thé vert.\n" * 3000
    write(api, "notes/tea.md", body)
    reader = Mcp(make_api("Reader", scopes=[]).token)
    [content] = reader.result("resources/read", uri=FILES + "notes/tea.md")["contents"]
    assert (content["text"], content["mimeType"], content["_meta"]["version"]) == (body, "text/markdown", 1)


@pytest.mark.parametrize("path", ["gone.md", "never.md", "../secret_key", "rules", "a b.md"])
def test_what_read_refuses_is_no_resource(api, mcp, path):
    write(api, "gone.md", "Gone")
    api.ok("delete_file", path="gone.md", base_version=1, note="Over")
    error = mcp.error("resources/read", uri=FILES + path)
    assert (error["code"], error["data"]) == (-32602, api.call("read", path=path)[1]["error"])


@pytest.mark.parametrize("method", ["resources/list", "skills/list"])
def test_a_wrong_cursor_is_refused(mcp, method):
    assert mcp.error(method, cursor="wrong")["data"]["code"] == "invalid_arguments"


def test_skills_come_by_pages_and_follow_the_dossier(api, mcp, monkeypatch):
    monkeypatch.setattr(skills, "SKILLS_A_PAGE", 1)
    write(api, "skills/bread/SKILL.md", QUOTES.format("").replace("quotes", "bread"))
    write(api, "skills/broken/SKILL.md", "# No front matter")
    write(api, "skills/Quotes/skill.md", QUOTES.format(""))
    write(api, "skills/quotes/references/Prices.md", "Ten euros")
    offered = every(mcp, "skills/list", "skills")
    assert [skill["frontmatter"]["name"] for skill in offered] == ["bread", "quotes"]
    assert mcp.result("skills/get", uri="skill://quotes/SKILL.md")["skill"] == offered[-1]
    texts = [
        mcp.result("resources/read", uri=file["uri"])["contents"][0] for file in offered[-1]["resources"]
    ]
    assert [text["text"] for text in texts] == [QUOTES.format(""), "Ten euros"]

    api.ok("delete_file", path="skills/quotes/SKILL.md", base_version=1, note="Over")
    for uri in ("skill://quotes/SKILL.md", "skill://broken/SKILL.md", FILES + "direction.md", "other:"):
        assert mcp.error("skills/get", uri=uri)["code"] == -32602


@pytest.mark.parametrize(
    ("path", "more", "loads"),
    [
        ("quotes/SKILL.md", f"compatibility: {'a' * 500}\nmetadata:\n  version: '1.0'\nmodel: [a]\n", True),
        ("quotes/skill.md", "", False),
        ("Quotes/SKILL.md", "", False),
        ("quotes/SKILL.md", f"compatibility: {'a' * 501}\n", False),
        ("quotes/SKILL.md", "compatibility: ''\n", False),
        ("quotes/SKILL.md", "compatibility: [a]\n", False),
        ("quotes/SKILL.md", "metadata:\n  version: 1.0\n", False),
        ("quotes/SKILL.md", "metadata: a\n", False),
        ("quotes/SKILL.md", "allowed-tools: [Read]\n", False),
        ("quotes/SKILL.md", "name: quotes\n", False),
        ("quotes/SKILL.md", "a: &a b\nc: *a\n", False),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_write_warns_of_the_skills_that_the_sdks_loader_rejects(api, path, more, loads):
    body = QUOTES.format(more)
    warnings = [warning["code"] for warning in write(api, f"skills/{path}", body)["warnings"]]
    if loads:
        assert (warnings, len(SkillCatalog({path: body}).skills)) == ([], 1)
    else:
        assert warnings == ["invalid_skill"]
        with pytest.raises(ValueError, match="SKILL"):
            SkillCatalog({path: body})


def test_the_interview_prompt_is_the_companys_own_skill(api, mcp):
    write(api, prompts.SKILL, "---\nname: interview-owner\n---\n# Ask about the oven")
    assert [prompt["name"] for prompt in mcp.result("prompts/list")["prompts"]] == ["interview"]
    [message] = mcp.result("prompts/get", name="interview")["messages"]
    assert "dossier.\n\n# Ask about the oven" in message["content"]["text"]
    assert mcp.error("prompts/get", name="other")["code"] == -32602

    api.ok("delete_file", path=prompts.SKILL, base_version=1, note="Over")
    assert mcp.result("prompts/list")["prompts"] == []


def test_an_agent_that_cannot_propose_files_is_offered_no_interview(api, make_api):
    write(api, prompts.SKILL, "# Ask about the oven")
    assert Mcp(make_api("Clerk", scopes=["people"]).token).result("prompts/list")["prompts"] == []
