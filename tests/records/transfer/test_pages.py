import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from records.models import Record
from tests.support import KEY
from tests.support.browser import PHONE, assert_fits

FILE = f"""Ventes 2027

N° facture;Client;Montant;Date
F-001;Éloïse <b>Le Goff</b>;1 234,50 €;31/01/2027
F-002;{KEY};10 €;01/02/2027
F-003;Yann Morvan;12 €;02/02/2027
""".encode("cp1252")


def upload(client, content=FILE):
    file = SimpleUploadedFile("ventes.csv", content)
    return client.post(reverse("admin:module_import", args=["payments"]), {"file": file}).url


def test_the_owner_imports_into_a_new_module_after_correcting_a_column(open_page, owner, stored):
    page = open_page(owner, width=PHONE)
    page.goto(reverse("admin:records_import"))
    page.set_input_files("[type=file]", {"name": "ventes.csv", "mimeType": "text/csv", "buffer": FILE})
    page.get_by_label("Name of the new module").fill("Ventes d’été")
    assert_fits(page)
    page.get_by_role("button", name="See a preview").click()

    expect(page.locator(".figures strong")).to_have_text(["2", "0", "0", "1"])
    with page.expect_navigation():
        page.get_by_label("N° facture").select_option("key")
    assert KEY not in page.content()
    assert_fits(page)
    assert not Record.objects.exists()

    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="See the records").click()
    assert stored("ventes-d-ete", "key") == ["F-001", "F-003"]


def test_choices_that_were_not_previewed_import_nothing(owner_client, add):
    add()
    url = upload(owner_client)
    form = owner_client.get(url).context
    shown = {field.name: field.initial for field in form["form"].column_fields()}
    post = {**shown, "previewed": form["previewed"], "confirm": ""}
    owner_client.post(url, {**post, "column_2": "data.amount"})
    clash = owner_client.post(url, {**post, "column_1": "data.amount", "column_2": "data.amount"})
    assert "Another column already goes there" in clash.text
    assert Record.objects.count() == 1
    owner_client.post(url, post)
    assert Record.objects.count() == 3


def test_a_new_module_may_be_typed_with_punctuation(owner_client):
    sent = {
        "name": "Devis & factures (2027)",
        "department": "sales",
        "file": SimpleUploadedFile("a.csv", FILE),
    }
    page = owner_client.post(reverse("admin:records_import"), sent, follow=True)
    assert "“Devis factures 2027” will be created" in page.text


def test_a_file_that_is_no_table_is_explained(owner_client, add):
    add()
    assert "not a table" in owner_client.get(upload(owner_client, b"%PDF-1.7"), follow=True).text


@pytest.mark.parametrize(("department", "status"), [("sales", 200), ("finance", 403)])
def test_staff_import_and_export_only_in_their_departments(staff_client, add, department, status):
    add(department=department)
    add(module="leads", department="sales")
    for name in ("module_import", "module_export"):
        assert staff_client.get(reverse(f"admin:{name}", args=["payments"])).status_code == status
    sent = {"module": "leads", "file": SimpleUploadedFile("a.csv", FILE)}
    preview = staff_client.post(reverse("admin:records_import"), sent).url
    assert staff_client.get(preview.replace("leads", "payments")).status_code == status


def test_the_owner_corrects_the_encoding_in_the_preview(open_page, owner, owner_client, add):
    add()
    page = open_page(owner, width=PHONE)
    page.goto(upload(owner_client, "client;ville\nZoé;Besançon".encode("cp850")))
    page.get_by_text("Do the accents look wrong?").click()
    page.get_by_role("link", name="UTF-8").click()
    expect(page.get_by_text("not in the encoding utf-8")).to_be_visible()
    page.get_by_text("Do the accents look wrong?").click()
    page.get_by_role("link", name="MS-DOS").click()
    assert_fits(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("link", name="See the records")).to_be_visible()
    assert {"client": "Zoé", "ville": "Besançon"} in [record.data for record in Record.objects.all()]
