from datetime import date

import pytest

from approvals.deciding import approve
from office.refusals import Refusal
from records.archives import archive_records


@pytest.fixture
def bookings(api):
    made = [
        api.ok("create_record", module="bookings", department="sales", data={"table": name})
        for name in ("Oak", "Elm")
    ]
    return [{"id": record["id"], "base_version": 1} for record in made]


@pytest.fixture
def proposal(api, bookings):
    return api.ok("propose", kind="record_delete", records=bookings, note="Duplicates")


def left(api):
    return [record["data"]["table"] for record in api.ok("find_records", module="bookings")["records"]]


def test_records_go_only_with_the_yes_and_in_the_agents_name(api, owner, proposal, bookings):
    assert len(left(api)) == 2
    approve(actor=owner, id=proposal["id"])
    assert left(api) == []
    event = api.ok("history", record=bookings[0]["id"])["events"][0]
    assert (event["action"], event["actor"]["name"], event["note"]) == ("deleted", "Claude", "Duplicates")


def test_a_plain_yes_deletes_all_or_none(api, owner, proposal, bookings):
    api.ok("update_record", **bookings[1], data={"guests": 2})
    assert api.ok("read_proposal", id=proposal["id"])["stale"] is True
    with pytest.raises(Refusal, match="changed meanwhile"):
        approve(actor=owner, id=proposal["id"])
    assert len(left(api)) == 2


def test_the_owner_can_delete_just_the_unchanged_ones(api, owner_client, proposal, bookings):
    api.ok("update_record", **bookings[1], data={"table": "Ash"})
    page = owner_client.get(proposal["url"])
    assert all(
        shown in page.text for shown in ("Oak", "Ash", "Written by Claude", "Delete the unchanged ones")
    )
    owner_client.post(proposal["url"], {"decision": "yes", "seen": page.context["seen"]})
    assert left(api) == ["Ash"]
    assert api.ok("read_proposal", id=proposal["id"])["edited"] is True


def test_the_records_are_checked_when_proposed(api, make_api, bookings):
    asked = {"kind": "record_delete", "note": "Why"}
    api.refused("invalid_arguments", "propose", records=[], **asked)
    api.refused("invalid_arguments", "propose", records=bookings * 251, **asked)
    api.refused("invalid_arguments", "propose", records=bookings, path="a.md", **asked)
    api.refused("not_found", "propose", records=[{"id": "absent", "base_version": 1}], **asked)
    api.refused("stale_version", "propose", records=[{**bookings[0], "base_version": 2}], **asked)
    make_api("Writer", scopes=["files"]).refused("forbidden", "propose", records=bookings, **asked)
    make_api("Bookkeeper", departments=["finance"]).refused("forbidden", "propose", records=bookings, **asked)


def test_the_review_shows_values_as_the_owner_reads_them(api, owner_client):
    data = {"amount": 1234.5, "currency": "EUR", "due_date": "2027-03-31"}
    record = api.ok("create_record", module="invoices", department="sales", data=data)
    asked = [{"id": record["id"], "base_version": 1}]
    page = owner_client.get(api.ok("propose", kind="record_delete", records=asked, note="Twice")["url"])
    assert all(shown in page.text for shown in ("€1,234.50", "Due date", "Mar 31, 2027"))


def test_a_record_archived_since_makes_the_proposal_stale_and_the_rest_can_go(
    api, owner, owner_client, bookings
):
    api.ok("update_record", **bookings[0], data={"date": "2020-01-01"})
    bookings[0]["base_version"] = 2
    proposal = api.ok("propose", kind="record_delete", records=bookings, note="Duplicates")
    archive = archive_records(actor=owner, module="bookings", before=date(2021, 1, 1), field="date")
    assert api.ok("read_proposal", id=proposal["id"])["stale"] is True
    owner_client.post(
        proposal["url"], {"decision": "yes", "seen": owner_client.get(proposal["url"]).context["seen"]}
    )
    assert (left(api), archive.live_records().count()) == ([], 1)
