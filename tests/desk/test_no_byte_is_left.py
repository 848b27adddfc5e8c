"""A value planted in every declared field. A model declared later needs a row in `furnished`."""

from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.urls import reverse
from oauth2_provider.models import Application

from desk.dashboard.models import CardSettings
from desk.leaks.by_value import find_value, purge_value
from desk.notices.models import Destination
from desk.privacy.erasure import erase_person
from desk.privacy.mentions import find_mentions
from desk.privacy.traces import Traces
from dossier.models import Asset
from office.admin.uploads import keep_upload
from office.models import BlockedWrite
from office.registry.text import Holds, text_tables
from people.models import Suggestion
from people.services import create_person
from records.fields import refresh_fields
from records.models import Module
from tests.support import stored_text

CORE = "kx7qz"
VALUE = f"{CORE}@wv9.example"
STAYING = (Holds.IDENTIFIER, Holds.BYTES)


@pytest.fixture
def furnished(owner, owner_client, api):
    api.ok("write", path="notes/a.md", body="One", base_version=0, note="First")
    api.ok("write", path="notes/a.md", body="Two, and [[three]]", base_version=1, note="Second")
    api.ok("propose", kind="file_change", path="rules/x.md", body="A rule", base_version=0, note="Why")
    api.ok("deploy_site", site="shop", files={"index.html": "Hi"}, base_version=0, note="Launch")
    api.ok("deploy_site", site="shop", files={"long.js": "a;\n" * 70_000}, base_version=1, note="A library")
    api.ok("deploy_site", site="shop", files={"b.html": "Soon"}, draft=True, base_version=2, note="A try")
    api.ok("create_record", module="orders", department="sales", data={"amount": 5}, key="first")
    api.ok("create_task", department="sales", title="Call back")
    Suggestion.objects.create(
        person=create_person(actor=owner, name="Ana Roux", tags=["friend"]), name="Anna"
    )
    Application.objects.create(name="An AI", client_type="public", hash_client_secret=False)
    Asset.objects.create(digest="0", content=b"\x89PNG\0")
    BlockedWrite.objects.create(actor=owner, kinds=[])
    CardSettings.objects.create(module=Module.objects.get())
    Destination.objects.create(address="desk@atelier-brumelle.example", last_event_id=0)
    owner_client.get(reverse("admin:index"))
    refresh_fields()
    empty = [table.model._meta.label for table in text_tables() if not table.model._base_manager.exists()]
    assert not empty, "Give each of these models a row in this fixture"


def plant(table, name, rows):
    planted = f" see {VALUE}"
    limit = table.model._meta.get_field(name).max_length
    for pk, value in list(rows.values_list("pk", name)):
        if isinstance(value, dict):
            value = {**value, "planted": planted}
        elif table.is_json(name):
            value = [*(value or []), planted]
        elif table.fields[name] is Holds.BYTES:
            value = bytes(value) + planted.encode()
        else:
            value = f"{value or ''}{planted}"[-(limit or 0) :]
        table.model._base_manager.filter(pk=pk).update(**{name: value})


def plant_everywhere(owner, *, but):
    for table in text_tables():
        for name in table.fields.keys() - set(table.holding(*but)):
            plant(table, name, table.model._base_manager.all())
    keep_upload(actor=owner, file=SimpleUploadedFile("list.csv", VALUE.encode()))
    session = SessionStore()
    session["_messages"] = f'[["__json_message",0,25,"Saved {VALUE}",""]]'
    session.create()
    return session.session_key


def assert_gone(session_key):
    fields = [
        f"{table.model._meta.label}.{name}"
        for table in text_tables()
        for name in table.fields
        if CORE in str(list(table.model._base_manager.values_list(name)))
    ]
    assert fields == []
    assert CORE not in stored_text() + str(SessionStore(session_key).load())
    files = [file for file in Path(settings.CLASSEUR_HOME).rglob("*") if file.is_file()]
    assert connection.vendor != "sqlite" or Path(connection.settings_dict["NAME"]) in files
    assert [file.name for file in files if CORE.encode() in file.read_bytes().lower()] == []


@pytest.mark.django_db(transaction=True)
def test_after_a_purge(owner, furnished):
    session_key = plant_everywhere(owner, but=STAYING)
    purge = purge_value(actor=owner, value=VALUE)
    assert (purge.left, purge.is_finished) == ([], True)
    assert_gone(session_key)


@pytest.mark.django_db(transaction=True)
def test_after_an_erasure_with_everything_ticked(owner, furnished):
    # Someone else's contact is theirs to keep, so those fields hold it in the person's own rows alone.
    session_key = plant_everywhere(owner, but=[*STAYING, Holds.CONTACTS])
    person = create_person(actor=owner, emails=[VALUE])
    ticked = [mention.id for mention in find_mentions(Traces(person))]
    erasure = erase_person(actor=owner, id=person.id, base_version=1, also=ticked)
    assert (erasure.left, erasure.is_finished) == ([], True)
    assert_gone(session_key)


def test_a_field_that_cannot_be_rewritten_is_listed_with_a_link(owner, furnished):
    traces = Traces(create_person(actor=owner, emails=[VALUE]))
    for table in text_tables():
        for name in table.holding(*STAYING):
            with transaction.atomic():
                rows = table.model._base_manager
                plant(table, name, rows.filter(pk=rows.order_by("pk")[0].pk))
                purging = [each.url for each in find_value(actor=owner, value=VALUE) if each.reason]
                erasing = [each.url for each in find_mentions(traces) if each.stays]
                assert purging == erasing != [], f"{table.model._meta.label}.{name}"
                assert table.is_about_subjects or table.listed_in, f"{table.model} needs listed_in"
                transaction.set_rollback(True)
