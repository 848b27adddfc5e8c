from datetime import timedelta

import pytest
from django.db.models import F

from office.repeats.models import Sending
from records.models import Record
from tests.sites.test_forms import IRIS, send
from tests.support import at_once

pytestmark = pytest.mark.usefixtures("form")


def let_pass(seconds):
    gone = timedelta(seconds=seconds)
    Sending.objects.update(at=F("at") - gone, expires_at=F("expires_at") - gone)


@pytest.mark.django_db(transaction=True)
def test_taps_that_arrive_together_book_once_and_are_all_thanked():
    assert all("Thank you" in page.text for page in at_once([lambda: send(IRIS)] * 3))
    assert Record.objects.count() == 1


def test_a_visitor_who_means_to_book_twice_is_told_how():
    send(IRIS)
    let_pass(10)
    assert "it counts once" in send(IRIS).text
    assert Record.objects.count() == 1
    let_pass(60)
    assert "We have received your request" in send(IRIS).text
    assert Record.objects.count() == 2


def test_another_date_is_another_booking():
    send(IRIS)
    send({**IRIS, "date": "2027-01-10"})
    assert Record.objects.count() == 2
