from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from desk.notices.delivery import CLAIM, deliver_due
from desk.notices.models import Destination
from tests.desk.notices.steps import deliver_after, let_pass, propose
from tests.support import at_once


def titles(hook):
    return [notice["title"].partition(" – ")[2] for notice in hook.received]


def test_a_burst_makes_one_short_notice(agent, by_hook, hook):
    deliver_after(15)
    for n in range(12):
        propose(agent, f"rules/{n}.md")
        deliver_due()
    deliver_after(15)
    deliver_after(600)
    assert titles(hook) == ["12 proposals are waiting"]
    assert len(hook.received[0]["message"].splitlines()) == 7


def test_a_steady_stream_makes_a_notice_a_minute(agent, by_hook, hook):
    for n in range(5):
        propose(agent, f"rules/{n}.md")
        deliver_after(16)
    assert titles(hook) == ["1 proposal is waiting", "4 proposals are waiting"]


def test_an_idle_round_is_one_read(agent, by_hook, django_assert_num_queries):
    deliver_after(15)
    with django_assert_num_queries(1):
        deliver_due()


def test_failures_are_retried_ever_more_slowly_and_nothing_is_lost(agent, by_hook, hook):
    hook.refusing = True
    propose(agent)
    waits = []
    for _ in range(9):
        deliver_after(3600)
        by_hook.refresh_from_db()
        waits.append(round((by_hook.not_before - by_hook.failed_at).total_seconds()))
    assert waits == [30, 60, 120, 240, 480, 960, 1920, 3600, 3600]
    hook.refusing = False
    propose(agent, "rules/more.md")
    deliver_after(15)
    assert hook.received == []
    deliver_after(3600)
    assert titles(hook) == ["2 proposals are waiting"]


def test_one_failing_address_neither_holds_up_nor_repeats_another(agent, by_mail, mailbox, by_hook, hook):
    mailbox.refusing = True
    propose(agent)
    deliver_after(15)
    mailbox.refusing = False
    deliver_after(60)
    assert (len(hook.received), len(mailbox.received)) == (1, 1)


def test_a_notice_claimed_by_a_server_that_died_is_sent_by_another(agent, by_hook, hook):
    propose(agent)
    Destination.objects.update(not_before=timezone.now() + CLAIM)
    deliver_after(60)
    assert hook.received == []
    deliver_after(CLAIM.total_seconds())
    assert titles(hook) == ["1 proposal is waiting"]


@pytest.mark.django_db(transaction=True)
def test_couriers_that_run_together_send_once(agent, by_hook, hook):
    propose(agent)
    let_pass(15)
    at_once([deliver_due] * 6)
    assert titles(hook) == ["1 proposal is waiting"]


@pytest.mark.django_db(transaction=True)
def test_an_agent_writes_while_a_service_is_slow_to_answer(agent, by_hook, hook):
    propose(agent)
    let_pass(15)
    hook.may_answer.clear()
    with ThreadPoolExecutor(1) as courier:
        sending = courier.submit(deliver_due)
        courier.submit(lambda: connection.close())
        assert hook.asked.wait(30)
        propose(agent, "rules/more.md")
        assert not sending.done()
        hook.may_answer.set()
    deliver_after(120)
    assert titles(hook) == ["1 proposal is waiting"] * 2
