import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from records.models import Module, Record
from records.shapes.queries import shape_of
from tests.office.tables.test_reading import as_xlsx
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


def test_the_owner_chooses_a_sheet_the_amount_and_the_people_and_sees_the_total(
    open_page, owner, api, stored
):
    api.ok("save_person", name="Ana Roux")
    sales = [
        ["Date", "Client", "Acompte", "Reste", "Statut"],
        ["31/01/2027", "Ana Roux", 10.5, 100.5, "Payé"],
        ["01/02/2027", "Yann Morvan", 20.5, 200.5, "Payé"],
        ["02/02/2027", "Yann Morvan", 5.5, 50.5, "Chez Paul"],
    ]
    workbook = as_xlsx([["a", "b"], [1, 2]], sales)
    page = open_page(owner, width=PHONE)
    page.goto(reverse("admin:records_import"))
    page.set_input_files("[type=file]", {"name": "ventes.xlsx", "mimeType": "text/csv", "buffer": workbook})
    page.get_by_label("Name of the new module").fill("Ventes")
    page.get_by_role("button", name="See a preview").click()
    page.get_by_role("link", name="Sheet1").click()

    with page.expect_navigation():
        page.get_by_label("Which column is the amount?").select_option(label="Acompte")
    page.get_by_label("Status “Chez Paul”").select_option(label="Left out of the totals")
    page.get_by_role("button", name="See the total").click()
    expect(page.locator(".table-total strong")).to_have_text("€31.00")
    page.get_by_text("Link these records").click()
    for name in ("Client", "Add them to the list"):
        with page.expect_navigation():
            page.get_by_role("checkbox", name=name, exact=True).click()
    assert_fits(page)
    assert not Module.objects.exists()

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("link", name="See the records")).to_be_visible()
    shape = shape_of(Module.objects.get())
    assert (shape.amount, shape.not_counted, shape.unsure) == ("acompte", ["chez paul"], [])
    assert [person.name for person in stored("ventes", "person")] == [
        "Ana Roux",
        "Yann Morvan",
        "Yann Morvan",
    ]


def test_the_preview_shows_each_change_and_the_total_that_follows(owner_client, add, export):
    add({"label": "Bowl", "amount": 10, "note": "<b>"})
    add({"label": "Cup", "amount": 5})
    page = owner_client.get(upload(owner_client, export("csv").replace(b";10;<b>", b";12;"))).text
    assert "<del>€10.00</del><ins>€12.00</ins>" in page
    assert "<del>&lt;b&gt;</del>" in page
    assert "goes from €15.00 to €17.00" in page


def test_an_answer_that_was_not_previewed_imports_nothing(owner_client, add):
    add()
    url = upload(owner_client, b"amount;fee\n5;1\n")
    shown = owner_client.get(url).context
    post = {name: shown[name] for name in ("previewed", "answers", "asked_with")}
    post |= {"column_0": "data.amount", "column_1": "data.fee", "shape-amount": "field:fee", "confirm": ""}
    assert "Added up: Fee" in owner_client.post(url, post).text
    assert (Record.objects.count(), Module.objects.get().shape) == (1, {})


def test_an_export_is_sent_as_a_file(owner_client, add, export):
    add()
    response = owner_client.get(reverse("admin:module_export", args=["payments"]), {"format": "csv"})
    assert response.getvalue() == export("csv")
    assert response["Content-Disposition"].startswith('attachment; filename="payments-')


def test_an_assumption_is_not_listed_as_left_out(owner_client, add):
    add()

    page = owner_client.get(upload(owner_client, b"Date;Montant\n01/02/2027;10\n")).text

    assert "was read as Feb. 1, 2027" in page.partition("How the file was read")[2]
    assert "<h2>Left out</h2>" not in page


def test_the_preview_of_a_new_module_of_expenses_says_what_is_to_pay(owner_client):
    file = SimpleUploadedFile("a.csv", b"Montant;Statut\n30;unpaid\n")
    new = {"file": file, "name": "Dépenses", "department": "finance"}
    url = owner_client.post(reverse("admin:records_import"), new).url

    assert "Still to pay, apart: €30.00." in owner_client.get(url).text
