import uuid
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dossier import storage
from dossier.models import Folder
from dossier.services import Saved, write_file
from tests.support import at_once


def test_a_new_file_is_201_and_a_new_version_200(api):
    arguments = {"path": "a.md", "note": "Test"}
    assert api.call("write", body="one", base_version=0, **arguments)[0] == 201
    assert api.call("write", body="two", base_version=1, **arguments) == (
        200,
        {"path": "a.md", "version": 2, "changed": True, "warnings": []},
    )


def test_a_stale_write_is_told_the_current_version_and_what_changed(write, refused_write):
    write("notes/a.md", "kept\nold\n")
    write("notes/a.md", "kept\nnew\n", 1)
    error = refused_write("stale_version", base_version=1)
    assert error["current_version"] == 2
    assert "-old\n+new" in error["diff"]
    assert refused_write("stale_version", base_version=0)["current_version"] == 2
    assert refused_write("stale_version", "b.md", base_version=1)["current_version"] == 0


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [("edit", {"edits": [{"old": "one", "new": "1"}]}), ("move_file", {"to": "b.md"}), ("delete_file", {})],
)
def test_every_change_needs_the_current_version(api, write, operation, arguments):
    api.refused("not_found", operation, path="a.md", base_version=1, note="Test", **arguments)
    write("a.md", "one")
    write("a.md", "two", 1)
    api.refused("stale_version", operation, path="a.md", base_version=1, note="Test", **arguments)


def test_a_move_is_a_deletion_and_a_creation(api, write):
    write("a.md", "one")
    write("taken.md")
    api.refused("path_conflict", "move_file", path="a.md", to="Taken.md", base_version=1, note="Test")
    moved = api.ok("move_file", path="a.md", to="b/c.md", base_version=1, note="Tidy")
    assert (moved["path"], moved["version"]) == ("b/c.md", 1)
    api.refused("not_found", "read", path="a.md")
    assert api.ok("read", path="b/c.md")["body"] == api.ok("read", path="a.md", version=1)["body"] == "one"
    assert write("a.md")["version"] == 3


def test_history_names_who_and_why_newest_first(api, write):
    write("a.md")
    api.ok("delete_file", path="a.md", base_version=1, note="n" * 1000)
    deleted, created = api.ok("history", path="A.md")["events"]
    assert (deleted["action"], deleted["version"], deleted["note"]) == ("deleted", 2, "n" * 1000)
    assert (created["actor"], created["target"]) == ({"kind": "agent", "name": "Claude"}, "a.md")
    assert api.ok("history", since=created["at"])["events"] == [deleted]


def test_a_full_dossier_takes_no_new_file(write, refused_write):
    write("a.md")
    Folder.objects.filter(key="").update(files_below=storage.FILES_LIMIT)
    assert refused_write("limit_reached")["limit"] == 100_000
    assert write("a.md", "Changed", 1)["version"] == 2


@given(
    st.lists(st.tuples(st.sampled_from(["one", "two", None]), st.sampled_from([0, 0, 0, 1, -1])), max_size=8)
)
def test_versions_count_up_and_each_stays_readable(api, steps):
    path, texts = f"{uuid.uuid4().hex[:6]}z.md", []
    for body, error in steps:
        current = len(texts) if texts and texts[-1] else 0
        arguments = {"path": path, "base_version": abs(current + error), "note": "Test"}
        status, answer = (
            api.call("write", body=body, **arguments) if body else api.call("delete_file", **arguments)
        )
        assert (status < 300) == (not error and bool(body or current))
        if status < 300:
            if texts[-1:] != [body]:
                texts.append(body)
            assert answer["version"] == len(texts)
    assert [api.call("read", path=path, version=n + 1)[1].get("body") for n in range(len(texts))] == texts


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("base_version", [0, 1])
def test_of_simultaneous_writers_exactly_one_wins(api, write, base_version):
    if base_version:
        write("a.md")
    change = partial(write_file, actor=api.agent, path="a.md", base_version=base_version, note="Test")
    results = at_once([partial(change, body=f"Writer {number}") for number in range(8)])
    (winner,) = [result for result in results if isinstance(result, Saved)]
    assert {result.code for result in results if result is not winner} == {"stale_version"}
    assert api.ok("read", path="a.md")["body"] == winner.file.body
