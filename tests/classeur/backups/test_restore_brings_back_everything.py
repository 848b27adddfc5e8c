import base64
import json

import pytest
from allauth.mfa.models import Authenticator
from django.apps import apps
from oauth2_provider.models import Application

from classeur.backups.restoring import restore_backup
from classeur.backups.saving import LEFT_OUT, save_backup
from records.models import Record
from tests.classeur.backups.support import empty_the_installation, tables_in
from tests.support.server import POSTGRESQL, Installation

IMAGE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
BOOKING = {
    "zone": "Été",
    "amount": 12.5,
    "serial": 10**20 + 1,
    "edges": [5e-324, 1.7976931348623157e308, 1e22, -0.0, 0.1 + 0.2, 1.0, 2**64 - 1, -(2**63)],
    "odd": "\\N\t\u2028",
    "a": {"z": None, "b": [1, "2"]},
}


def fill(api):
    api.ok("write", path="notes/a.md", body="Première", base_version=0, note="Test")
    api.ok("write", path="notes/a.md", body="Les réservations de sa sœur", base_version=1, note="Test")
    api.ok("propose", kind="file_change", path="rules/new.md", body="Text", base_version=0, note="Test")
    person = api.ok("save_person", name="Léa Marchand", emails=["lea@example.org"])
    files = {"index.html": "<h1>Hello</h1>", "logo.png": {"base64": base64.b64encode(IMAGE).decode()}}
    api.ok("deploy_site", site="www", files=files, base_version=0, note="Test")
    api.ok("deploy_site", site="next", files=files, draft=True, base_version=0, note="Test")
    # With no integer over 64 bits, its row takes the other encoder.
    api.ok("create_record", module="gauges", department="sales", data={"edges": BOOKING["edges"]})
    return api.ok("create_record", module="bookings", department="sales", data=BOOKING, person=person["id"])


def check_it_works(api, record):
    assert api.ok("read", path="notes/a.md", version=1)["body"] == "Première"
    assert api.ok("read", search="reservation soeur")["results"][0]["path"] == "notes/a.md"
    assert api.ok("find_people", search="lea")["total"] == 1
    assert json.dumps(api.ok("read_record", id=record["id"])["data"]) == json.dumps(BOOKING)
    assert api.ok("write", path="notes/b.md", body="New", base_version=0, note="Test")["version"] == 1


def every_row():
    models = apps.get_models(include_auto_created=True)
    kept = [model for model in models if model._meta.label_lower not in LEFT_OUT]
    return {model: list(model._base_manager.order_by("pk").values()) for model in kept}


@pytest.mark.django_db(transaction=True)
def test_every_row_of_every_model_comes_back_as_it_was(api, owner, tmp_path):
    record = fill(api)
    Authenticator.objects.create(user=owner.user, type="recovery_codes", data={"used_mask": 5})
    Application.objects.create(name="Chat", client_type="confidential", authorization_grant_type="password")
    before = every_row()
    save_backup(tmp_path / "backup.zip")
    empty_the_installation()
    restore_backup(tmp_path / "backup.zip")
    assert every_row() == before
    # Equality takes 1 for 1.0, and 0.0 for -0.0.
    assert repr(every_row()[Record]) == repr(before[Record])
    check_it_works(api, record)


def test_no_column_is_of_a_type_that_the_encoder_spoils():
    """orjson writes NaN as null, and the time 01:02:03.012345 as 01:02:03.12345."""
    types = {field.get_internal_type() for model in apps.get_models() for field in model._meta.fields}
    assert not types & {"FloatField", "TimeField"}


@pytest.mark.skipif(not POSTGRESQL, reason="Needs DATABASE_URL.")
@pytest.mark.django_db(transaction=True)
def test_a_company_moves_to_sqlite_and_back_to_postgresql(api, installation, tmp_path):
    record = fill(api)
    first, second, third = (tmp_path / f"{number}.zip" for number in range(3))
    save_backup(first)
    sqlite = Installation(tmp_path / "sqlite", postgresql=None)
    sqlite.run("restore", first)
    sqlite.run("backup", second)
    installation.run("restore", second)
    installation.run("backup", third)
    assert tables_in(first) == tables_in(second) == tables_in(third)
    check_it_works(installation.serve().api(api.token), record)
    [definition] = installation.column("SELECT indexdef FROM pg_indexes WHERE indexname = 'dossier_search'")
    assert "USING gin (string_to_array(terms" in definition
