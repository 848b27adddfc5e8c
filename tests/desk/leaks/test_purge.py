import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection
from django.urls import reverse

from approvals.deciding import approve
from approvals.models import Proposal
from dossier.models import File
from dossier.reading import find_file
from office.guard import Policy, scan
from office.models import AllowedValue
from office.screening import allow_values
from office.wiping import finish_wiping
from tests.support import KEY, stored_text


@pytest.fixture
def slipped(api, owner):
    """A key that the guard let into a.md, by way of a proposal, before it was moved to b.md."""
    allow_values(actor=owner, findings=scan(KEY, Policy()))
    proposal = api.ok("propose", kind="file_change", path="a.md", body=f"Use {KEY}", base_version=0, note=KEY)
    approve(actor=owner, id=proposal["id"])
    api.ok("move_file", path="a.md", to="b.md", base_version=1, note="Tidy")
    AllowedValue.objects.all().delete()
    return proposal


def purge(client, path, version):
    url = reverse("admin:purge_version", args=[version, path])
    assert "a.md" in client.get(url).text
    client.post(url, {"understood": "on"})


def test_a_scan_finds_what_slipped_through_without_showing_it(owner_client, slipped):
    page = owner_client.get(reverse("admin:rescan"))
    *versions, proposal = [text for text, _findings in page.context["flagged"]]
    assert [(found["label"], found["badge"]) for found in versions] == [
        ("a.md", "Version 1"),
        ("b.md", "Current"),
    ]
    assert f'action="{proposal["purge_url"]}"' in page.text
    assert KEY not in page.text


def test_a_purge_leaves_a_trace_and_no_text(api, owner_client, slipped):
    api.ok("write", path="b.md", body="Use the vault", base_version=1, note="Clean")
    purge(owner_client, "b.md", 1)
    assert KEY not in stored_text()
    assert find_file("b.md").body == "Use the vault"
    assert "purged" in api.refused("not_found", "read", path="a.md", version=1)["message"]
    assert api.ok("history", path="b.md")["events"][0]["action"] == "purged"
    assert api.ok("read_proposal", id=slipped["id"])["purged"] is True
    assert "purged the text" in owner_client.get(slipped["url"]).text
    assert "Nothing found" in owner_client.get(reverse("admin:rescan")).text


@pytest.mark.django_db(transaction=True)
def test_purging_the_current_version_clears_the_search_index_and_the_database_file(
    api, owner_client, slipped
):
    purge(owner_client, "b.md", 1)
    assert api.ok("read", search=KEY)["results"] == []
    assert KEY[4:].lower() not in stored_text().lower()
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        on_disk = b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*"))
        assert KEY[4:30].lower().encode() not in on_disk.lower()


@pytest.fixture
def unguarded(owner):
    """Lets the key in until the test calls what this gives."""
    allow_values(actor=owner, findings=scan(KEY, Policy()))
    return AllowedValue.objects.all().delete


def test_a_deletions_note_is_purged_and_the_text_before_it_stays(api, owner_client, unguarded):
    api.ok("write", path="a.md", body="Text", base_version=0, note="Test")
    api.ok("delete_file", path="a.md", base_version=1, note=KEY)
    unguarded()
    assert reverse("admin:purge_version", args=[2, "a.md"]) in owner_client.get(reverse("admin:rescan")).text
    purge(owner_client, "a.md", 2)
    assert KEY not in stored_text()
    assert api.ok("read", path="a.md", version=1)["body"] == "Text"
    assert owner_client.get(reverse("admin:file_history", args=["a.md"])).status_code == 200


def test_the_current_company_details_are_not_said_to_be_deleted_by_a_purge(owner_client):
    url = reverse("admin:purge_version", args=[find_file("company.json").version, "company.json"])
    assert "Change them first" in owner_client.get(url).text
    owner_client.post(url, {"understood": "on"})
    assert find_file("company.json").body


def test_purging_a_sites_page_takes_the_deploys_note_too(api, owner_client, unguarded):
    api.ok("deploy_site", site="main", files={"index.html": KEY}, base_version=0, note=KEY)
    unguarded()
    url = reverse("admin:purge_version", args=[1, "sites/main/index.html"])
    assert "be purged yet" in owner_client.get(url).text
    api.ok("deploy_site", site="main", files={"index.html": "Hello"}, base_version=1, note="Clean")
    owner_client.post(url, {"understood": "on"})
    assert KEY not in stored_text()


def test_a_purge_reaches_a_proposal_that_spells_the_number_another_way(api, owner_client):
    api.ok("write", path="a.md", body="Call", base_version=0, note="Test")
    File.history.filter(key="a.md").update(body="Call 06 39 98 50 26", length=19)
    api.ok("propose", kind="file_change", path="c.md", body="Ring", base_version=0, note="Test")
    Proposal.objects.update(text={"body": "Ring 06.39.98.50.26"})
    api.ok("write", path="a.md", body="Clean", base_version=1, note="Test")
    purge(owner_client, "a.md", 1)
    assert Proposal.objects.get().purged


def test_a_file_whose_name_slipped_through_can_be_renamed(api, owner):
    allow_values(actor=owner, findings=scan(KEY, Policy()))
    api.ok("write", path=f"{KEY}.md", body="Text", base_version=0, note="Test")
    AllowedValue.objects.all().delete()
    assert api.ok("move_file", path=f"{KEY}.md", to="a.md", base_version=1, note="Clean")["path"] == "a.md"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="about SQLite's own files")
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("what", ["version", "proposal"])
def test_a_purge_during_a_backup_says_that_it_is_unfinished(owner_client, slipped, what):
    url = reverse(f"admin:purge_{what}", args=[1, "a.md"] if what == "version" else [slipped["id"]])
    with closing(sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)) as backup:
        backup.execute("BEGIN").execute("SELECT count(*) FROM dossier_file").fetchall()
        page = owner_client.post(url, {"understood": "on"}, follow=True)

    assert "the database’s files may keep a copy for now" in page.text
    assert finish_wiping()
