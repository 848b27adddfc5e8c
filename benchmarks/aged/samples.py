"""The rows of an aged company that calls and pages are tried on."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.utils.dateparse import parse_date

from benchmarks.aged import company
from benchmarks.corpus import Note
from tests.support.server import Installation

NOTE = Note(101)


class Samples:
    def __init__(self, installation: Installation, scale: int) -> None:
        def first(query: str) -> Any:
            return installation.column(f"{query} LIMIT 1")[0]

        def with_email(number: int) -> UUID:
            [email] = company.person(number)["emails"]
            return UUID(
                str(first(f"SELECT person_id FROM people_handle WHERE kind = 'email' AND value = '{email}'"))
            )

        self.scale = scale
        self.long_version = company.LONG_FILE_VERSIONS * scale
        self.person, self.namesake = with_email(100), with_email(101)
        booking = """
            SELECT r.id FROM records_record r JOIN records_module m ON m.id = module_id
            WHERE name = 'bookings' AND r.version = 2 AND person_id IS NOT NULL ORDER BY serial DESC
        """
        self.record = UUID(str(first(booking)))
        self.agent = first("SELECT min(id) FROM office_actor WHERE kind = 'agent'")
        self.staff = first("SELECT id FROM office_user WHERE email = 'staff@example.com'")
        self.task = first("SELECT id FROM office_task WHERE waiting_since IS NOT NULL")
        self.proposal = first("SELECT max(id) FROM approvals_proposal")
        self.event = first(
            f"SELECT max(id) FROM office_event WHERE kind = 'file' AND key = '{company.LONG_FILE}'"
        )
        # A day's payments, which are ten times as many in the larger company.
        self.group = UUID(
            str(first('SELECT "group" FROM office_event WHERE "group" IS NOT NULL ORDER BY id DESC'))
        )
        self.last_day = parse_date(str(first("SELECT at FROM office_event ORDER BY id DESC"))[:10])
        self.old_day = self.last_day - timedelta(days=500)
