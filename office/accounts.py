"""The sign-ins of owners and staff."""

from collections.abc import Sequence

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, validate_email
from django.utils.translation import gettext as _

from office.activity import log_event
from office.actors import checked_name, require_owner
from office.departments import granted_departments
from office.models import Actor, Event, User
from office.models.actors import Scope
from office.refusals import Refusal, invalid_argument
from office.screening import screen_secrets
from office.transactions import writing

EMAIL_LIMIT = 254


def has_owner() -> bool:
    return Actor.objects.filter(kind=Actor.Kind.OWNER).exists()


def create_first_owner(*, email: str, password: str, name: str = "") -> User:
    user = User(email=checked_email(email))
    set_password(user, password)
    with writing():
        if has_owner():
            raise Refusal("forbidden", _("This Classeur is already set up. Sign in to its admin."))
        # Agents read this name in the history, so it defaults to less than the whole address.
        user.actor = Actor.objects.create(kind=Actor.Kind.OWNER, name=name or user.email.partition("@")[0])
        user.save()
    return user


def create_account(
    *, actor: Actor, email: str, name: str, is_owner: bool = False, departments: Sequence[str] = ()
) -> User:
    """An account with no password yet: nobody can sign in to it before choosing one."""
    require_owner(actor)
    user = User(email=checked_email(email))
    user.set_unusable_password()
    name = checked_name(name)
    screen_secrets(actor=actor, place=_("Staff"), parts={"name": name})
    with writing():
        if User.objects.filter(email=user.email).exists():
            message = _("Someone already has this address. Open their page to give them a new link.")
            raise invalid_argument("email", message)
        if is_owner:
            user.actor = Actor.objects.create(kind=Actor.Kind.OWNER, name=name)
        else:
            user.actor = Actor.objects.create(
                kind=Actor.Kind.STAFF,
                name=name,
                scopes=[Scope.RECORDS.value, Scope.PEOPLE.value],
                departments=granted_departments(departments),
            )
        user.save()
        log_account(actor=actor, user=user, action=Event.Action.CREATED)
    return user


def change_account(*, actor: Actor, user: User, name: str, departments: Sequence[str] = ()) -> None:
    """An owner keeps every department."""
    require_owner(actor)
    name = checked_name(name)
    screen_secrets(actor=actor, place=_("Staff"), parts={"name": name})
    with writing():
        member = user.actor
        member.refresh_from_db()
        wanted = (name, None if member.is_owner else granted_departments(departments, member.departments))
        if wanted != (member.name, member.departments):
            member.name, member.departments = wanted
            member.save()
            log_account(actor=actor, user=user, action=Event.Action.CHANGED)


def set_active(*, actor: Actor, user: User, active: bool) -> None:
    require_owner(actor)
    with writing():
        user.refresh_from_db()
        if user.is_active == active:
            return
        if not active and user.actor.is_owner and not _has_other_owner(user):
            raise Refusal(
                "forbidden",
                _("Classeur needs one owner who can sign in. Invite another, and wait until they accept."),
            )
        user.is_active = active
        user.save(update_fields=["is_active"])
        log_account(actor=actor, user=user, action=Event.Action.RESUMED if active else Event.Action.PAUSED)


def log_account(*, actor: Actor, user: User, action: str, note: str = "") -> None:
    log_event(actor, action, Event.Kind.ACCOUNT, user.pk, target=user.actor.name, note=note)


def checked_email(email: str) -> str:
    email = email.strip().lower()
    try:
        validate_email(email)
        MaxLengthValidator(EMAIL_LIMIT)(email)
    except ValidationError as error:
        raise invalid_argument("email", error.messages[0]) from None
    return email


def set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise invalid_argument("password", " ".join(error.messages)) from None
    user.set_password(password)


def _has_other_owner(user: User) -> bool:
    others = User.objects.filter(actor__kind=Actor.Kind.OWNER, is_active=True).exclude(pk=user.pk)
    return any(other.has_usable_password() for other in others)
