import pytest

from records.shapes.survey import SAMPLE
from tests.desk.dashboard.support import write
from tests.support.days import in_days, today


def test_sums_are_exact(add, cards):
    add({"amount": 0.1}, {"amount": 0.2}, {"amount": "1 234,50"}, {"amount": "90071992547409.91"})

    assert cards()["payments"].headline == "€90,071,992,548,644.71"


def test_currencies_are_never_mixed(add, cards):
    add(
        {"amount": 10, "currency": "eur", "date": in_days(0)},
        {"amount": 1, "date": in_days(0)},
        {"montant": "2,50 €", "date": in_days(0)},
        {"amount": 7, "devise": "USD", "date": in_days(0)},
        {"amount": "£3.00", "date": in_days(0)},
    )

    card = cards()["payments"]
    assert card.headline == "€13.50 · £3.00 · $7.00"
    assert card.bars[-1].value == "€13.50"


@pytest.mark.parametrize(
    "status",
    [
        *("failed", "canceled", "Cancelled", "refunded", "paymentFailed"),
        *("Échoué", "ÉCHOUÉE", "échec", "annulée", "Annulés", "remboursé"),
    ],
)
def test_what_came_to_nothing_is_left_out_and_the_card_says_so(add, home, status):
    add({"Montant TTC": 10, "État": "payé"}, {"Montant TTC": 5, "État": status})

    page = home().text
    assert "<strong>€10.00</strong>" in page
    assert "1 record is left out of the totals" in page


@pytest.mark.parametrize("status", ["non remboursé", "partially_refunded", "remboursable", "à rembourser"])
def test_a_status_that_only_looks_like_a_refund_counts(add, cards, status):
    add({"amount": 5, "status": status})

    assert cards()["payments"].headline == "€5.00"


def test_spellings_of_a_status_are_one_share(add, cards):
    add({"statut": "Payé"}, {"statut": "payée"}, {"status": "PAYE"}, {"statut": "dû"}, {"note": "?"})

    split = [(status.label, status.records) for status in cards()["payments"].split]
    assert split == [("Payé", 3), ("Dû", 1), ("No status", 1)]


def test_cents_are_read_as_cents(add, cards):
    add({"amount_cents": 1250})

    assert cards()["payments"].headline == "€12.50"


def test_an_unreadable_amount_is_owned_up_to(add, home):
    add({"amount": 10}, {"amount": "on quote"})

    assert "1 record has no amount that can be read." in home().text


def test_months_are_those_of_the_company_and_empty_ones_keep_their_place(add, cards):
    add({"amount": 1, "date": "2020-01-31T23:30:00Z"}, {"amount": -2, "date": "2020-07-10"})

    bars = cards()["payments"].bars
    assert [bar.value for bar in bars] == ["€1.00", *["€0.00"] * 4, "-€2.00"]
    assert (bars[0].name, bars[0].bottom, bars[0].height) == ("February 2020", 67, 33)
    assert (bars[-1].bottom, bars[-1].height) == (0, 67)


@pytest.mark.parametrize("day", ["1000-01-01", "2999-12-31"])
def test_a_date_far_from_today_still_has_its_bar(add, cards, day):
    add({"date": day})

    assert [bar.value for bar in cards()["payments"].bars].count("1") == 1


def test_a_young_module_is_charted_by_week(add, cards):
    add({"created": in_days(-7), "birth_date": "1980-05-05"}, {"created": today().isoformat()})

    assert [bar.value for bar in cards()["payments"].bars][-3:] == ["0", "1", "1"]


def test_bookings_to_come_are_listed_soonest_first(add, cards):
    add(
        {"titre": "Later", "date": in_days(2), "heure": "14h30"},
        {"titre": "Earlier", "date": in_days(2), "heure": "9:00"},
        {"titre": "Today", "date": in_days(0)},
        {"titre": "Past", "date": in_days(-1)},
        {"titre": "Called off", "date": in_days(1), "statut": "annulée"},
        module="Réservations",
    )

    assert [each.label for each in cards()["reservations"].agenda.upcoming] == ["Earlier", "Later"]
    assert [each.label for each in cards()["reservations"].agenda.today] == ["Today"]


def test_a_payment_made_today_is_not_to_come(add, cards):
    add({"amount": 1, "date": in_days(0)})

    assert cards()["payments"].agenda.upcoming == []


def test_amounts_with_no_currency_follow_the_company(add, cards, owner):
    add({"amount": 1}, {"amount": 2, "currency": "CHF"})
    assert cards()["payments"].headline == "CHF2.00 · €1.00"

    write(owner, "company.json", {"currency": "CHF"})

    assert cards()["payments"].headline == "CHF3.00"


def test_odd_values_do_not_break_the_page(add, home):
    add(
        {"amount": 1, "currency": "EUR", "status": "ok", "date": "2020-01-01"},
        {"amount": 1, "currency": "EUR", "status": "ok", "date": "2020-02-30"},
        {"amount": 1.7e308, "currency": "EUR", "status": "ok", "date": "2020-01-01"},
        {"amount": 5e-324, "currency": 5, "status": {"a": [1]}, "date": 3},
        {"amount": True, "currency": ["x"], "status": False, "date": None, "": ""},
    )

    assert home().status_code == 200


def test_a_currency_that_one_old_record_names_is_kept_apart(add, cards):
    add({"amount": 7, "devise": "USD"}, *[{"amount": 1}] * SAMPLE)

    assert cards()["payments"].headline == f"€{SAMPLE}.00 · $7.00"


def test_payments_copied_from_stripe_are_read_as_stripe_means_them(add, cards, home):
    charge = {
        "amount": 1999,
        "currency": "eur",
        "created": 1580513400,
        "status": "succeeded",
        "refunded": False,
    }
    add(charge, charge, {**charge, "refunded": True}, {**charge, "amount": 500, "currency": "jpy"})

    card = cards()["payments"]
    assert card.headline == "€39.98 · ¥500"
    assert (card.bars[-1].name, card.bars[-1].value) == ("Week of Jan. 27, 2020", "€39.98")
    assert [(status.label, status.records) for status in card.split] == [("Succeeded", 3), ("Refunded", 1)]
    assert "Amounts are read as cents." in home().text


def test_a_date_may_be_in_milliseconds_and_other_numbers_are_no_dates(add, cards):
    add(*({"createdAt": number} for number in (1580513400000, 20200131, 10**300, -1.5)))

    assert [bar.value for bar in cards()["payments"].bars] == [*"000001"]


def test_an_invoice_is_charted_when_it_was_issued_rather_than_due(add, cards):
    add({"due_date": "2020-03-30", "issued": "2020-01-06"})

    assert cards()["payments"].bars[-1].name == "Week of Jan. 6, 2020"


def test_neither_guests_nor_unit_prices_are_added_up_as_money(add, cards):
    add({"total_guests": 4, "prix_unitaire": 6.5})

    card = cards()["payments"]
    assert (card.shape.has_amounts, card.question) == (False, "")


@pytest.mark.parametrize(
    ("field", "written", "time"),
    [
        ("start_time", "2:30 PM", "14:30"),
        ("time", "12am", "00:00"),
        ("heure_debut", "9H", "09:00"),
        ("horaire", "14:00-16:00", "14:00"),
    ],
)
def test_a_booking_has_its_time_however_it_is_written(add, cards, field, written, time):
    add({"date": in_days(2), "end_time": "23:00", field: written}, module="bookings")

    [booking] = cards()["bookings"].agenda.upcoming
    assert f"{booking.time:%H:%M}" == time
