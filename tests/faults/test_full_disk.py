"""A limit of zero on the size of the workers' files makes each of their writes fail, as a full disk does."""

import resource
import sys
from contextlib import contextmanager

import pytest

from tests.faults.audit import check_nothing_is_half_there
from tests.faults.support import MIB, Mcp, wait_until
from tests.support.server import POSTGRESQL

pytestmark = [
    pytest.mark.skipif(bool(POSTGRESQL), reason="PostgreSQL's disk is not the server's"),
    pytest.mark.skipif(sys.platform != "linux", reason="Changes the limits of a running process"),
]


@contextmanager
def full_disk(server):
    wait_until(lambda: server.listeners() == 2)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    for worker in server.workers():
        resource.prlimit(worker, resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        yield
    finally:
        for worker in server.workers():
            resource.prlimit(worker, resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("door", ["rest", "mcp"])
def test_agents_are_told_to_try_later_and_go_on_reading(company, server, api, tokens, door):
    api.ok("write", path=f"notes/{door}.md", body="A heron.", base_version=0, note="First")
    # An agent's first call would be noted, were there room.
    agent = server.api(tokens[1]) if door == "rest" else Mcp(server, tokens[2])
    changes = {
        "write": {"path": f"notes/{door}.md", "body": "An egret.", "base_version": 1, "note": "Second"},
        "create_record": {"module": door, "department": "sales", "data": {"amount": 3}},
        "create_task": {"department": "sales", "title": "Make room"},
        "save_person": {"name": f"Client {door}"},
        "deploy_site": {"site": door, "files": {"index.html": "<p>Hi</p>"}, "base_version": 0, "note": "Go"},
    }
    with full_disk(server):
        for operation, arguments in changes.items():
            agent.refused("unavailable", operation, **arguments)
            assert agent.ok("read", path=f"notes/{door}.md")["body"] == "A heron."
        assert agent.ok("read", search="heron")["results"]
        assert agent.ok("briefing")["files"]
    for operation, arguments in changes.items():
        agent.ok(operation, **arguments)
    check_nothing_is_half_there(company)


def test_the_owner_is_told_why_and_goes_on_reading(company, server, api, owner):
    proposal = api.ok(
        "propose", kind="file_change", path="rules/a.md", body="Be kind.", base_version=0, note="A"
    )
    api.ok("create_record", module="sales", department="sales", data={"amount": 3, "date": "2026-01-05"})
    with full_disk(server):
        page = owner.decide(proposal)
        assert page.status == 503
        assert "The disk may be full" in page.text
        for url in ("/admin/", "/admin/proposals/", f"/admin/proposals/{proposal['id']}/"):
            assert owner.get(url).status == 200, url
    assert api.ok("read_proposal", id=proposal["id"])["status"] == "pending"
    assert owner.decide(proposal).status == 302
    check_nothing_is_half_there(company)


def test_an_upload_with_nowhere_to_go_gets_the_same_page(server, owner):
    with full_disk(server):
        pages = [owner.upload("/admin/people/import/", "a.csv", b"name\n" * rows) for rows in (10, MIB)]
    assert [page.status for page in pages] == [503, 503]
    assert all("The disk may be full" in page.text for page in pages)
