from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from records.shapes.guessing import guess_shape
from records.shapes.queries import shape_of_rows
from records.shapes.reader import Reader
from records.shapes.statuses import NO_PAYMENT
from records.shapes.survey import Survey
from records.shapes.totals import total


def entries(rows, **described):
    reader = Reader(shape_of_rows(rows, shape=described), ZoneInfo("Europe/Paris"), "EUR")
    return [reader.read(row) for row in rows]


def table(names, *rows):
    return [
        {name: value for name, value in zip(names.split(";"), row, strict=True) if value is not None}
        for row in rows
    ]


def stripe(kind, **fields):
    return {"object": kind, "currency": "eur", "created": 1772600000, **fields}


RIGHT = {
    "gross, not shipping": (
        table("Brut ;Frais ;Net;Solde;Montant des frais de livraison", (1250, -36.6, 1213.4, 1213.4, 6.9)),
        "1250",
    ),
    "TTC over HT": (table("Montant HT;TVA;Montant TTC", (100, 20, 120)), "120"),
    "a price TTC over HT": (table("Prix HT;Prix TTC", (100, 120)), "120"),
    "a total over its parts": (table("Subtotal;Total HT;Total;Discount Amount", (88, 79, 94.9, 5)), "94.9"),
    "the only number": (table("Client;Montant de la commande", ("Roussel", 12)), "12"),
    "a price beside a duration": (table("price;minutes", (40, 60)), "40"),
    "debit and credit": (table("Débit;Crédit;Solde", (35, None, 1), (None, 1250, 2), (120, None, 3)), "1095"),
    "debits with their sign": (table("Débit euros;Crédit euros", (-31.2, None), (None, 640)), "608.8"),
    "debits alone": (table("Débit", (35,)), "-35"),
    "money in and out": (table("Money In;Money Out", (100, 0), (0, 30)), "70"),
    "a direction": (table("Montant;Sens", (400, "D"), (1000, "C"), (40, "d")), "560"),
    "a direction beside signs": (table("Montant;Sens", (-400, "Débit"), (1000, "Crédit")), "600"),
    "a type": (table("Montant;Type d’opération", (100, "Recette"), (30, "Dépense")), "70"),
    "refunds as a type": (table("amount;type", (100, "Sale"), (5, "Gift"), (30, "Refund")), "75"),
    "a list of expenses": (table("amount;type", (30, "expense")), "30"),
    "a numbered credit note with its sign": (table("N°;Montant", ("F-1", 100), ("Avoir 1", -30)), "70"),
    "debit cards": (table("amount;Card Funding", (100, "credit"), (30, "debit")), "130"),
    "refunds as negative lines": (table("amount;status", (100, "paid"), (-30, "refunded")), "70"),
    "a refund as a status and a line": (
        table("amount;status", (100, "paid"), (30, "refunded"), (-30, "refunded")),
        "100",
    ),
    "a refund as a status, another as a line": (
        table("amount;status", (100, "paid"), (50, "refunded"), (-20, "paid")),
        "80",
    ),
    "refunds in part": (
        table("Amount;Amount Refunded;Status", (100, 30, "Partially refunded"), (50, 50, "Refunded")),
        "70",
    ),
    "a part called refunded": (table("Amount;Amount Refunded;Status", (100, 30, "Refunded")), "70"),
    "attempts": (
        table(
            "Montant;Statut",
            *((30, each) for each in ("Abandonné", "Expiré", "Denied", "En attente", "Payé")),
        ),
        "30",
    ),
    "a state that is a place": (table("amount;State;Billing State", (30, "OH", "Ohio")), "30"),
    "a box to tick": (table("montant;Payé ?", (30, "oui"), (20, "non")), "30"),
    "a paid booking that was cancelled": (
        table(
            "price;status;payment_status",
            (30, "cancelled", "paid"),
            (20, "new", "paid"),
            (5, "new", "unpaid"),
        ),
        "20",
    ),
    "a statement with no header": (
        table("Column 1;Column 2", ("2026-03-02", -42.9), ("2026-03-05", 100)),
        "57.1",
    ),
    "a Stripe charge": ([stripe("charge", amount=4900, amount_refunded=900, status="succeeded")], "40"),
    "Stripe invoices": (
        [
            stripe("invoice", total=4900, amount_due=4900, status=each)
            for each in ("paid", "open", "draft", "void")
        ],
        "49",
    ),
    "Stripe sessions": (
        [
            stripe("checkout.session", amount_total=4900, status=status, payment_status=paid)
            for status, paid in [("complete", "paid"), ("expired", "unpaid"), ("open", "unpaid")]
        ],
        "49",
    ),
    "a charge that was never captured": (
        [stripe("charge", amount=4900, captured=each, status="succeeded") for each in (True, False)],
        "49",
    ),
    "attempts in Stripe’s export": (
        table("Amount;Status", (10, "Paid"), (20, "Uncaptured"), (30, "requires_payment_method")),
        "10",
    ),
    "refunds in two currencies": (
        table("Amount;Amount Refunded;Converted Amount;Converted Amount Refunded", (100, 30, 90, 27)),
        "70",
    ),
    "a total for each item": (table("Order Number;Qty;Total", (1, 1, 20), (1, 2, 30), (2, 1, 5)), "55"),
    "statuses under another name": (table("Montant;Résultat", (100, "Accepté"), (20, "Refusé")), "100"),
    "a payment beside a status": (
        table("Montant;Statut;Paiement", (100, "Livrée", "Payé"), (20, "Livrée", "En attente")),
        "100",
    ),
    "a delivery that is pending": (table("Montant;Livraison", (100, "Livré"), (20, "En attente")), "120"),
    "a box left empty": (table("Montant;Payé", (100, "x"), (20, None)), "100"),
    "a box added beside a status": (table("amount;status;paid", (9, "paid", None), (2, None, True)), "11"),
    "a cash book": (table("Encaissements;Décaissements", (100, None), (None, 20)), "80"),
    "a credit note": (table("Total;Type de document", (120, "Facture"), (20, "Avoir")), "100"),
    "a chargeback": (table("Amount;Type", (100, "Payment"), (10, "Chargeback")), "90"),
    "a payout": (
        table(
            "Type;Amount;Fee;Net", ("charge", 100, 2, 98), ("refund", -30, 0, -30), ("payout", -68, 0, -68)
        ),
        "70",
    ),
    "PayPal in French": (
        table(
            "Type;État;Avant commission;Commission;Net;Impact sur le solde",
            ("Autorisation standard", "Terminé", 100, 0, 100, "Mémo"),
            ("Paiement", "Terminé", 100, -3, 97, "Crédit"),
            ("Virement standard", "Terminé", -97, 0, -97, "Débit"),
        ),
        "100",
    ),
    "a customer’s transfer": (table("Type;Brut;Frais;Net", ("Virement", 9, 0, 9), ("Avoir", -2, 0, -2)), "7"),
    "a bank’s withdrawal": (table("Type;Amount;Balance", ("Deposit", 9, 9), ("Withdrawal", -2, 7)), "7"),
    "a refund from a supplier": (table("Type;Amount;Balance", ("Card", -9, 1), ("Card refund", 2, 3)), "-7"),
    "a statement’s value": (table("Date;Value;Balance", ("2026-03-02", -4.5, 95.5)), "-4.5"),
    "a signed amount beside its two sides": (
        table("Amount;Money In;Money Out", (-3, None, -3), (10, 10, None)),
        "7",
    ),
    "in and out in French": (table("Montant;Type", (100, "Entrée"), (30, "Sortie")), "70"),
    "both sides as a name": (table("Amount;In/Out", (100, "In"), (30, "Out")), "70"),
    "both sides and nothing else": (table("Montant;Rubrique", (100, "Recette"), (30, "Dépense")), "70"),
    "Stripe refunds": ([stripe("refund", amount=900, status="succeeded")], "9"),
    "Stripe charges and refunds": ([stripe("charge", amount=4900), stripe("refund", amount=900)], "40"),
    "Stripe’s own export": (
        table("id;amount;currency;created_utc", ("ch_demo01", 40, "eur", "2026-03-15")),
        "40",
    ),
    "an invoice with no date of payment": (
        table(
            "Date facture;Montant;Date de paiement",
            ("2026-03-01", 1000, None),
            ("2026-03-02", 500, "2026-04-01"),
        ),
        "500",
    ),
    "hours at a rate": (table("Heures;Taux;Total", (7.5, 40, 300)), "300"),
    "a total with a currency": (table("Client;Total;Devise", ("Roux", 12, "EUR")), "12"),
    "a total that is paid": (table("Total;Statut", (12, "Payée")), "12"),
    "a box left as empty text": (table("Montant;Payé", (100, "x"), (20, "")), "100"),
    "no payment for what was cancelled": (
        table("Prix;Statut;Paiement", (30, "Confirmé", "CB"), (20, "Annulé", None)),
        "30",
    ),
    "no method for what is said to be paid": (
        table("Prix;Statut;Mode de paiement", (30, "Payé", "CB"), (20, "Payé", None)),
        "50",
    ),
    "cash in and out": (table("Entrées;Sorties", (30.5, None), (None, 12)), "18.5"),
}
UNSURE = {
    "a timesheet": (table("Date;Salarié;Total", ("2026-03-02", "Ana", 7.5)), "amount"),
    "a timesheet with a rate": (table("Début;Fin;Tarif;Total", ("9h", "16h30", 20, 7.5)), "amount"),
    "a timesheet that was paid": (table("Heures;Heures sup;Total;Payé", (7, 2, 9, "oui")), "amount"),
    "a total of kilometres": (table("Trajet;Total km", ("Caen", 120)), "amount"),
    "a deposit alone": (table("Acompte;Devise", (30, "EUR")), "amount"),
    **{
        f"no payment beside {paid!r} in {name}": (
            table(f"Montant;Statut;{name}", (30, "Confirmé", paid), (20, "Confirmé", blank)),
            "not_counted",
        )
        for name, paid, blank in [
            ("Paiement", "payé", None),
            ("Paiement", "Espèces", None),
            ("payment_status", "paid", ""),
            ("Mode de règlement", "CB", ""),
            ("Payé", "oui", None),
            ("Montant payé", 30, 0),
            ("Paiement", "", ""),
        ]
    },
    "a quote among invoices": (
        table("Type;Total TTC", ("Facture", 120), ("Avoir", -60), ("Devis", 5000)),
        "not_counted",
    ),
    "a pending quote": (table("N° devis;Total;Statut", ("D1", 200, "En attente")), "not_counted"),
    "a price with its sign and a quantity": (table("Qté;PU;currency", (3, 10, "EUR")), "amount"),
    "a rate and hours": (table("Heures;Tarif", (3, 50)), "amount"),
    "prices in a stock list": (table("Stock;Prix", (3, 10)), "amount"),
    "goods in and out": (table("Entrées;Sorties", (30, None), (None, 12)), "amount"),
    "thousands in one word": (table("montant_keur", (1.5,)), "amount"),
    "two amounts": (table("amount;total", (10, 12)), "amount"),
    "an unknown name beside a fee": (table("Brutto;Montant des frais", (1250, 6.9)), "amount"),
    "a price and a quantity": (table("prix;quantité", (6.5, 4)), "amount"),
    "a number with decimals": (table("valeur", (6.5,)), "amount"),
    "class credits": (table("credits", (10,)), "amount"),
    "an amount beside debit and credit": (
        table("Montant;Débit;Crédit", (1, 1, None), (2, None, 2)),
        "amount",
    ),
    "debits of both signs": (table("Débit;Crédit", (5, None), (-5, None), (None, 2)), "minus"),
    "unknown directions": (table("Montant;Sens", (1, "E"), (2, "S")), "negative_when"),
    "signs that contradict a type": (table("amount;type", (-5, "Card"), (30, "Refund")), "negative_when"),
    "sales beside an unknown kind": (table("Montant;Type", (1, "Vente"), (2, "Achat")), "negative_when"),
    "sales and purchases under any name": (
        table("Montant;Catégorie", (90, "Ventes"), (20, "Achats"), (50, "Loyer")),
        "negative_when",
    ),
    "a credit note known by its number": (
        table("N°;Montant", ("Facture 1", 100), ("Avoir 1", 30)),
        "negative_when",
    ),
    "both sides under another name": (
        table("Montant;Rubrique", (1, "Recette"), (2, "Dépense"), (3, "Prêt")),
        "negative_when",
    ),
    "a refund as a type of payment": (
        table("amount;Payment type", (1, "Card"), (2, "Refund")),
        "negative_when",
    ),
    "a stamp that may be Stripe’s": (table("total;currency;created", (49, "EUR", 1772600000)), "unit"),
    "an unknown status": (table("amount;status", (1, "paid"), (2, "disputed")), "not_counted"),
    "a transfer that may be a payout": (
        table("Type;Gross;Fee;Net", ("Payment", 9, 0, 9), ("Bank transfer", -9, 0, -9)),
        "not_counted",
    ),
    "an order’s total on each of its items": (
        table("Order Number;Qty;Item cost;Total", (1, 1, 20, 55), (1, 1, 30, 55), (2, 1, 5, 10)),
        "amount",
    ),
    "a box with a third answer": (table("Montant;Payé", (1, "oui"), (2, "en partie")), "not_counted"),
    "a refund as an operation": (
        table("Montant;Opération", (100, "Paiement"), (20, "Remboursement")),
        "negative_when",
    ),
    "thousands": (table("montant_k", (1.5,)), "amount"),
    "a payment in part": (table("amount;status", (1, "partially paid")), "not_counted"),
    "a refund that may be there twice": (
        table("amount;status", (30, "Refunded"), (-30, "Completed")),
        "not_counted",
    ),
    "two statuses": (table("amount;Order status;Delivery status", (1, "paid", "done")), "status"),
    "a Stripe charge that was rewritten": (table("id;amount;currency", ("ch_demo01", 4900, "eur")), "unit"),
    "an invoice and its charge": ([stripe("invoice", total=4900), stripe("charge", amount=4900)], "amount"),
    "a refund both ways": (
        [stripe("charge", amount=49, amount_refunded=9), stripe("refund", amount=9)],
        "minus",
    ),
}


@pytest.mark.parametrize(("rows", "right"), RIGHT.values(), ids=RIGHT)
def test_a_usual_ledger_adds_up_with_no_set_up(rows, right):
    assert shape_of_rows(rows).unsure == []
    assert total(entries(rows)).counted.amounts == {"EUR": Decimal(right)}


@pytest.mark.parametrize(("rows", "key"), UNSURE.values(), ids=UNSURE)
def test_a_doubt_is_named_and_gives_no_money(rows, key):
    assert shape_of_rows(rows).unsure == [key]
    assert {entry.amount for entry in entries(rows)} == {None}


@pytest.mark.parametrize(
    ("currency", "right"), [("jpy", "4900"), ("mga", "4900"), ("isk", "49"), ("huf", "49"), ("kwd", "4.9")]
)
def test_cents_follow_the_units_of_stripe(currency, right):
    [entry] = entries([stripe("charge", amount=4900, currency=currency)])

    assert (entry.amount, entry.currency) == (Decimal(right), currency.upper())


@pytest.mark.parametrize("status", ["unpaid", "Pending", "Non payée", "à régler", "Impayés", "En retard"])
def test_what_is_owed_is_summed_apart(status):
    totals = total(entries(table("amount;status", (10, "paid"), (5, status))))

    assert (totals.counted.amounts, totals.owed.amounts) == ({"EUR": 10}, {"EUR": 5})


def test_a_quote_is_left_out_whatever_its_status_and_a_kind_that_counts_may_be_owed():
    rows = table(
        "Document;Total;Statut",
        ("Facture", 1, "Payée"),
        ("Devis", 20, "En attente"),
        ("Acompte", 300, "En attente"),
        ("Acompte", 4000, "Payée"),
    )

    totals = total(entries(rows, not_counted=["devis"]))

    assert (totals.counted.amounts, totals.owed.amounts) == ({"EUR": 4001}, {"EUR": 300})


@pytest.mark.parametrize(("described", "right"), [({}, 1500), ({"unit": "main"}, 1.5)])
def test_a_chosen_column_of_thousands_is_read_as_such(described, right):
    [entry] = entries(table("montant_k", (1.5,)), amount="montant_k", **described)

    assert entry.amount == right


@pytest.mark.parametrize(
    ("rows", "right"),
    [
        (table("Order Number;Qty;Item cost;Total", (1, 1, 20, 55), (1, 1, 30, 55)), {}),
        (table("Order Number;Order Total", (1, 55), (1, 55)), {}),
        (table("Order Number;Qty;Item cost;Total", (1, 1, 20, 20), (1, 2, 10, 20)), {"EUR": 40}),
        (table("Order Number;Qty;Total", (1, 1, 20), (1, 1, 20)), {"EUR": 40}),
    ],
)
def test_a_chosen_total_is_added_up_unless_it_is_plainly_the_whole_orders(rows, right):
    assert total(entries(rows, amount=list(rows[0])[-1])).counted.amounts == right


@pytest.mark.parametrize(
    ("name", "is_one"),
    [
        ("Reste à payer", True),
        ("Solde dû", True),
        ("Acompte", True),
        ("Acompte 30 %", True),
        ("Arrhes reçues", True),
        ("Deposit taken", True),
        ("Frais du port", False),
        ("TVA", False),
    ],
)
def test_a_part_payment_is_told_from_other_parts_of_an_amount(name, is_one):
    assert shape_of_rows([{"Total TTC": 1000, name: 300}]).part_payments == (name if is_one else None)


def test_a_debt_of_the_whole_amount_is_named_where_no_status_tells_it():
    assert shape_of_rows(table("Total;Reste à payer", (90, 0), (50, 50))).part_payments == "Reste à payer"


@pytest.mark.parametrize(
    ("rows", "quantity"),
    [
        (table("Prix;Quantité", (10, 3)), "Quantité"),
        (table("PU;Qté", (10, 3)), "Qté"),
        (table("Prix;Personnes", (10, 3)), "Personnes"),
        (table("Tarif;Nuits", (80, 1), (80, 4)), "Nuits"),
        (table("Prix;Quantité", (10, 1), (12, 1)), None),
        (table("Prix;Minutes", (40, 60)), None),
        (table("Montant;Quantité", (30, 3)), None),
    ],
)
def test_a_price_that_is_not_multiplied_names_its_quantity(rows, quantity):
    assert shape_of_rows(rows, shape={"amount": next(iter(rows[0]))}).quantity == quantity


@pytest.mark.parametrize(
    ("rows", "owed", "to_pay"),
    [
        (table("Montant;Type;Statut", (100, "Recette", "Impayé"), (30, "Dépense", "Impayé")), [100], [-30]),
        (table("Débit;Crédit;Statut", (None, 100, "Impayé"), (30, None, "Impayé")), [100], [-30]),
        (table("Montant;Type;Statut", (30, "Dépense", "À payer")), [], [30]),
        (table("Fournisseur;Montant;Statut", ("Minoterie", 30, "À payer")), [], [30]),
        (table("Client;Fournisseur;Montant;Statut", ("Roux", "Minoterie", 30, "À payer")), [30], []),
    ],
)
def test_what_the_company_has_to_pay_is_not_set_against_what_it_is_owed(rows, owed, to_pay):
    totals = total(entries(rows))

    assert ([*totals.owed.amounts.values()], [*totals.to_pay.amounts.values()]) == (owed, to_pay)


def test_a_blank_payment_is_asked_about_after_other_answers_and_never_cancels_a_booking():
    rows = table("Prix;Paiement", (30, "payé"), (20, None))

    assert guess_shape(Survey.of(rows), {"not_counted": ["offert"]}, lambda: rows).unsure == ["not_counted"]
    assert [entry.standing for entry in entries(rows, not_counted=[NO_PAYMENT])] == ["counted", "set_aside"]


def test_a_module_with_no_money_is_asked_nothing_and_only_what_is_called_off_is_cancelled():
    rows = table("guests;status", (2, "pending"), (3, "à rappeler"), (4, "Annulée par le client"))

    assert shape_of_rows(rows).unsure == []
    assert [(entry.counts, entry.is_cancelled) for entry in entries(rows)] == [(True, False)] * 2 + [
        (False, True)
    ]


def test_two_dates_of_equal_claim_leave_the_total_but_no_day():
    rows = table("amount;ordered;delivered", (5, "2026-03-01", "2026-04-01"))

    assert shape_of_rows(rows).unsure == ["date"]
    assert [(entry.amount, entry.day) for entry in entries(rows)] == [(5, None)]


def test_a_header_may_give_the_currency_and_the_time_zone():
    [entry] = entries([{"Amount (USD)": 5, "Created date (UTC)": "2026-03-31T23:10:00"}])

    assert (entry.currency, str(entry.day), str(entry.time)) == ("USD", "2026-04-01", "01:10:00")


@pytest.mark.parametrize(
    ("name", "zone", "right"),
    [
        ("TimeZone", "PDT", "2026-04-01 03:15:00"),
        ("fuseau_horaire", "CEST", "2026-03-31 18:15:00"),
        ("time_zone", "America/New_York", "2026-04-01 00:15:00"),
        ("time_zone", "GMT+01:00", "2026-03-31 19:15:00"),
        ("time_zone", "America", "2026-03-31 18:15:00"),
        ("guest_time_zone", "PDT", "2026-03-31 18:15:00"),
    ],
)
def test_a_column_may_give_the_time_zone(name, zone, right):
    [entry] = entries([{"date": "2026-03-31", "time": "18:15", name: zone}])

    assert f"{entry.day} {entry.time}" == right


@pytest.mark.parametrize(
    "names",
    [
        "created_date_utc;refunded_date_utc",
        "created_utc;available_on_utc",
        "dateOp;dateVal",
        "date_operation;date_de_comptabilisation",
        "date_de_l_operation_utc;date_de_l_operation_local",
        "started_date;completed_date",
    ],
)
def test_the_day_of_the_operation_is_preferred(names):
    [entry] = entries(table(names, ("2026-03-01", "2026-04-01")))

    assert str(entry.day) == "2026-03-01"


def test_a_charge_that_failed_says_so_rather_than_uncaptured():
    rows = [stripe("charge", amount=100, captured=False, status=each) for each in ("failed", "succeeded")]

    assert [entry.status for entry in entries(rows)] == ["failed", "uncaptured"]


def test_an_unreadable_credit_is_not_taken_for_none():
    rows = table("Débit;Crédit", (5, "?"), (5, "-"), (None, 7), (None, 8))

    assert [entry.amount for entry in entries(rows)] == [None, -5, 7, 8]
