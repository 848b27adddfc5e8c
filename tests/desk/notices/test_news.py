import pytest

from approvals.proposing import withdraw
from desk.notices.destinations import add_destination
from desk.notices.plain import plain
from office.models import Actor, Company, Event
from records.models import NEARLY_FULL, Module
from records.services import create_record
from tests.desk.notices.steps import deliver_after, propose


def add_record(actor, module="Bookings", **data):
    return create_record(actor=actor, module=module, department="sales", data=data or {"seats": 2})


def test_the_owner_hears_of_a_proposal_everywhere_but_never_its_text(agent, by_hook, hook, by_mail, mailbox):
    proposal = propose(agent)
    deliver_after(15)
    [posted], [mail] = hook.received, mailbox.received
    assert posted["title"] == mail["Subject"] == "Atelier Brumelle – 1 proposal is waiting"
    expected = ["Claude proposes: Create the rule “prices”", proposal.url]
    assert posted["message"].splitlines() == mail.get_content().splitlines() == expected


def test_notices_are_in_the_companys_language(agent, by_hook, hook):
    Company.objects.update(language="fr")
    propose(agent)
    deliver_after(15)
    assert hook.received[0]["title"].endswith("1 proposition en attente")


def test_a_proposal_that_no_longer_waits_is_no_news(agent, by_hook, hook):
    withdraw(actor=agent, id=propose(agent).pk)
    deliver_after(15)
    assert hook.received == []


def test_a_new_address_hears_only_of_what_follows(owner, agent, hook):
    propose(agent)
    add_destination(actor=owner, address=hook.address)
    deliver_after(15)
    assert hook.received == []


def test_a_nearly_full_module_is_told_once_until_it_has_had_room(agent, by_hook, hook):
    told = []
    for count in (NEARLY_FULL - 1, NEARLY_FULL, NEARLY_FULL + 1, 10, NEARLY_FULL):
        add_record(agent)
        Module.objects.update(count=count)
        deliver_after(120)
        told.append(len(hook.received))
    assert told == [0, 1, 1, 1, 2]
    assert "“Bookings” holds 4500 records out of 5000" in hook.received[0]["message"]


def test_visitors_forms_are_counted_where_asked_and_never_quoted(agent, by_hook, hook):
    add_record(agent)
    visitor = Actor.objects.create(kind="visitor", name="Visitor", scopes=["records"])
    for notify in (True, True, False):
        record = add_record(visitor, name="Odile Vasseur")
        Event.objects.filter(key=record.id).update(details={"module": "bookings", "notify": notify})
    deliver_after(15)
    [notice] = hook.received
    assert notice["message"].startswith("2 new records from visitors in “Bookings”\nhttp")
    assert "Odile" not in str(notice)


def test_names_stay_text_in_headers_and_bodies(make_api, by_mail, mailbox):
    Company.objects.update(name="Atelier\r\nBcc: spy@example.com")
    propose(make_api("<!channel> @everyone [go](x) *now*").agent)
    deliver_after(15)
    [mail] = mailbox.received
    assert mail["Bcc"] is None
    assert not set("<>@[]*") & set(mail["Subject"] + mail.get_content())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("rules/prix_d’été-2.md", "rules/prix_d’été-2.md"),
        ("_bold_ `code` https://x", "＿bold＿ ｀code｀ https：//x"),
        ("one\ntwo\u2028three\u202e\x1b", "one two three"),
        ("a" * 200, "a" * 79 + "…"),
    ],
)
def test_only_characters_that_act_are_replaced(text, shown):
    assert plain(text) == shown
