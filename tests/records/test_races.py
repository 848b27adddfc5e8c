from collections import Counter
from functools import partial

import pytest

from records.models import Module, Record
from records.services import create_record, update_record
from tests.support import at_once

pytestmark = pytest.mark.django_db(transaction=True)


def outcomes(calls):
    return Counter(getattr(result, "code", "ok") for result in at_once(calls))


def test_simultaneous_creates_stop_at_five_thousand_exactly(agent, fill):
    fill(4995)
    create = partial(create_record, actor=agent, module="payments", data={"amount": 1})

    assert outcomes([create] * 12) == {"ok": 5, "module_full": 7}
    assert Record.objects.count() == Module.objects.get().count == 5000


def test_one_writer_wins_a_version(agent, add):
    update = partial(update_record, actor=agent, id=add()["id"], base_version=1)

    assert outcomes([partial(update, data={"n": n}) for n in range(8)]) == {"ok": 1, "stale_version": 7}
    assert Record.history.count() == 2


def test_two_first_records_make_one_module(agent):
    create = partial(create_record, actor=agent, department="sales", data={"seats": 2})

    assert outcomes([partial(create, module=name) for name in ["Réservations", "reservations"] * 4]) == {
        "ok": 8
    }
    assert Module.objects.get().count == 8


def test_simultaneous_retries_make_one_record(agent):
    create = partial(create_record, actor=agent, module="quotes", department="sales", key="a", data={"n": 1})
    assert outcomes([create] * 8) == {"ok": 1, "duplicate_key": 7}
