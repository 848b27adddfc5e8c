"""Second factors, as seen by the owner who helps someone back in."""

from allauth.mfa.models import Authenticator
from django.utils.translation import gettext as _

from office.accounts import log_account
from office.actors import require_owner
from office.models import Actor, Event, User
from office.transactions import writing


def has_second_factor(user: User) -> bool:
    return Authenticator.objects.filter(user=user).exists()


def remove_second_factors(*, actor: Actor, user: User) -> None:
    require_owner(actor)
    with writing():
        if has_second_factor(user):
            Authenticator.objects.filter(user=user).delete()
            note = _("Two-factor authentication turned off")
            log_account(actor=actor, user=user, action=Event.Action.CHANGED, note=note)
