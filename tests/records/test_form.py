import json

import pytest
from django.urls import reverse

from records.models import Record
from tests.support import KEY


def submit(client, page, **typed):
    """Sends a page's form back as it was shown, but for what is typed, by a value's name or a field's."""
    form = page.context["form"]
    sent = {field.name: "" if field.value() is None else field.value() for field in form}
    numbered = {name: field.name for name, field in zip(form.kinds, form.value_fields, strict=True)}
    return client.post(
        page.request["PATH_INFO"], sent | {numbered.get(name, name): typed[name] for name in typed}
    )


def open_record(client, record):
    return client.get(reverse("admin:record", args=[record["id"]]))


def test_a_new_record_is_offered_the_module_s_fields_and_can_add_one(owner_client, add):
    add({"amount": 1, "at": "2027-01-01T10:00", "paid": True, "label": "A", "tags": []})
    page = owner_client.get(reverse("admin:record_new", args=["payments"]))

    page = submit(owner_client, page, amount="12.50", new_name="Due", new_kind="date")
    assert Record.objects.count() == 1
    submit(owner_client, page, at="2027-07-01T09:30", paid="false", tags='["x"]', Due="2027-08-01")

    record = Record.objects.latest("serial")
    assert (record.written_by, record.data) == (
        "person",
        {
            "amount": 12.5,
            "at": "2027-07-01T09:30:00+02:00",
            "paid": False,
            "tags": ["x"],
            "Due": "2027-08-01",
        },
    )


def test_an_emptied_field_is_removed_and_text_stays_text(owner_client, add):
    submit(
        owner_client,
        open_record(owner_client, add({"zip": "01400", "n": 1, "m": 2})),
        zip="75001",
        n="",
        m="3",
    )
    assert json.dumps(Record.objects.get().data) == '{"zip": "75001", "m": 3}'


def test_saving_an_untouched_form_changes_nothing(owner_client, add):
    assert submit(owner_client, open_record(owner_client, add())).status_code == 302
    assert (Record.objects.get().version, Record.objects.get().written_by) == (1, "agents")


def test_a_stale_form_keeps_what_was_typed_then_builds_on_the_newer_version(owner_client, api, add):
    record = add({"label": "Service", "status": "due"})
    page = open_record(owner_client, record)
    api.ok("update_record", id=record["id"], base_version=1, data={"status": "refunded"})

    refused = submit(owner_client, page, label="Annual service")
    assert 'value="Annual service"' in refused.text
    assert "<ins>refunded</ins>" in refused.text
    assert Record.objects.get().version == 2

    submit(owner_client, refused)
    assert Record.objects.get().data == {"label": "Annual service", "status": "refunded"}


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"n": "many"}, "Enter a number"),
        ({"n": "1e999999999"}, "too large"),
        ({"n": "9" * 5000}, "too large"),
        ({"tags": "[1"}, "not valid JSON"),
        ({"label": KEY}, "secret"),
        ({"person": "nobody"}, "no such person"),
        ({"n": "", "tags": "", "label": ""}, "at least one field"),
        ({"new_name": "LABEL"}, "no other field"),
    ],
)
def test_bad_input_comes_back_with_its_reason(owner_client, add, typed, reason):
    page = open_record(owner_client, add({"n": 1, "tags": [], "label": "A"}))
    assert reason in submit(owner_client, page, **typed).text
    assert Record.objects.get().version == 1


def test_the_owner_deletes_and_restores_from_the_record_s_page(owner_client, api, add):
    id = add()["id"]
    api.ok("update_record", id=id, base_version=1, data={"amount": 20})

    page = owner_client.post(reverse("admin:record_delete", args=[id]), {"base_version": 2}, follow=True)
    assert "Restore this record" in page.text
    owner_client.post(reverse("admin:record_restore", args=[id]), {"base_version": 3, "version": 1})

    assert api.ok("read_record", id=id)["data"] == {"amount": 10}
