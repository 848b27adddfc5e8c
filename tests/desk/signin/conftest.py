import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.core.cache import cache

from tests.desk.notices.receivers import mail_server


@pytest.fixture(autouse=True)
def no_earlier_attempts(db):
    """The table has no model, so a test that commits would leave its attempts to the next."""
    cache.clear()
    yield
    cache.clear()


@pytest.fixture
def totp_secret(owner):
    secret = generate_totp_secret()
    TOTP.activate(owner.user, secret)
    RecoveryCodes.activate(owner.user)
    return secret


@pytest.fixture
def mailbox(settings):
    with mail_server(settings) as receiver:
        yield receiver
