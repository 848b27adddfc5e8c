import json
import logging
import zipfile
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from classeur.logs import DiscreetFormatter
from dossier.models import File
from dossier.reading import find_file
from office.models import AllowedValue, BlockedWrite
from tests.support import KEY, stored_text

PHONE = "06 39 98 50 26"
PROPOSAL = {"kind": "file_change", "path": "a.md", "base_version": 1, "note": "Why"}
DOORS = {
    "write": ("write", {"body": f"One\nUse {KEY}"}),
    "path": ("write", {"path": f"{KEY}.md", "body": "a", "base_version": 0}),
    "note": ("write", {"body": "a", "note": KEY}),
    "edit": ("edit", {"edits": [{"old": "Start", "new": KEY}]}),
    "edit in two halves": (
        "edit",
        {"edits": [{"old": "Start", "new": f"{KEY[:9]}|"}, {"old": "|", "new": KEY[9:]}]},
    ),
    "move": ("move_file", {"to": f"{KEY}.md"}),
    "deletion's note": ("delete_file", {"note": KEY}),
    "proposal": ("propose", {**PROPOSAL, "body": KEY}),
    "proposal's note": ("propose", {**PROPOSAL, "delete": True, "note": KEY}),
    "proposal's passing edit": (
        "propose",
        {**PROPOSAL, "edits": [{"old": "Start", "new": KEY}, {"old": KEY, "new": "a"}]},
    ),
}


@pytest.fixture(autouse=True)
def _file(api):
    api.ok("write", path="a.md", body="Start", base_version=0, note="Test")


@pytest.mark.parametrize("door", DOORS)
def test_an_agents_key_is_refused_and_kept_nowhere(api, caplog, door):
    operation, arguments = DOORS[door]
    error = api.refused(
        "secret_found", operation, **{"path": "a.md", "base_version": 1, "note": "Test", **arguments}
    )
    assert error["findings"][0]["kind"] == "api_key"
    assert KEY not in str(error) + stored_text() + caplog.text
    assert BlockedWrite.objects.get().actor.name == "Claude"


def test_a_refusal_gives_lines_and_kinds_and_a_secret_comes_before_a_contact(api):
    write = {"path": "b.md", "base_version": 0, "note": "Test"}
    error = api.refused("contact_found", "write", body=f"One\nCall {PHONE}", **write)
    assert [(finding["line"], finding["kind"]) for finding in error["findings"]] == [(2, "phone")]
    assert all(place in error["message"] for place in ("people list", "public_contacts"))
    api.refused("secret_found", "write", body=f"Call {PHONE}\n{KEY}", **write)


def test_the_admin_form_refuses_a_key(owner_client):
    page = owner_client.post(reverse("admin:file_edit", args=["a.md"]), {"body": KEY, "base_version": 1})
    assert "seems to hold a secret" in page.text
    assert KEY not in stored_text()


def test_the_owners_reply_refuses_a_key(api, owner_client):
    proposal = api.ok("propose", **PROPOSAL, body="New")
    assert (
        "seems to hold a secret" in owner_client.post(proposal["url"], {"decision": "no", "reply": KEY}).text
    )
    assert KEY not in stored_text()


def test_a_restore_refuses_a_key_that_slipped_into_an_old_version(api, owner_client):
    api.ok("write", path="a.md", body="Clean", base_version=1, note="Test")
    File.history.filter(key="a.md", version=1).update(body=KEY)
    page = owner_client.post(
        reverse("admin:file_restore", args=[1, "a.md"]), {"base_version": 2}, follow=True
    )
    assert "seems to hold a secret" in page.text
    assert find_file("a.md").body == "Clean"


def test_an_import_refuses_a_key(tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr("b.md", KEY)
        archive.writestr(f"{KEY}.md", "Text")
    with pytest.raises(SystemExit):
        call_command("import_dossier", tmp_path / "in.zip", stdout=(output := StringIO()))
    assert KEY not in stored_text() + output.getvalue()


def test_an_error_report_withholds_a_key():
    record = logging.makeLogRecord({"msg": f"Failed\nDETAIL: row ({KEY})"})
    assert DiscreetFormatter().format(record).endswith("Failed\n[line withheld: api_key]")


def vouch_for(client, body):
    url, form = reverse("admin:file_edit", args=["a.md"]), {"body": body, "base_version": 1}
    (finding,) = client.post(url, form).context["vouchable"]
    client.post(url, {**form, "vouch": finding.fingerprint})


def test_the_owner_marks_one_value_as_no_secret_and_only_its_hash_is_kept(api, owner_client):
    vouch_for(owner_client, f"A sample: {KEY}")
    assert KEY in find_file("a.md").body
    assert KEY not in str(AllowedValue.objects.values_list())
    write = {"path": "b.md", "base_version": 0, "note": "Test"}
    api.refused("secret_found", "write", body=KEY[:-2] + "7Q", **write)
    owner_client.post(reverse("admin:forget_allowed", args=[AllowedValue.objects.get().pk]))
    api.refused("secret_found", "write", body=KEY, **write)


def test_the_owner_adds_a_public_contact_from_the_refused_form(owner_client):
    vouch_for(owner_client, f"Our wax supplier: {PHONE}")
    assert PHONE in find_file("a.md").body
    assert json.loads(find_file("company.json").body)["public_contacts"] == ["+33639985026"]


def test_the_owner_sees_what_was_blocked_and_lets_a_contact_in(api, owner_client):
    write = {"path": "suppliers.md", "body": f"Call {PHONE}", "base_version": 0, "note": "Test"}
    api.refused("contact_found", "write", **write)
    page = owner_client.get(reverse("admin:guard")).text
    assert "Claude · suppliers.md" in page
    assert PHONE not in page
    owner_client.post(reverse("admin:guard"), {"contact": PHONE})
    api.ok("write", **write)


def test_a_file_named_after_its_password_is_not_named_among_blocked_writes(api):
    api.refused(
        "secret_found", "write", path="heron42.md", body="Password: Heron42", base_version=0, note="A"
    )
    assert BlockedWrite.objects.get().place == ""


def test_a_key_sent_as_an_arguments_name_or_as_a_choice_is_not_repeated(api):
    assert KEY not in str(api.refused("invalid_arguments", "history", **{KEY: 1}))
    assert KEY not in str(api.refused("invalid_arguments", "list_proposals", status=KEY))
