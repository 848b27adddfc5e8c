"""Whether and where a site is served, and whether it needs a yes, which only the owner decides."""

import re
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import validate_host
from django.utils.translation import gettext as _

from dossier.models import Site
from dossier.sites.reading import get_site
from office.activity import log_event
from office.actors import require_owner
from office.models import Actor, Event
from office.refusals import invalid_argument
from office.screening import screen
from office.transactions import writing

_HOST = re.compile(r"(?=.{,253}\Z)(?:(?!-)[a-z0-9-]{1,63}(?<!-)\.)+[a-z][a-z0-9-]{1,62}")


def is_classeurs_own(host: str) -> bool:
    return validate_host(host, [*settings.ALLOWED_HOSTS, urlsplit(settings.CLASSEUR_URL).hostname or ""])


def set_online(*, actor: Actor, site: str, online: bool) -> Site:
    require_owner(actor)
    with writing():
        found = get_site(site)
        if found.online != online:
            found.online = online
            found.save(update_fields=["online"])
            log_site(actor, found, Event.Action.RESUMED if online else Event.Action.PAUSED)
    return found


def set_needs_approval(*, actor: Actor, site: str, needs_approval: bool) -> Site:
    require_owner(actor)
    with writing():
        found = get_site(site)
        if found.needs_approval != needs_approval:
            found.needs_approval = needs_approval
            found.save(update_fields=["needs_approval"])
            log_site(actor, found, Event.Action.CHANGED, needs_approval=needs_approval)
    return found


def set_host(*, actor: Actor, site: str, host: str) -> Site:
    """An empty `host` takes the site's own host name away."""
    require_owner(actor)
    host = _checked_host(host) if host.strip() else ""
    screen(actor=actor, place=get_site(site).folder, parts={"host": host})
    with writing():
        found = get_site(site)
        if host and Site.objects.filter(host=host).exclude(id=found.id).exists():
            raise invalid_argument("host", _("Another of your sites already has this address."))
        if found.host != host:
            found.host = host
            found.save(update_fields=["host"])
            log_site(actor, found, Event.Action.CHANGED, host=host)
    return found


def log_site(actor: Actor, site: Site, action: str, **details: Any) -> None:
    log_event(actor, action, Event.Kind.SITE, site.name, details=details)


def _checked_host(typed: str) -> str:
    bare = re.sub(r"^https?://", "", typed.strip().lower()).rstrip("/").removesuffix(".")
    try:
        host = bare.encode("idna").decode()
    except UnicodeError:
        host = ""
    if is_classeurs_own(host):
        message = _("This is Classeur’s own address. A site needs a different one, to stay apart from it.")
        raise invalid_argument("host", message)
    if not _HOST.fullmatch(host):
        raise invalid_argument("host", _("Write a domain name alone, such as www.example.com."))
    return host
