"""What reads the log does as much work after years as on the first day."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from desk.activity import timeline
from office.models import Company, Event
from office.operations import history
from tests.support.work import database_work

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture
def log(agent):
    def log(names, at=LONG_AGO, group=None):
        about = {"actor": agent, "action": "created", "kind": "file", "at": at, "group": group}
        Event.objects.bulk_create(Event(key=name, target=name, **about) for name in map(str, names))

    return log


def shown(client, **filters):
    return [
        (entry.event.target, entry.others)
        for entry in client.get("/admin/activity/", filters).context["entries"]
    ]


def test_pages_hold_each_act_once_though_groups_span_what_is_read_at_a_time(
    owner_client, agent, log, monkeypatch
):
    monkeypatch.setattr(timeline, "EVENTS_AT_A_TIME", 7)
    group = uuid4()
    log(["head", *range(100, 110)], group=group)
    log(range(30))
    log(range(200, 220), group=group)

    singles = [(str(number), 0) for number in reversed(range(30))]
    assert shown(owner_client, actor=agent.pk) == singles[:25]
    for page in (2, 3, "9" * 18):
        assert shown(owner_client, actor=agent.pk, page=page) == [*singles[25:], ("head", 30)]
    first = owner_client.get("/admin/activity/", {"actor": agent.pk}).text
    assert "Page 1<" in first
    assert "page=2" in first


@pytest.mark.parametrize(
    ("zone", "day", "start", "hours"),
    [
        ("Europe/Paris", "2024-03-31", "2024-03-30T23:00Z", 23),
        ("America/Santiago", "2024-04-06", "2024-04-06T03:00Z", 25),
        ("America/Santiago", "2024-09-08", "2024-09-08T04:00Z", 23),
    ],
)
def test_a_day_is_the_companys_also_when_the_clocks_change(owner_client, log, zone, day, start, hours):
    Company.objects.update(timezone=zone)
    start, tick = datetime.fromisoformat(start), timedelta(microseconds=1)
    end = start + timedelta(hours=hours)
    for name, at in {"before": start - tick, "first": start, "last": end - tick, "after": end}.items():
        log([name], at=at)

    assert shown(owner_client, day=day) == [("last", 0), ("first", 0)]


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_a_day_at_the_end_of_time_is_no_failure(owner_client, day):
    assert owner_client.get("/admin/activity/", {"day": day}).status_code == 200


@pytest.mark.parametrize("many", [2, 2000])
def test_since_misses_nothing_when_the_clock_was_set_back(api, log, monkeypatch, many):
    monkeypatch.setattr(history, "MANY_EVENTS", many)
    for name, year in {"a": 2093, "b": 2089, "c": 2091, "d": 2092}.items():
        log([name], at=LONG_AGO.replace(year=year))

    assert [event["target"] for event in api.ok("history", since="2090-01-01T00:00:00Z")["events"]] == list(
        "dca"
    )


def test_older_events_cost_nothing(api, owner_client, log):
    api.ok("ask_owner", question="Which day?")

    def work_after(older):
        log(range(older // 2))
        for _ in range(5):
            log(range(older // 10), group=uuid4())
        log(range(timeline.EVENTS_AT_A_TIME))
        log(["recent"], at=(at := LONG_AGO.replace(year=2090) + timedelta(days=older)))
        return [
            database_work(lambda: shown(owner_client)),
            database_work(lambda: shown(owner_client, day=at.date())),
            database_work(lambda: api.ok("history", since=(at - timedelta(hours=1)).isoformat())),
            database_work(lambda: api.ok("briefing")),
        ]

    for young, old in zip(work_after(1000), work_after(8000), strict=True):
        assert old < 1.5 * young + 100


def test_a_pages_records_and_their_history_are_read_together(api, owner_client):
    for size in range(5):
        api.ok("create_record", module="orders", department="sales", data={"size": size})
    shown(owner_client)
    with CaptureQueriesContext(connection) as queries:
        assert len(shown(owner_client, actor=api.agent.pk)) >= 5
    for table in ("records_record", "records_historicalrecord"):
        assert sum(f'FROM "{table}"' in query["sql"] for query in queries) == 1
