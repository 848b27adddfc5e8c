import pytest

from desk.notices.destinations import add_destination
from tests.desk.notices.receivers import Hook, Receiver, mail_server
from tests.support import OWNER_EMAIL


@pytest.fixture
def hook():
    with Receiver(Hook) as receiver:
        receiver.address = f"json://127.0.0.1:{receiver.port}/hidden-topic"
        yield receiver


@pytest.fixture
def mailbox(settings):
    with mail_server(settings) as receiver:
        yield receiver


@pytest.fixture
def by_hook(owner, hook):
    return add_destination(actor=owner, address=hook.address)


@pytest.fixture
def by_mail(owner, mailbox):
    return add_destination(actor=owner, address=OWNER_EMAIL)
