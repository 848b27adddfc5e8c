from datetime import UTC, datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from dossier.titles import title_of

OLD = "---\nvalid_until: 2020-08-31\n---\n# Summer prices\nA vase costs 30."


@pytest.mark.parametrize(
    ("path", "body", "title"),
    [
        ("a.md", "Intro\n\n# Nos **prix** & [offres](b.md) #\n# Second", "Nos prix & offres"),
        ("a.md", "---\ntitle: 'Été : les prix'\n---\n# Heading", "Été : les prix"),
        ("a.md", "---\ntitle: Prices: 2026\n# a comment\n---\n", "Prices: 2026"),
        ("a.md", "Underlined\n===\n", "Underlined"),
        ("a.md", "# C#", "C#"),
        ("a.md", "# " + "x" * 300, "x" * 200),
        ("notes/how_to-fire.md", "```sh\n# a comment\n```\n## A part", "how to fire"),
        ("skills/glazing/SKILL.md", "No heading", "glazing"),
        ("brand.json", '{"title": "No"}', "brand"),
        ("templates/a.html", "<title>Fish &amp; chips</title>", "Fish & chips"),
    ],
)
def test_a_title_comes_from_the_front_matter_the_heading_or_the_name(path, body, title):
    assert title_of(path, body) == title


def in_each_mode(api, path):
    (listed,) = api.ok("read", list="notes")["files"]
    (found,) = api.ok("read", search="vase")["results"]
    files = (api.ok("read", path=path), listed, found)
    (agreed,) = {(file["title"], file["expired"], file["updated_at"]) for file in files}
    return agreed[:2]


def test_each_mode_of_read_gives_the_title_the_time_and_the_expiry(api, write):
    write("notes/a.md", OLD)
    assert in_each_mode(api, "notes/a.md") == ("Summer prices", True)
    write("notes/a.md", "A vase costs 35.", 1)
    api.ok("move_file", path="notes/a.md", to="notes/new-prices.md", base_version=2, note="Test")
    assert in_each_mode(api, "notes/new-prices.md") == ("new prices", False)
    first = api.ok("read", path="notes/a.md", version=1)
    assert (first["title"], first["expired"]) == ("Summer prices", True)


@pytest.mark.parametrize(("hour", "expired"), [(21, False), (22, True)])
def test_a_file_expires_when_its_last_day_ends_where_the_company_is(api, write, monkeypatch, hour, expired):
    write("notes/a.md", OLD)
    monkeypatch.setattr(timezone, "now", lambda: datetime(2020, 8, 31, hour, 30, tzinfo=UTC))
    assert in_each_mode(api, "notes/a.md")[1] is expired


@pytest.mark.parametrize("day", ["01/02/2020", "2020-02-30", "soon"])
def test_a_last_day_that_cannot_be_read_is_not_guessed(api, write, day):
    saved = write("notes/a.md", f"---\nvalid_until: {day}\n---\nA vase")
    assert [warning["code"] for warning in saved["warnings"]] == ["invalid_valid_until"]
    assert in_each_mode(api, "notes/a.md")[1] is False


def test_a_folder_lists_files_by_title_and_departments_by_name(write, owner_client):
    write("departments/shop/page.md", "# La boutique")
    write("departments/shop/a.md", "# Tarifs d’été")

    assert "La boutique" in owner_client.get(reverse("admin:folder", args=["departments"])).text
    listed = owner_client.get(reverse("admin:folder", args=["departments/shop"])).text
    assert "<strong>Tarifs d’été</strong>" in listed
    assert "a.md ·" in listed


def test_the_owner_sees_which_files_have_expired(api, write, owner_client):
    write("notes/old.md", OLD)
    write("notes/gone.md", OLD)
    write("notes/fresh.md", OLD.replace("2020", "2999"))
    api.ok("delete_file", path="notes/gone.md", base_version=1, note="Test")

    assert "1 file has expired" in owner_client.get(reverse("admin:index")).text
    page = owner_client.get(reverse("admin:expired_files"))
    assert [file.path for file in page.context["page"]] == ["notes/old.md"]
    for url in (reverse("admin:folder", args=["notes"]), reverse("admin:dossier_search") + "?q=vase"):
        assert owner_client.get(url).text.count(">Expired<") == 1
    assert "it has expired" in owner_client.get(reverse("admin:file", args=["notes/old.md"])).text
    assert "it has expired" not in owner_client.get(reverse("admin:file", args=["notes/fresh.md"])).text
