"""One-time links to choose a password: for an invitation, by mail, from the owner or from the shell."""

import logging
from collections.abc import Sequence
from datetime import timedelta

from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from desk.signin.models import PasswordLink
from office.accounts import create_account, log_account, set_password
from office.actors import require_owner
from office.addresses import absolute_url
from office.agents import token_digest
from office.models import Actor, Event, User
from office.refusals import Refusal
from office.transactions import writing

logger = logging.getLogger(__name__)

HANDED_LINK_LASTS = timedelta(days=7)
MAILED_LINK_LASTS = timedelta(hours=1)


def invite(
    *, actor: Actor, email: str, name: str, is_owner: bool, departments: Sequence[str]
) -> tuple[User, str]:
    user = create_account(actor=actor, email=email, name=name, is_owner=is_owner, departments=departments)
    return user, _make_link(user, HANDED_LINK_LASTS)


def issue_link(*, actor: Actor, user: User) -> str:
    """Replaces this user's earlier links. Their password holds until the link is used."""
    require_owner(actor)
    with writing():
        user.refresh_from_db()
        if not user.is_active:
            raise Refusal("forbidden", _("This account is deactivated. Reactivate it first."))
        PasswordLink.objects.filter(user=user).delete()
        log_account(actor=actor, user=user, action=Event.Action.CHANGED, note=_("New sign-in link"))
        return _make_link(user, HANDED_LINK_LASTS)


def mail_link(*, email: str) -> None:
    """Says nothing of the outcome, which would tell a stranger who has an account."""
    user = User.objects.filter(email=email.lower(), is_active=True).first()
    if user is None:
        return
    body = render_to_string("signin/reset_mail.txt", {"link": _make_link(user, MAILED_LINK_LASTS)})
    try:
        send_mail(_("Choose a new password for Classeur"), body.lstrip(), None, [user.email])
    except (OSError, UnicodeError) as error:
        logger.error(
            "A password link could not be mailed (%s). Check CLASSEUR_MAIL_URL.", type(error).__name__
        )


def user_for_token(token: str) -> User:
    usable = PasswordLink.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    link = usable.filter(token_digest=token_digest(token)).select_related("user__actor").first()
    if link is None or link.password_digest != token_digest(link.user.password):
        raise Refusal("not_found", _("This link has been used or has expired. Ask the owner for a new one."))
    return link.user


def choose_password(*, token: str, password: str) -> User:
    user = user_for_token(token)
    # Hashing is slow on purpose, so other writers don't wait for it.
    set_password(user, password)
    with writing():
        user_for_token(token)
        user.save(update_fields=["password"])
        PasswordLink.objects.filter(user=user).delete()
        log_account(actor=user.actor, user=user, action=Event.Action.CHANGED, note=_("New password"))
    return user


def _make_link(user: User, lasts: timedelta) -> str:
    token = get_random_string(40)
    with writing():
        PasswordLink.objects.filter(expires_at__lte=timezone.now()).delete()
        PasswordLink.objects.create(
            user=user,
            token_digest=token_digest(token),
            password_digest=token_digest(user.password),
            expires_at=timezone.now() + lasts,
        )
    # In the query, which access logs leave out.
    return absolute_url(reverse("choose_password", query={"token": token}))
