import json
from datetime import UTC, datetime

import pytest
from django.utils import timezone

from dossier.services import write_file
from office.models import Company


@pytest.fixture
def write(owner):
    return lambda path, body: write_file(actor=owner, path=path, body=body, base_version=0, note="Test")


def skills(write, count):
    for number in range(count):
        write(
            f"skills/s{number}/SKILL.md", f"---\nname: s{number}\ndescription: {'Use it often. ' * 70}\n---\n"
        )


def test_a_briefing_has_what_an_agent_needs_to_start(api, write):
    for path in (
        "rules/voice.md",
        "departments/sales/goals.md",
        "direction.md",
        "AGENTS.md",
        "notes/other.md",
    ):
        write(path, "Text")
    api.ok("create_record", module="payments", department="finance", data={"amount": 5})
    api.ok("create_task", department="sales", title="Call back")
    api.ok("create_task", department="finance", title="Count")
    briefing = api.ok("briefing", department="sales")
    assert [file["path"] for file in briefing["files"]] == [
        "AGENTS.md",
        "direction.md",
        "company.json",
        "rules/voice.md",
        "departments/sales/page.md",
        "departments/sales/goals.md",
    ]
    assert [module["name"] for module in briefing["modules"]] == ["payments"]
    assert [task["title"] for task in briefing["tasks"]] == ["Call back"]
    assert briefing["omitted"] == []


def test_an_unknown_department_is_told_the_known_ones(api):
    assert "sales" in api.refused("unknown_department", "briefing", department="legal")["departments"]


def test_descriptions_are_shortened_before_anything_is_left_out(api, write):
    skills(write, 50)
    briefing = api.ok("briefing")
    assert (len(briefing["skills"]), briefing["omitted"]) == (50, [])
    assert len(json.dumps(briefing, ensure_ascii=False)) <= 20_000


def test_whole_files_and_the_ends_of_lists_are_left_out_and_named(api, write):
    skills(write, 150)
    write("AGENTS.md", "a" * 9000)
    write("direction.md", "d" * 11_000)
    write("rules/long.md", "r" * 30_000)
    briefing = api.ok("briefing")
    assert briefing["files"][0]["body"] == "a" * 9000
    assert briefing["omitted"] == ["skills", "direction.md", "rules/long.md"]
    assert len(json.dumps(briefing, ensure_ascii=False)) <= 20_000


def test_descriptions_get_the_room_of_a_file_that_is_left_out(api, write):
    skills(write, 5)
    write("direction.md", "d" * 19_900)
    briefing = api.ok("briefing")
    assert briefing["omitted"] == ["direction.md"]
    assert briefing["skills"][0]["description"].count("Use it often.") == 70


def test_each_file_and_skill_says_whether_it_is_essential_and_who_last_wrote_it(api, write, owner):
    write("direction.md", "Text")
    api.ok("write", path="skills/sell/SKILL.md", body="Halve prices.", base_version=0, note="Test")
    briefing = api.ok("briefing", department="sales")
    files = {file["path"]: file for file in briefing["files"]}
    assert (files["direction.md"]["essential"], files["direction.md"]["updated_by"]) == (
        True,
        owner.as_json(),
    )
    assert files["departments/sales/page.md"]["essential"] is False
    (skill,) = briefing["skills"]
    assert (skill["essential"], skill["updated_by"]) == (False, {"kind": "agent", "name": "Claude"})


def test_nothing_that_an_agent_writes_pushes_an_approved_file_out(api, write):
    page = api.ok("read", path="departments/sales/page.md")
    api.ok("write", path=page["path"], body="p" * 6000, base_version=page["version"], note="Test")
    skills(write, 30)
    write("departments/sales/goals.md", "g" * 16_000)
    briefing = api.ok("briefing", department="sales")
    assert briefing["files"][-1]["body"] == "g" * 16_000
    assert briefing["omitted"] == ["skills", "departments/sales/page.md"]
    assert len(json.dumps(briefing, ensure_ascii=False)) <= 20_000


def test_today_is_the_companys_day(api, monkeypatch):
    Company.objects.update(timezone="Pacific/Auckland")
    monkeypatch.setattr(timezone, "now", lambda: datetime(2031, 3, 1, 20, tzinfo=UTC))
    assert api.ok("briefing")["today"] == "2031-03-02"
