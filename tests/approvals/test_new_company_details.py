"""The guard, while the company's own contact details are changing."""

import json
import re

import pytest
from django.urls import reverse

from approvals import deciding
from approvals.models import Proposal
from dossier.reading import get_file
from dossier.services import write_file
from dossier.storage import row_for

OLD, NEW, SUPPLIER = "01 99 00 11 22", "01 99 00 33 44", "01 99 00 55 66"
RENUMBER = [{"old": OLD, "new": NEW}]


def item(path, **change):
    return {"path": path, "base_version": row_for(path).current_version, **change}


def company(**fields):
    return item("company.json", body=json.dumps(json.loads(get_file("company.json").body) | fields))


def draft_with_the_new_number(api):
    edits = {"index.html": RENUMBER}
    return api.call("deploy_site", site="main", edits=edits, draft=True, base_version=1, note="New")[1]


def reword_with_a_tick(client, id, index, **sent):
    url = f"{reverse('admin:proposal_edit', args=[id])}?item={index}"
    (tick,) = re.findall(r'name="vouch" value="(\w+)"', client.post(url, sent).text)
    assert client.post(url, {**sent, "vouch": tick}).status_code == 302


@pytest.fixture(autouse=True)
def old_number(owner, api):
    write_file(actor=owner, note="Start", **company(phone=OLD))
    write_file(actor=owner, note="Start", **item("rules/a.md", body=f"Call {OLD}\n"))
    api.ok("deploy_site", site="main", files={"index.html": f"<p>{OLD}</p>"}, base_version=0, note="Start")


def test_one_yes_changes_the_number_in_the_company_a_file_and_the_site(owner, api):
    assert "propose company.json first" in draft_with_the_new_number(api)["error"]["message"]
    first = api.ok("propose", kind="file_change", note="New", **company(phone=NEW))
    draft = {"draft": draft_with_the_new_number(api)["draft"]}
    changes = [draft, item("rules/a.md", edits=RENUMBER), company(phone=NEW)]
    whole = api.ok("propose", kind="change_set", changes=changes, note="New", replaces=first["id"])

    deciding.approve(actor=owner, id=whole["id"])

    for path in ("company.json", "rules/a.md", "sites/main/index.html"):
        assert NEW in get_file(path).body


def test_a_number_that_awaits_a_yes_gets_no_further_than_its_own_agents_drafts(api, make_api):
    first = api.ok("propose", kind="file_change", note="New", **company(phone=NEW))
    draft = {"draft": draft_with_the_new_number(api)["draft"]}

    api.refused("contact_found", "propose", kind="change_set", changes=[draft], note="Alone")
    deploy = {"site": "main", "edits": {"index.html": RENUMBER}, "base_version": 1, "note": "Live"}
    api.refused("contact_found", "deploy_site", **deploy)
    assert draft_with_the_new_number(make_api("Other"))["error"]["code"] == "contact_found"
    api.ok("withdraw_proposal", id=first["id"])
    assert draft_with_the_new_number(api)["error"]["code"] == "contact_found"


def test_an_edit_may_quote_the_former_number_that_it_removes_but_bring_no_other(owner, api):
    write_file(actor=owner, note="New", **company(phone=NEW))
    api.ok("propose", kind="file_change", note="New", **item("rules/a.md", edits=RENUMBER))
    by_way_of = [{"old": OLD, "new": SUPPLIER}, {"old": SUPPLIER, "new": NEW}]
    api.refused(
        "contact_found", "propose", kind="file_change", note="N", **item("rules/a.md", edits=by_way_of)
    )


def test_a_contact_ticked_while_rewording_company_json_becomes_public(api, owner_client):
    proposal = api.ok("propose", kind="file_change", note="New", **company(phone=NEW))
    mine = company(phone=NEW, deliveries=f"Call {SUPPLIER}")

    reword_with_a_tick(owner_client, proposal["id"], 0, body=mine["body"], base_version=mine["base_version"])

    saved = json.loads(get_file("company.json").body)
    assert (saved["phone"], saved["public_contacts"]) == (NEW, ["+33199005566"])


def test_a_tick_counts_though_the_set_changes_the_public_contacts_too(api, owner_client):
    changes = [company(public_contacts=[NEW]), item("rules/a.md", edits=RENUMBER)]
    proposal = api.ok("propose", kind="change_set", changes=changes, note="New")

    reword_with_a_tick(owner_client, proposal["id"], 1, body=f"Call {NEW} or {SUPPLIER}", base_version=1)

    assert SUPPLIER in Proposal.objects.get().rewordings["1"]["body"]
