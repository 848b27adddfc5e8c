"""The card, the table and an agent give the same totals as the ledger's own author."""

from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pytest

from records.archives import archive_records
from tests.support.days import today

PAID, OWED, FAILED = ["paid", "Payé", "payée"], ["pending", "Impayé"], ["failed", "Annulée", "expired"]
PARTS = ("counted", "owed", "to_pay")
# Each writes a signed number of cents in its own way.
WRITINGS = [
    lambda cents: {"amount": cents / 100},
    lambda cents: {"amount_cents": cents},
    lambda cents: {
        "Montant HT": round(cents / 120, 2),
        "Montant TTC": f"{cents / 100:.2f}".replace(".", ","),
    },
    lambda cents: {"Crédit" if cents > 0 else "Débit": abs(cents) / 100},
    lambda cents: {"Montant": abs(cents) / 100, "Sens": "C" if cents > 0 else "D"},
    lambda cents: {"total": (abs(cents) + 500) / 100, "refunded": (abs(cents) + 500 - cents) / 100},
]


def ledger(seed):
    """Rows, and by period and part the totals that they must give."""
    chance, write = Random(seed), WRITINGS[seed % len(WRITINGS)]
    rows, right = (
        [],
        {(period, part): Counter() for period in ("month", "year", "all") for part in PARTS},
    )
    for _row in range(40):
        cents, currency = (
            chance.choice([1, 1, -1]) * chance.randint(1, 99_999),
            chance.choice(["EUR", "EUR", "CHF"]),
        )
        day = today() - timedelta(days=chance.choice([0, chance.randint(0, 60), chance.randint(0, 800)]))
        status = chance.choice([*PAID, *PAID, *OWED, *FAILED])
        rows.append({"date": day.isoformat(), **write(cents), "currency": currency, "status": status})
        periods = {"all": True, "year": day.year == today().year, "month": day >= today().replace(day=1)}
        for period in filter(periods.get, periods):
            if status not in FAILED:
                part = "counted" if status in PAID else "owed" if cents > 0 else "to_pay"
                right[period, part][currency] += Decimal(cents) / 100
    return rows, right


def as_an_agent_adds_up(api, since):
    [shape] = [module["shape"] for module in api.ok("list_modules")["modules"] if not module["archived"]]
    owed = ", ".join(f"'{status}'" for status in shape["owed"])
    totals = {}
    conditions = ["_counts", f"_status IN ({owed}) AND _amount >= 0", f"_status IN ({owed}) AND _amount < 0"]
    for part, condition in zip(PARTS, conditions, strict=True):
        sql = f"""SELECT _currency, sum(_amount) FROM payments
                  WHERE {condition} AND _date >= '{since}' GROUP BY _currency"""
        totals[part] = {currency: Decimal(str(sum)) for currency, sum in api.ok("query", sql=sql)["rows"]}
    return totals


@pytest.mark.parametrize("seed", range(len(WRITINGS)))
def test_card_table_and_agent_agree_before_and_after_archiving(seed, add, api, cards, owner, owner_client):
    rows, right = ledger(seed)
    add(*rows)

    def check():
        starts = {"month": today().replace(day=1), "year": today().replace(month=1, day=1), "all": date.min}
        for period, start in starts.items():
            card = cards(period)["payments"]
            for totals in (card.current, owner_client.get(card.period_url).context["totals"]):
                for part in PARTS:
                    assert getattr(totals, part).amounts == right[period, part]
            assert as_an_agent_adds_up(api, start) == {part: right[period, part] for part in PARTS}

    check()
    for days in (Random(seed).randint(30, 300), -1):
        archive_records(actor=owner, module="payments", before=today() - timedelta(days=days), field="date")
    check()
