import io

import pytest
from django.urls import reverse

from classeur.backups.kept import DAILY, backups_folder, keep_backup, kept_backups
from tests.classeur.backups.support import rows_in


@pytest.mark.django_db(transaction=True)
def test_a_script_downloads_a_fresh_backup_in_one_request(owner_client):
    response = owner_client.get(reverse("admin:backup_fresh"))
    assert rows_in(io.BytesIO(response.getvalue()), "office.company")[0]["name"] == "Atelier Brumelle"


def test_a_kept_backup_is_listed_and_downloaded(owner_client):
    keep_backup(DAILY)
    (backup,) = kept_backups()
    url = reverse("admin:backup_kept", args=[backup.path.name])
    assert url in owner_client.get(reverse("admin:backups")).text
    assert owner_client.get(url).getvalue() == backup.path.read_bytes()


def test_no_other_file_can_be_downloaded(owner_client):
    (backups_folder() / "notes.zip").touch()
    assert owner_client.get(reverse("admin:backup_kept", args=["notes.zip"])).status_code == 404


@pytest.mark.parametrize("page", [["backups"], ["backup_fresh"], ["backup_kept", "x"]])
def test_staff_are_kept_out(staff_client, page):
    assert staff_client.get(reverse(f"admin:{page[0]}", args=page[1:])).status_code == 403
