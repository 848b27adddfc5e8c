"""The sign-ins of owners and staff."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from office.models import Actor, User
from office.refusals import Refusal, invalid_argument
from office.transactions import writing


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


def checked_email(email: str) -> str:
    email = email.strip().lower()
    try:
        validate_email(email)
    except ValidationError as error:
        raise invalid_argument("email", error.messages[0]) from None
    return email


def set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise invalid_argument("password", " ".join(error.messages)) from None
    user.set_password(password)
