import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from office.models import Company
from records.modules import get_module
from records.services import delete_record
from tests.support.days import in_days

TABLE = reverse("admin:module", args=["payments"])


def cells(client, **query):
    return [[text for _kind, text in row] for _record, row in client.get(TABLE, query).context["rows"]]


@pytest.mark.parametrize(
    ("language", "shown"),
    [
        ("en", ["€1,234.50", "Apr 1, 2027, 12:30 AM", "Yes", "a, b"]),
        ("fr", ["1 234,50 €", "1 avr. 2027, 00:30", "Oui", "a, b"]),
    ],
)
def test_values_are_formatted_for_the_language(owner_client, add, language, shown):
    add({"amount": 1234.5, "currency": "eur", "date": "2027-03-31T22:30Z", "paid": True, "tags": ["a", "b"]})
    Company.objects.update(language=language)
    assert [" ".join(text.split()) for text in cells(owner_client)[0]] == shown


def test_the_table_sorts_searches_and_filters(owner_client, fill):
    days = {"later": 40, "now": 0, "past": -40}
    fill([{"n": n, "date": in_days(days[n]), "status": "ok" if days[n] else "due"} for n in days])

    def names(**query):
        return [row[0] for row in cells(owner_client, **query)]

    assert names(order="-date") == ["later", "now", "past"]
    assert names(when="upcoming") == ["now", "later"]
    assert names(when="today") == names(when="month") == names(status="due") == ["now"]
    assert names(when="past") == names(search="PAST") == ["past"]
    assert len(names(when="never", order="nothing", page="x")) == 3


def test_names_and_values_stay_text(owner_client, add):
    record = add({"<b>name</b>": "<b>value</b>"}, key="<b>key</b>", note="<b>note</b>")
    for url in (TABLE, reverse("admin:record", args=[record["id"]])):
        assert "<b>" not in owner_client.get(url).text


def test_queries_do_not_grow_with_the_module(owner_client, api, fill, make_person):
    person = make_person("Léa Varenne").id

    def queries():
        with CaptureQueriesContext(connection) as made:
            page = owner_client.get(TABLE, {"search": "paid", "order": "amount", "when": "past"})
            api.ok("find_records", module="payments", where={"amount": {"gte": 0}}, order="-date")
        assert "Léa Varenne" in page.text
        return len(made)

    row = {"amount": 1, "date": "2020-01-01", "status": "paid"}
    fill([row] * 3, person=person)
    few = queries()
    fill([row] * 4997, person=person)
    assert queries() == few


def test_staff_work_in_their_own_departments_and_never_delete(staff_client, add):
    theirs, other = add(module="quotes", department="sales")["id"], add()["id"]
    listing = staff_client.get(reverse("admin:modules")).text
    assert ("Quotes" in listing, "Payments" in listing) == (True, False)
    for page, argument in [("module", "quotes"), ("record_new", "quotes"), ("record", theirs)]:
        assert staff_client.get(reverse(f"admin:{page}", args=[argument])).status_code == 200

    closed = [
        ("record_new", "payments"),
        ("record", other),
        ("record_delete", theirs),
        ("record_restore", theirs),
    ]
    closed += [(f"module_{page}", "quotes") for page in ("settings", "archive", "remove", "deleted")]
    for page, argument in closed:
        url = reverse(f"admin:{page}", args=[argument])
        assert (
            staff_client.get(url).status_code
            == staff_client.post(url, {"base_version": 1}).status_code
            == 403
        )
    assert staff_client.get(TABLE).status_code == 403


def test_the_owner_creates_changes_and_removes_a_module(owner_client, api):
    owner_client.post(reverse("admin:module_new"), {"label": "Adhérents", "department": "sales"})
    assert get_module("adherents").protected
    again = owner_client.post(reverse("admin:module_new"), {"label": "adherents", "department": "sales"})
    assert "already has this name" in again.text

    settings = {"label": "Club", "department": "support"}
    owner_client.post(reverse("admin:module_settings", args=["adherents"]), settings)
    [module] = api.ok("list_modules")["modules"]
    assert (module["label"], module["department"], module["protected"]) == ("Club", "support", False)

    owner_client.post(reverse("admin:module_remove", args=["adherents"]))
    assert api.ok("list_modules")["modules"] == []


def test_archiving_counts_first_and_moves_on_the_second_yes(owner_client, fill):
    fill([{"date": "2020-01-01"}, {"date": "2021-01-01"}])
    url, choice = (
        reverse("admin:module_archive", args=["payments"]),
        {"before": "2021-01-01", "field": "date"},
    )

    preview = owner_client.post(url, choice)
    assert ("1 record will move" in preview.text, get_module("payments").count) == (True, 2)

    archive = owner_client.post(url, {**choice, "confirmed": preview.context["choice"]}, follow=True)
    assert (archive.context["module"].archived, get_module("payments").count) == (True, 1)
    [(record, _cells)] = archive.context["rows"]
    assert "value_0" not in owner_client.get(reverse("admin:record", args=[record.id])).text


def test_deleted_records_are_listed_for_the_owner(owner_client, owner, add):
    delete_record(actor=owner, id=add({"label": "Annual service"})["id"], base_version=1)
    assert "Annual service" in owner_client.get(reverse("admin:module_deleted", args=["payments"])).text


def test_a_french_owner_reads_field_names_with_their_accents(owner_client, add):
    add({"libelle": "Pneu", "montant_ttc": 12})
    Company.objects.update(language="fr")
    assert all(label in owner_client.get(TABLE).text for label in ("Libellé", "Montant TTC"))


def test_staff_are_offered_the_imports_and_exports_of_their_departments(staff_client, add):
    add(department="sales")
    assert reverse("admin:records_import") in staff_client.get(reverse("admin:modules")).text
    page = staff_client.get(TABLE).text
    assert all(
        reverse(name, args=["payments"]) in page for name in ("admin:module_import", "admin:module_export")
    )
