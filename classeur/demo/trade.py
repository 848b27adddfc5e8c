"""The invented company's customers, and a year of their bookings and payments, up to today and beyond."""

from collections.abc import Iterator
from datetime import timedelta
from random import Random
from typing import Any

from django.utils import timezone

from office.company import current_company
from office.models import Actor
from office.text import fold
from people.models import Person
from people.services import create_person
from records.content import checked_content
from records.models import Data, Record
from records.storing import Addition, store_records

DAYS_BACK = 350
DAYS_AHEAD = 30
DAYS_BETWEEN_EXPENSES = 12
MISHAP_RATE = 0.06
PLACES = 6
# From today. Each has one class that is full, and one that is not.
BUSY_DAYS = (0, 7)

Row = tuple[Data, Person | None]


class Trade:
    def __init__(self, script: dict[str, Any], *, assistant: Actor, bookkeeper: Actor) -> None:
        self.script, self.assistant, self.bookkeeper = script, assistant, bookkeeper
        self.today, self.currency = timezone.localdate(), current_company().currency
        # Seeded, so that every demo tells the same story.
        self.random = Random(1)

    def in_days(self, days: int) -> str:
        return (self.today + timedelta(days=days)).isoformat()

    def record_months(self) -> None:
        customers = list(self._customers())
        self._store(self.assistant, "bookings", list(self._bookings(customers)))
        self._store(self.bookkeeper, "payments", list(self._payments(customers)))
        self._store(self.bookkeeper, "expenses", list(self._expenses()))

    def pay_twice(self) -> Record:
        """The same payment recorded twice. Gives the second."""
        payments = self.script["payments"]
        row = self._dated(payments["sales"][0], self.in_days(-1), status=payments["usual"]), None
        return self._store(self.bookkeeper, "payments", [row, row])[1]

    def _customers(self) -> Iterator[Person]:
        people = self.script["people"]
        for number, name in enumerate(people["names"], start=10):
            yield create_person(
                actor=self.assistant,
                name=name,
                emails=[f"{fold(name).replace(' ', '.')}@example.com"],
                phones=[f"{people['phone_prefix']}{number}"],
                tags=[self.random.choice(people["tags"])],
            )

    def _bookings(self, customers: list[Person]) -> Iterator[Row]:
        bookings = self.script["bookings"]
        for days in self._busy_days(until=DAYS_AHEAD, most=0.55):
            workshop = self.random.choice(bookings["workshops"])
            status = self._status(bookings, bookings["past"] if days < 0 else bookings["future"])
            if days not in BUSY_DAYS:
                yield self._booking(workshop, days, status), self.random.choice(customers)
        for days in BUSY_DAYS:
            *_others, full, begun = bookings["workshops"]
            seats = [full] * PLACES + [begun] * 2
            guests = self.random.sample(customers, len(seats))
            for workshop, guest in zip(seats, guests, strict=True):
                yield self._booking(workshop, days, bookings["future"], is_paid=guest != guests[-1]), guest

    def _booking(self, workshop: Data, days: int, status: str, *, is_paid: bool = True) -> Data:
        payment = self.script["bookings"]["payment"]
        return {
            "label": workshop["label"],
            "date": self.in_days(days),
            **workshop,
            "status": status,
            payment["field"]: payment["paid" if is_paid else "owed"],
        }

    def _payments(self, customers: list[Person]) -> Iterator[Row]:
        payments = self.script["payments"]
        for days in self._busy_days(until=0, most=1):
            status = self._status(payments, payments["usual"])
            sale = self._dated(self.random.choice(payments["sales"]), self.in_days(days), status=status)
            yield sale, self.random.choice(customers)
        yield self._dated(payments["awaited"], self.in_days(-3)), self.random.choice(customers)

    def _expenses(self) -> Iterator[Row]:
        for days in range(-DAYS_BACK, 1, DAYS_BETWEEN_EXPENSES):
            yield self._dated(self.random.choice(self.script["expenses"]["items"]), self.in_days(days)), None

    def _busy_days(self, *, until: int, most: float) -> list[int]:
        """Days from today, more and more frequent, as in a business that grows."""
        days = range(-DAYS_BACK, until + 1)
        return [day for day in days if self.random.random() < most * (1 + 0.6 * day / DAYS_BACK)]

    def _status(self, module: dict[str, Any], usual: str) -> str:
        return str(self.random.choice(module["mishaps"])) if self.random.random() < MISHAP_RATE else usual

    def _dated(self, item: Data, day: str, **more: str) -> Data:
        return {**item, "currency": self.currency, "date": day, **more}

    def _store(self, agent: Actor, part: str, rows: list[Row]) -> list[Record]:
        module, department, note = (self.script[part][name] for name in ("module", "department", "note"))
        additions = [
            Addition(
                checked_content(
                    actor=agent, module=module, data=data, person=who.id if who else None, note=note
                )
            )
            for data, who in rows
        ]
        return store_records(actor=agent, module=module, department=department, additions=additions)
