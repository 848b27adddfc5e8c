import pytest
from django.urls import reverse

EMAIL = "lea.varenne@orange.fr"


def codes(answer):
    return [warning["code"] for warning in answer["warnings"]]


@pytest.mark.parametrize(("text", "expected"), [(EMAIL, ["contact_found"]), ("Table 4", [])])
def test_contacts_in_a_task_or_its_note_are_accepted_with_a_warning(api, text, expected):
    assert codes(api.ok("create_task", department="sales", title=text)) == expected
    task = api.ok("create_task", department="sales", title="Write", details=text)
    assert codes(task) == expected
    api.ok("claim_task", id=task["id"])
    assert codes(api.ok("release_task", id=task["id"], note=text)) == expected


@pytest.mark.parametrize(("text", "expected"), [(EMAIL, ["contact_found"]), ("Table 4", [])])
def test_contacts_in_a_records_key_or_note_are_accepted_with_a_warning(api, text, expected):
    new = {"module": "ideas", "department": "sales", "data": {"score": 1}}
    assert codes(api.ok("create_record", key=text, **new)) == expected
    record = api.ok("create_record", note=text, **new)
    assert codes(record) == expected
    changed = api.ok("update_record", id=record["id"], base_version=1, data={"score": 2}, note=text)
    assert codes(changed) == expected
    api.ok("claim_task", id=api.ok("create_task", department="sales", title="Tidy")["id"])
    assert codes(api.ok("delete_record", id=record["id"], base_version=2, note=text)) == expected


def test_the_owner_is_warned_of_contacts_in_a_task(owner_client):
    page = owner_client.post(reverse("admin:task_new"), {"title": EMAIL, "department": "sales"}, follow=True)
    assert "better kept in the people list" in page.text
