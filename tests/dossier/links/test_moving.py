from importlib import import_module
from unittest.mock import patch

import pytest
from django.apps import apps
from django.db import OperationalError
from django.urls import reverse

from approvals.items import items_of
from approvals.models import Proposal
from desk.activity.timeline import acts_in
from dossier import folders
from dossier.folders import move_folder, start_moving_folder
from dossier.models import Forward, PageLink, PageName
from dossier.reading import deleted_files, files_below, find_file
from dossier.services import write_file
from office import transactions
from office.jobs.running import run_jobs
from office.models import Event
from office.refusals import Refusal


def moved_to(api, path):
    return api.refused("not_found", "read", path=path).get("moved_to")


def paths_in(folder):
    return [file.path for file in files_below(folder)]


def test_a_moved_file_forwards_and_no_other_file_changes(api, owner, owner_client, write, move):
    write("a.md")
    write_file(actor=owner, path="rules/x.md", body="[a](../a.md) [[a]]", base_version=0, note="Test")
    [warning] = move("a.md", "notes/b.md")["warnings"]
    assert (warning["code"], "rules/x.md" in warning["message"]) == ("linked_from", True)
    assert moved_to(api, "a.md") == "notes/b.md"
    assert api.ok("read", path="notes/b.md")["linked_from"] == ["rules/x.md"]
    assert (find_file("rules/x.md").version, list(deleted_files())) == (1, [])
    assert owner_client.get(reverse("admin:file", args=["a.md"])).url.endswith("/notes/b.md")


def test_chains_and_loops_end_where_the_file_is(api, write, move):
    write("a.md")
    move("a.md", "b.md")
    move("b.md", "c.md")
    assert moved_to(api, "a.md") == "c.md"
    move("c.md", "a.md")
    assert (moved_to(api, "b.md"), moved_to(api, "c.md")) == ("a.md", "a.md")
    api.ok("delete_file", path="a.md", base_version=3, note="Test")
    assert (moved_to(api, "b.md"), [file.path for file in deleted_files()]) == (None, ["a.md"])


def test_a_new_file_at_the_old_path_takes_only_that_paths_links(api, write, move):
    write("a.md")
    write("page.md", "[b](b.md)")
    move("a.md", "b.md")
    move("b.md", "c.md")
    write("b.md")
    assert [api.ok("read", path=path)["linked_from"] for path in ("b.md", "c.md")] == [["page.md"], []]
    api.ok("delete_file", path="b.md", base_version=3, note="Test")
    assert (moved_to(api, "a.md"), moved_to(api, "b.md")) == ("c.md", None)


def test_an_undone_move_forwards_the_other_way(api, write, move, undo_last):
    write("a.md")
    move("a.md", "b.md")
    move("b.md", "c.md")
    write("page.md", "[c](c.md)")
    move("c.md", "d.md")
    undo_last()
    assert {moved_to(api, path) for path in ("a.md", "b.md", "d.md")} == {"c.md"}
    undo_last()
    assert (moved_to(api, "c.md"), list(deleted_files())) == ("d.md", [])
    assert api.ok("read", path="d.md")["linked_from"] == ["page.md"]


def test_only_the_links_that_a_move_would_break_are_rewritten(write, move):
    write("notes/b.md")
    kept = "[[b]] [b](/notes/b.md) [b](notes/b.md) `[b](b.md)` [none](none.md) https://example.com/b.md"
    write("notes/a.md", f"[b](b.md#top) [me](a.md) {kept}")
    move("notes/a.md", "old/2025/c.md")
    assert find_file("old/2025/c.md").body == f"[b](../../notes/b.md#top) [me](c.md) {kept}"


def test_a_proposed_move_shows_the_text_that_it_will_store(api, write):
    write("notes/b.md")
    write("notes/a.md", "[b](b.md)")
    api.ok("propose", kind="file_change", path="notes/a.md", to="rules/a.md", base_version=1, note="Test")
    assert items_of(Proposal.objects.get())[0].after == "[b](../notes/b.md)"


def test_a_change_of_case_is_a_version_that_can_be_undone(api, write, move, undo_last):
    write("skills/a/skill.md")
    moved = move("skills/a/skill.md", "skills/a/SKILL.md")
    assert (moved["path"], moved["version"]) == ("skills/a/SKILL.md", 2)
    for same in ("skills/a/SKILL.md", "skills/A/SKILL.md"):
        api.refused("path_conflict", "move_file", path=moved["path"], to=same, base_version=2, note="Test")
    undo_last()
    assert paths_in("skills/a") == ["skills/a/skill.md"]


def test_an_essential_files_case_changes_only_by_proposal(api, owner):
    write_file(actor=owner, path="rules/x.md", body="Rule", base_version=0, note="Test")
    change = {"path": "rules/x.md", "to": "rules/X.md", "base_version": 1, "note": "Test"}
    api.refused("approval_required", "move_file", **change)
    api.refused("path_conflict", "propose", kind="file_change", **{**change, "to": "Rules/x.md"})
    api.ok("propose", kind="file_change", **change)
    [item] = items_of(Proposal.objects.get())
    assert not item.stale
    item.apply(owner, {})
    assert find_file("rules/x.md").path == "rules/X.md"


@pytest.fixture
def notes(write):
    write("top.md")
    write("notes/a.md", "[b](deep/b.md) [top](../top.md)")
    write("notes/deep/b.md", "[a](../a.md)")


@pytest.mark.parametrize("at_once", [2, 0], ids=["in the request", "as a job"])
def test_a_folder_moves_as_one_act_and_is_undone_as_one(
    api, owner_client, notes, undo_last, monkeypatch, at_once
):
    monkeypatch.setattr(folders, "MOST_FILES_AT_ONCE", at_once)
    page = owner_client.post(reverse("admin:folder_move", args=["notes"]), {"to": "old/Notes/"}, follow=True)
    assert "2 files were moved." in page.text
    assert {file.path: file.body for file in files_below("old")} == {
        "old/Notes/a.md": "[b](deep/b.md) [top](../../top.md)",
        "old/Notes/deep/b.md": "[a](../a.md)",
    }
    assert api.ok("read", path="old/notes/a.md")["linked_from"] == ["old/Notes/deep/b.md"]
    assert len(list(acts_in(Event.objects.filter(action="moved")))) == 1
    undo_last()
    assert (paths_in("old"), list(deleted_files())) == ([], [])
    assert find_file("notes/a.md").body == "[b](deep/b.md) [top](../top.md)"


def test_a_folders_case_changes_and_changes_back(api, owner, notes, undo_last):
    move_folder(actor=owner, folder="notes", to="Notes", note="Test")
    assert paths_in("notes") == ["Notes/a.md", "Notes/deep/b.md"]
    assert api.ok("read", list="notes")["folders"] == ["Notes/deep"]
    undo_last()
    assert paths_in("notes") == ["notes/a.md", "notes/deep/b.md"]


@pytest.mark.parametrize("to", ["taken", "notes", "notes/in", "sites/shop", "a b", "x" * 193, "../up"])
def test_a_folder_that_cannot_move_whole_stays_whole(owner, write, notes, to):
    write("taken/deep/b.md")
    events = Event.objects.count()
    with pytest.raises(Refusal):
        move_folder(actor=owner, folder="notes", to=to, note="Test")
    assert (len(paths_in("notes")), Event.objects.count()) == (2, events)


def test_a_job_moves_nothing_unless_every_file_can_move(owner, write, notes):
    write("taken/deep/b.md")
    job = start_moving_folder(actor=owner, folder="notes", to="taken", note="Test")
    assert "Nothing was moved, because of notes/deep/b.md" in job.read_result()
    assert len(paths_in("notes")) == 2


def test_a_job_that_was_cut_off_moves_the_rest_as_it_now_is(api, owner, notes, jobs_wait, monkeypatch):
    monkeypatch.setattr(transactions, "SECONDS_A_TURN", 0)
    job = start_moving_folder(actor=owner, folder="notes", to="old/notes", note="Test")
    with patch.object(folders, "_carry", side_effect=OperationalError), pytest.raises(OperationalError):
        run_jobs()
    assert paths_in("old") == ["old/notes/a.md"]
    api.ok("write", path="notes/deep/b.md", body="[top](../../top.md)", base_version=1, note="Test")
    run_jobs()
    assert (paths_in("notes"), job.read_result()["count"]) == ([], 2)
    assert find_file("old/notes/deep/b.md").body == "[top](../../../top.md)"


def test_only_the_owner_moves_a_folder_and_within_the_limit(api, owner, notes, monkeypatch):
    monkeypatch.setattr(folders, "MOST_FILES_MOVED", 1)
    for actor, code in ((api.agent, "forbidden"), (owner, "limit_reached")):
        with pytest.raises(Refusal) as refusal:
            move_folder(actor=actor, folder="notes", to="rules", note="Test")
        assert refusal.value.code == code


def test_the_migration_finds_earlier_moves_and_links(api, write, move):
    write("page.md", "[[a]] [b](b.md) [[none]]")
    write("a.md")
    for path, to in ("ab", "bc", "ca", "ad"):
        move(f"{path}.md", f"{to}.md")
    write("b.md")
    api.ok("delete_file", path="b.md", base_version=3, note="Test")
    tables = {
        Forward: ("source", "target"),
        PageName: ("file", "name"),
        PageLink: ("source", "target", "typed"),
    }
    kept = [set(model.objects.values_list(*columns)) for model, columns in tables.items()]
    for model in tables:
        model.objects.all().delete()
    migration = import_module("dossier.migrations.0008_link_every_file")
    migration.forward_moved_files(apps, None)
    migration.link_every_file(apps, None)
    assert [set(model.objects.values_list(*columns)) for model, columns in tables.items()] == kept
    assert moved_to(api, "a.md") == "d.md"
