import json

import pytest

from dossier.services import write_file
from office.company import current_company
from office.refusals import Refusal
from tests.support import KEY


def test_only_a_leading_bom_and_crlf_are_altered(api, write):
    write("a.md", "\ufeff  a\r\nb\rc\ufeff e\u0301 \n\n")
    assert api.ok("read", path="a.md")["body"] == "  a\nb\rc\ufeff e\u0301 \n\n"


def test_the_limit_counts_code_points_after_that(api, write, refused_write):
    write("a.md", "\ufeff" + "😀\r\n" * 100_000)
    assert api.ok("read", path="a.md")["length"] == 200_000
    error = refused_write("invalid_body", body="a" * 200_001)
    assert (error["length"], error["limit"]) == (200_001, 200_000)


@pytest.mark.parametrize("body", ["", "\ufeff", "a\x00", "a\ud800"], ids=ascii)
def test_an_empty_or_unstorable_body_is_refused(refused_write, body):
    refused_write("invalid_body", body=body)


@pytest.mark.parametrize(
    ("body", "line", "column"), [('{\n  "a": ,\n}', 2, 8), ("[NaN]", 1, 2), ("[" * 65 + "]" * 65, 1, 65)]
)
def test_a_json_file_must_be_json(refused_write, body, line, column):
    error = refused_write("invalid_json", "a.json", body)
    assert (error["line"], error["column"]) == (line, column)


def test_a_move_cannot_make_text_into_json(api, write):
    write("a.md")
    api.refused("invalid_json", "move_file", path="a.md", to="a.json", base_version=1, note="Test")


@pytest.mark.parametrize("missing", ["path", "body", "base_version", "note"])
def test_a_write_needs_all_four_arguments(api, missing):
    arguments = {"path": "a.md", "body": "a", "base_version": 0, "note": "Test", missing: None}
    assert list(api.refused("invalid_arguments", "write", **arguments)["fields"]) == [missing]


@pytest.mark.parametrize("note", ["", " \n", "n" * 1001])
def test_a_note_is_neither_blank_nor_long(refused_write, note):
    assert "note" in refused_write("invalid_arguments", note=note)["fields"]


def test_checks_come_in_their_order(refused_write):
    refused_write("invalid_arguments", "/sites/a.txt", "", 9, note="")
    refused_write("invalid_path", "sites/a b.txt", "", 9)
    refused_write("site_path", "sites/a.txt", "", 9)
    refused_write("invalid_path", "rules/a.txt", "", 9)
    refused_write("approval_required", "rules/a.md", "", 9)
    refused_write("invalid_json", "a.json", KEY, 9)
    refused_write("secret_found", "a.md", KEY, 9)
    refused_write("stale_version", "a.md", "a", 9)


def test_edits_apply_in_order_and_literally(api, write):
    write("a.md", "one\ntwo")
    edits = [{"old": "one\r\n", "new": r"\1 $& "}, {"old": "$& two", "new": ""}]
    assert api.ok("edit", path="a.md", edits=edits, base_version=1, note="Test")["version"] == 2
    assert api.ok("read", path="a.md")["body"] == r"\1 "


@pytest.mark.parametrize("old", ["absent", "aa"])
def test_no_edit_applies_if_one_does_not_match_exactly_once(api, write, old):
    write("a.md", "one aaa")
    edits = [{"old": "one", "new": "1"}, {"old": old, "new": "b"}]
    assert (
        api.refused("edit_mismatch", "edit", path="a.md", edits=edits, base_version=1, note="Test")["index"]
        == 1
    )
    assert api.ok("read", path="a.md")["body"] == "one aaa"


def test_losing_much_of_a_file_is_warned_of(write):
    text = "".join(f"Line {number} of the price list.\n" for number in range(900))
    write("a.md", text)
    assert write("a.md", text + "More.", 1)["warnings"] == []
    assert [warning["code"] for warning in write("a.md", "New. " + text[:20_000], 2)["warnings"]] == [
        "truncated"
    ]
    assert [warning["code"] for warning in write("a.md", text[:500], 3)["warnings"]] == ["shrunk"]


@pytest.mark.parametrize(
    ("front", "is_valid"),
    [
        ('description: "Use when: a quote is due"', True),
        ("description: >-\n  Use when:\n  a quote is due", True),
        ("description: |\n  Use when: a quote\n  is due", True),
        ("description: Use when: a quote is due", False),
    ],
)
def test_a_skills_description_survives_a_colon_or_a_block_scalar(api, write, front, is_valid):
    warnings = write("skills/quotes/SKILL.md", f"---\nname: quotes\n{front}\n---\n# Quotes")["warnings"]
    assert (warnings == []) == is_valid
    (skill,) = api.ok("briefing")["skills"]
    assert (skill["name"], skill["path"]) == ("quotes", "skills/quotes/SKILL.md")
    assert skill["description"] == "Use when: a quote is due"


@pytest.mark.parametrize(
    "body", ["# No front matter", "---\nname: other\ndescription: a\n---\n", "---\nname: a\n---\n"]
)
def test_a_skill_that_breaks_its_format_is_saved_with_a_warning(write, body):
    assert write("skills/a/SKILL.md", body)["warnings"][0]["code"] == "invalid_skill"


def write_company(owner, value):
    write_file(actor=owner, path="company.json", body=json.dumps(value), base_version=1, note="Test")


def test_company_json_sets_the_companys_settings_and_language(owner, api):
    write_company(owner, {"language": "fr", "region": "be", "phone": "0470 00 52 93", "motto": ["free"]})
    company = current_company()
    assert (company.name, company.region, company.contacts) == ("Atelier Brumelle", "BE", ["0470 00 52 93"])
    assert "fichier" in api.refused("not_found", "read", path="a.md")["message"]


@pytest.mark.parametrize(
    "value",
    [
        [],
        {"name": " "},
        {"language": "de"},
        {"region": "XX"},
        {"timezone": "Paris"},
        {"currency": 3},
        {"email": "a"},
        {"phone": "12"},
        {"website": "not a site"},
        {"public_contacts": "a"},
    ],
)
def test_company_jsons_known_fields_are_checked(owner, value):
    with pytest.raises(Refusal) as refused:
        write_company(owner, value)
    assert refused.value.code == "invalid_body"
    assert list(refused.value.details.get("fields", [])) == list(value)


def test_losing_the_later_pages_is_told_even_if_the_first_grew(api, write):
    write("long.md", "".join(f"Line {number}.\n" for number in range(2100)))
    grown = api.ok("read", path="long.md")["body"] + "More. " * 1000
    assert [warning["code"] for warning in write("long.md", grown, 1)["warnings"]] == ["truncated"]


def test_a_move_onto_a_file_is_a_conflict_whatever_that_file_asks_of_a_body(api, write):
    write("a.md"), write("b.json", "{}")
    api.refused("path_conflict", "move_file", path="a.md", to="b.json", base_version=1, note="Test")
