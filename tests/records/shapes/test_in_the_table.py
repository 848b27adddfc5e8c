from datetime import date

import pytest
from django.urls import reverse

from office.models import Company
from records.archives import archive_records
from records.modules import update_module

TABLE = reverse("admin:module", args=["payments"])


def names(client, **query):
    return sorted(record.data["n"] for record, _cells in client.get(TABLE, query).context["rows"])


def test_a_filtered_table_shows_the_total_of_all_its_pages(owner_client, fill):
    fill([{"n": "Roussel", "amount": 2, "status": "payé"}] * 60)
    fill(
        [{"n": "Roussel", "amount": 7, "status": "impayé"}, {"n": "Marchal", "amount": 1, "status": "PAYÉE"}]
    )

    page = owner_client.get(TABLE, {"search": "roussel"}).text

    assert "<strong>€120.00</strong>" in page
    assert "Still to collect, apart: €7.00." in page
    assert "<strong>€121.00</strong>" in owner_client.get(TABLE, {"status": "payé"}).text


@pytest.mark.parametrize(
    ("language", "search", "found"),
    [
        ("fr", "1 234,50 €", "a"),
        ("fr", "1234,50", "a"),
        ("fr", "1 avr. 2027", "a"),
        ("fr", "01/04/2027", "a"),
        ("fr", "avr", "ab"),
        ("fr", "b 45,00", "b"),
        ("en", "€1,234.50", "a"),
        ("en", "Apr 21, 2027", "b"),
        ("en", "1234.5", "a"),
    ],
)
def test_the_search_finds_amounts_and_dates_as_they_are_shown(owner_client, fill, language, search, found):
    fill(
        [
            {"n": "a", "amount": 1234.5, "date": "2027-04-01T10:00"},
            {"n": "b", "amount": 45, "date": "2027-04-21"},
        ]
    )
    Company.objects.update(language=language)

    assert names(owner_client, search=search) == list(found)


def test_cents_and_stamps_are_shown_as_they_are_meant(owner_client, fill):
    [record] = fill(
        [{"object": "invoice", "total": 4900, "amount_due": 4900, "currency": "eur", "created": 1772600000}]
    )

    for url in (TABLE, reverse("admin:record", args=[record.id])):
        page = owner_client.get(url).text
        assert ("€49.00" in page, "Mar 4, 2026" in page, "€4,900" in page) == (True, True, False)


def test_staff_see_no_archive_of_another_department_through_its_module(staff_client, owner, fill):
    fill([{"n": "old", "date": "2020-01-01"}, {"n": "new", "date": "2026-01-01"}], department="sales")
    archive = archive_records(actor=owner, module="payments", before=date(2021, 1, 1), field="date")
    assert (names(staff_client), names(staff_client, archives=1)) == (["new"], ["new", "old"])

    update_module(actor=owner, name=archive.name, department="finance")

    assert names(staff_client, archives=1) == ["new"]
