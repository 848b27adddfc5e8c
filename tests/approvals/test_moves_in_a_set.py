from itertools import permutations

import pytest

from approvals import deciding
from approvals.proposing import get_proposal
from dossier.reading import get_file
from dossier.services import write_file

CHANGES = [
    {"path": "notes/a.md", "base_version": 1, "delete": True},
    {"path": "notes/b.md", "base_version": 1, "to": "rules/b.md"},
    {"path": "notes/c.md", "base_version": 1, "to": "old/c.md"},
]


@pytest.fixture(autouse=True)
def linked_notes(owner):
    for name in "abc":
        body = "[a](a.md) [b](b.md) [c](c.md)\n"
        write_file(actor=owner, path=f"notes/{name}.md", body=body, base_version=0, note="Start")


@pytest.mark.parametrize("changes", list(permutations(CHANGES)))
def test_moved_files_get_the_very_links_that_were_shown(owner, api, changes):
    id = api.ok("propose", kind="change_set", changes=changes, note="Tidy")["id"]
    items = deciding.review_of(get_proposal(id)).items
    shown = {item.change.to: item.after for item in items if item.change.to}

    deciding.approve(actor=owner, id=id)

    assert {path: get_file(path).body for path in ("rules/b.md", "old/c.md")} == shown


def test_a_change_of_case_is_not_taken_for_two_changes_to_one_place(owner, api):
    changes = [{"path": "notes/a.md", "base_version": 1, "to": "notes/A.md"}]
    deciding.approve(actor=owner, id=api.ok("propose", kind="change_set", changes=changes, note="Tidy")["id"])
    assert get_file("notes/a.md").path == "notes/A.md"
