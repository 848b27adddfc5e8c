import io
import zipfile

import pytest
from django.urls import reverse

from tests.support.browser import PHONE, assert_fits


def upload(client, source):
    with source.open("rb") as file:
        return client.post(reverse("admin:dossier_import"), {"file": file}, follow=True)


def confirm(client, preview, query=""):
    shown = {"fingerprint": preview.context["report"].fingerprint}
    return client.post(preview.wsgi_request.path + query, shown, follow=True)


def test_an_upload_changes_nothing_until_its_preview_is_confirmed(dossier, owner_client, make_zip):
    preview = upload(owner_client, make_zip({"a.md": "<script>x</script>"}))
    assert "<ins>&lt;script&gt;" in preview.text
    assert dossier.text("a.md") is None
    confirm(owner_client, preview)
    assert dossier.text("a.md") == "<script>x</script>"
    assert "no longer here" in confirm(owner_client, preview).text


def test_a_yes_covers_only_what_was_shown(dossier, owner_client, make_zip):
    dossier.write("a.md", "first")
    path = upload(owner_client, make_zip({"a.md": "mine", "b.md": "new"})).wsgi_request.path
    preview = owner_client.get(f"{path}?overwrite=1")
    dossier.write("a.md", "written meanwhile")
    again = confirm(owner_client, preview, "?overwrite=1")
    assert "nothing was imported" in again.text
    assert (dossier.text("a.md"), dossier.text("b.md")) == ("written meanwhile", None)
    confirm(owner_client, again, "?overwrite=1")
    assert dossier.text("a.md") == "mine"


def test_a_file_that_is_no_zip_is_refused_with_the_reason(owner_client, tmp_path):
    (tmp_path / "a.zip").write_text("plain")
    assert "not a zip" in upload(owner_client, tmp_path / "a.zip").text


def test_the_download_is_the_whole_dossier(dossier, owner_client):
    dossier.write("a.md", "text")
    response = owner_client.get(reverse("admin:dossier_export"))
    assert zipfile.ZipFile(io.BytesIO(response.getvalue())).read("a.md") == b"text"


@pytest.mark.parametrize("page", ["dossier_import", "dossier_export"])
def test_staff_are_kept_out(staff_client, page):
    assert staff_client.get(reverse(f"admin:{page}")).status_code == 403


@pytest.mark.django_db(transaction=True)
def test_the_owner_overwrites_a_newer_text_from_a_phone(dossier, open_page, make_zip):
    dossier.write("rules/offers.md", "Lessons cost 30 euros.")
    page = open_page(dossier.owner, width=PHONE)
    page.goto(reverse("admin:dossier_import"))
    page.set_input_files("[type=file]", make_zip({"rules/offers.md": "Lessons cost 35 euros."}))
    page.get_by_role("button", name="See what would change").click()
    page.get_by_role("link", name="overwrite").click()
    page.get_by_text("rules/offers.md").click()
    assert page.locator("ins").inner_text() == "35"
    assert_fits(page)
    page.get_by_role("button", name="Import 1 file").click()
    page.get_by_text("The import is done").wait_for()
    assert dossier.text("rules/offers.md") == "Lessons cost 35 euros."


def test_the_encoding_chosen_in_the_preview_is_the_one_imported(dossier, owner_client, make_zip):
    first = upload(owner_client, make_zip({"a.md": "Zoé".encode("cp850")}))
    assert "?encoding=cp850" in first.text
    preview = owner_client.get(f"{first.wsgi_request.path}?encoding=cp850")
    confirm(owner_client, preview, "?encoding=cp850")
    assert dossier.text("a.md") == "Zoé"
