import pytest

from approvals import proposing
from approvals.deciding import approve
from dossier.reading import find_file
from tests.approvals.conftest import PATH, TEXT

CHANGE = {"kind": "file_change", "path": PATH, "base_version": 1, "note": "Why"}


def test_a_proposal_changes_nothing_and_lists_leave_its_body_out(api, propose):
    proposal = propose(body="New")
    assert proposal.pop("warnings") == []
    assert (proposal["status"], proposal["stale"], proposal["body"]) == ("pending", False, "New")
    assert proposal["url"] == f"http://127.0.0.1:8000/admin/proposals/{proposal['id']}/"
    assert find_file(PATH).body == TEXT
    assert api.ok("read_proposal", id=proposal["id"]) == proposal
    del proposal["body"]
    assert api.ok("list_proposals", status="pending")["proposals"] == [proposal]


@pytest.mark.parametrize(
    ("code", "change"),
    [
        ("invalid_arguments", {}),
        ("invalid_arguments", {"body": "a", "delete": True}),
        ("invalid_body", {"body": ""}),
        ("invalid_path", {"to": "a.txt"}),
        ("stale_version", {"body": "a", "base_version": 2}),
        ("edit_mismatch", {"edits": [{"old": "absent", "new": ""}]}),
        ("invalid_json", {"to": "a.json"}),
        ("path_conflict", {"to": "departments/sales/page.md"}),
        ("forbidden", {"path": "company.json", "delete": True}),
    ],
)
def test_a_proposal_is_checked_as_a_write_is(api, rewrite, code, change):
    api.refused(code, "propose", **{**CHANGE, **change})
    assert api.ok("list_proposals")["proposals"] == []


def test_a_proposal_needs_the_scope_of_its_target(make_api, rewrite):
    make_api("Bookkeeper", scopes=["records"]).refused("forbidden", "propose", body="a", **CHANGE)


def test_the_same_proposal_sent_again_is_the_pending_one(api, rewrite):
    first, again = api.call("propose", body="a", **CHANGE), api.call("propose", body="a", **CHANGE)
    assert (first[0], again[0], first[1]["id"]) == (201, 200, again[1]["id"])


def test_an_agent_replaces_or_withdraws_only_its_own(api, make_api, propose):
    first, other = propose(body="a"), make_api("Other")
    other.refused("forbidden", "propose", body="b", replaces=first["id"], **CHANGE)
    second = propose(body="b", replaces=first["id"])
    assert api.ok("read_proposal", id=first["id"])["status"] == "superseded"
    other.refused("forbidden", "withdraw_proposal", id=second["id"])
    for _twice in range(2):
        assert api.ok("withdraw_proposal", id=second["id"])["status"] == "withdrawn"


def test_an_approved_proposal_cannot_be_withdrawn(api, owner, propose):
    id = propose()["id"]
    approve(actor=owner, id=id)
    api.refused("already_decided", "withdraw_proposal", id=id)


def test_an_agent_has_only_so_many_pending(api, propose, monkeypatch):
    monkeypatch.setattr(proposing, "PENDING_LIMIT", 2)
    first, _second = propose(body="a"), propose(body="b")
    api.refused("limit_reached", "propose", body="c", **CHANGE)
    assert propose(body="c", replaces=first["id"])["status"] == "pending"


@pytest.mark.parametrize("id", ["0", "abc", "9" * 30])
def test_an_unknown_proposal_is_not_found(api, id):
    api.refused("not_found", "read_proposal", id=id)
