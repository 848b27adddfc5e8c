import logging
from io import StringIO

import pytest

from desk.notices.destinations import add_destination
from desk.notices.models import Destination
from office.models import Event
from office.refusals import Refusal
from tests.support import OWNER_EMAIL

PAGE = "/admin/notices/"


def press(client, destination, button):
    return client.post(f"{PAGE}{destination.pk}/{button}/", follow=True).text


def test_the_owner_adds_tries_and_removes_an_address(owner_client, hook):
    owner_client.post(PAGE, {"address": f" {hook.address} "})
    destination = Destination.objects.get()
    assert "Test sent" in press(owner_client, destination, "try")
    assert hook.received[0]["title"] == "A test from Classeur"
    assert "Nobody is told yet" in press(owner_client, destination, "remove")
    events = Event.objects.filter(kind="account").order_by("id")
    assert list(events.values_list("action", flat=True)) == ["created", "deleted"]


def test_an_address_is_never_shown_or_logged_again(owner_client, by_hook, hook, caplog, monkeypatch):
    # What reaches the root logger is what the server prints. caplog also listens below it.
    log = StringIO()
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(log)])
    caplog.set_level(logging.DEBUG)
    hook.refusing = True
    page = press(owner_client, by_hook, "try")
    assert "json://••••" in page
    assert "hidden-topic" not in page + log.getvalue() + str(list(Event.objects.values()))


def test_the_page_keeps_the_last_failure_and_its_cause(owner_client, by_hook, hook):
    hook.refusing = True
    press(owner_client, by_hook, "try")
    assert "The service refused" in owner_client.get(PAGE).text
    hook.__exit__()
    press(owner_client, by_hook, "try")
    assert "could not be reached" in owner_client.get(PAGE).text


def test_a_mail_servers_refusal_or_absence_is_explained(owner_client, by_mail, mailbox, settings):
    mailbox.refusing = True
    assert "The service refused" in press(owner_client, by_mail, "try")
    settings.EMAIL_HOST = ""
    press(owner_client, by_mail, "try")
    assert Destination.objects.get().failure == "no_mail_server"


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        *[
            (f"{scheme}://", "the server itself")
            for scheme in ("dbus", "GNOME", "macosx", "syslog", "windows")
        ],
        ("discord://1/a?template=notes.json", "read its files"),
        ("discord://1/a?%54emplate=notes.json", "read its files"),
        ("https://discord.com/api/webhooks/1/a?template=notes.json", "read its files"),
        ("hello", "neither"),
        ("nosuch://thing", "neither"),
        ("tgram://", "neither"),
        ("json://[", "neither"),
        (OWNER_EMAIL, "no mail server"),
    ],
)
def test_an_unfit_address_is_refused_with_its_reason(owner, address, reason):
    with pytest.raises(Refusal, match=reason):
        add_destination(actor=owner, address=address)
    assert not Destination.objects.exists()


@pytest.mark.parametrize(
    ("address", "service"),
    [("ntfys://ntfy.sh/a-topic", "ntfy"), ("https://discord.com/api/webhooks/1/a", "Discord")],
)
def test_the_addresses_that_the_page_suggests_are_recognised(owner, address, service):
    assert add_destination(actor=owner, address=address).service == service


def test_an_address_is_added_once(owner, by_hook, hook):
    with pytest.raises(Refusal, match="already"):
        add_destination(actor=owner, address=hook.address)


def test_only_an_owner_chooses_where_notices_go(staff, staff_client, hook):
    assert staff_client.get(PAGE).status_code == 403
    with pytest.raises(Refusal, match="Only the owner"):
        add_destination(actor=staff, address=hook.address)
