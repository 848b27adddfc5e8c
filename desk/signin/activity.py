"""Puts what people change on allauth's pages in the activity log."""

from typing import Any

from allauth.account.signals import password_changed
from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authenticator_added, authenticator_removed
from django.dispatch import Signal, receiver
from django.utils.translation import gettext as _

from office.accounts import log_account
from office.models import Event, User
from office.transactions import writing


@receiver(password_changed)
def log_new_password(user: User, **kwargs: Any) -> None:
    _log(user, _("New password"))


@receiver([authenticator_added, authenticator_removed])
def log_second_factor(signal: Signal, user: User, authenticator: Authenticator, **kwargs: Any) -> None:
    # Recovery codes come and go with the others.
    if authenticator.type != Authenticator.Type.RECOVERY_CODES:
        _log(user, _("Second factor added") if signal is authenticator_added else _("Second factor removed"))


def _log(user: User, note: str) -> None:
    with writing():
        log_account(actor=user.actor, user=user, action=Event.Action.CHANGED, note=note)
