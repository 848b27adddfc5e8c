import re
from datetime import timedelta
from html import unescape

from django.utils import timezone

from office.models import Actor, Event
from records.services import create_record, update_record
from tests.support.days import in_days, today


def test_a_month_is_set_against_the_last_and_a_year_against_the_last(add, cards):
    last_month = today().replace(day=1) - timedelta(days=1)
    add(
        {"amount": 1, "date": in_days(0)},
        {"amount": 2, "date": in_days(0), "currency": "USD"},
        {"amount": 20, "date": last_month.isoformat()},
        {"amount": 300, "date": f"{today().year - 1}-06-01"},
    )

    month, year = cards("month")["payments"], cards("year")["payments"]
    assert (month.headline, month.previous_headline) == ("€1.00 · $2.00", "€20.00")
    in_january = today().month == 1
    assert year.headline == ("€1.00 · $2.00" if in_january else "€21.00 · $2.00")
    assert year.previous_headline == ("€320.00" if in_january else "€300.00")
    assert month.overall_headline == "€321.00 · $2.00"


def test_a_module_with_no_dates_shows_its_whole_total(add, cards):
    add({"amount": 5})

    card = cards("month")["payments"]
    assert (card.headline, card.period_label) == ("€5.00", "All time")


def test_each_line_of_a_card_links_to_its_records(add, home, owner_client):
    add(
        {"n": "counted", "amount": 1, "date": in_days(0), "status": "paid"},
        {"n": "owed", "amount": 2, "date": in_days(-400), "status": "unpaid"},
        {"n": "failed", "amount": 3, "date": in_days(0), "status": "failed"},
        {"n": "old failure", "amount": 4, "date": in_days(-400), "status": "failed"},
        {"n": "unreadable", "amount": "to see", "date": in_days(0)},
        {"n": "undated", "amount": 5},
    )
    remarks = home("month").text.split('remarks">')[1].split("</ul>")[0]

    linked = {
        text: {record.data["n"] for record, _cells in owner_client.get(unescape(url)).context["rows"]}
        for url, text in re.findall('<a href="(.*?)">(.*?)</a>', remarks)
    }

    assert linked == {
        "Adds up “Amount” over 2 records.": {"counted", "unreadable"},
        "1 record has no amount that can be read.": {"unreadable"},
        "Still to collect, apart: €2.00.": {"owed"},
        "1 record is left out of the totals (Failed).": {"failed"},
        "1 record has no date, so it is in no month or year.": {"undated"},
    }


def test_todays_bookings_come_by_time_without_the_cancelled(add, home):
    add(
        {"label": "Evening", "date": in_days(0), "time": "18h", "price": 30, "status": "unpaid"},
        {"label": "Dawn", "date": in_days(0), "time": "0h05"},
        {"label": "Off", "date": in_days(0), "status": "cancelled"},
        {"label": "Tomorrow", "date": in_days(1)},
        module="bookings",
    )
    add({"label": "A payment", "amount": 1, "date": in_days(0)})

    assert [each.label for each in home().context["today"].bookings] == ["Dawn", "Evening"]


def test_a_request_from_the_site_is_new_until_it_is_changed_or_a_week_old(add, home, owner):
    add({"name": "By an agent"}, module="requests")
    visitor = Actor.objects.create(kind=Actor.Kind.VISITOR, name="Visitor")
    old, handled, _new = (
        create_record(actor=visitor, module="requests", data={"name": name})
        for name in ("Old", "Handled", "New")
    )
    Event.objects.filter(key=old.id).update(at=timezone.now() - timedelta(days=8))
    update_record(actor=owner, id=handled.id, base_version=1, data={"status": "called"})

    requests = home().context["requests"]
    assert ([label for _record, label in requests.latest], requests.count) == (["New"], 1)


def test_a_small_module_has_no_chart_and_the_first_steps_fold_once_there_are_records(add, home):
    assert '<details class="first-steps" open>' in home().text

    add(*[{"amount": 1, "date": in_days(0)}] * 9)
    assert '<details class="first-steps">' in home().text
    assert 'class="bars"' not in home().text

    add({"amount": 1, "date": in_days(0)})
    assert 'class="bars"' in home().text
