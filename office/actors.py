"""What each actor may do, and may be called."""

from django.utils.translation import gettext as _

from office.company import not_set_up
from office.models import Actor
from office.refusals import Refusal, invalid_argument
from office.text import is_storable

NAME_LIMIT = 80


def require_owner(actor: Actor) -> None:
    if not actor.is_owner:
        raise Refusal("forbidden", _("Only the owner can do this."))


def require_scope(actor: Actor, scope: str) -> None:
    if scope not in actor.scopes:
        message = _("This needs the “%(scope)s” scope, which you don’t have. The owner can grant it.")
        raise Refusal("forbidden", message % {"scope": scope}, scope=str(scope))


def require_department(actor: Actor, department: str) -> None:
    if not actor.works_in(department):
        message = _("You may write only in your own departments (%(departments)s). The owner can add others.")
        own = actor.departments or []
        raise Refusal("forbidden", message % {"departments": ", ".join(own) or "—"}, departments=own)


def shell_owner() -> Actor:
    """Commands act as the first owner who can still sign in."""
    owner = Actor.objects.filter(kind=Actor.Kind.OWNER, user__is_active=True).order_by("id").first()
    if owner is None:
        raise not_set_up()
    return owner


def system_actor() -> Actor:
    """Classeur itself, which writes the starter files."""
    return Actor.objects.get_or_create(kind=Actor.Kind.SYSTEM, defaults={"name": "Classeur"})[0]


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > NAME_LIMIT or not is_storable(name):
        raise invalid_argument("name", _("Give a name of 1 to %(limit)d characters.") % {"limit": NAME_LIMIT})
    return name
