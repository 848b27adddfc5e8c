"""A draft passes a deploy's checks and changes nothing. Only a yes to its change set publishes it."""

import secrets

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.change_sets import policy_awaited_by
from dossier.sites.checks import checked_name
from dossier.sites.deploys import SiteChange, at_base, checked_deploy, entry_to_drop
from office.actors import require_scope
from office.models import Actor
from office.models.actors import Scope
from office.refusals import Refusal
from office.transactions import writing
from sites.models import DRAFT_LIFE, Draft, DraftFile

OPEN_LIMIT = 200


def open_drafts() -> QuerySet[Draft]:
    return Draft.objects.exclude(secret="").filter(at__gt=timezone.now() - DRAFT_LIFE)


def make_draft(*, actor: Actor, change: SiteChange) -> Draft:
    require_scope(actor, Scope.SITES)
    name = checked_name(change.site)
    # A draft comes before its change set, whose company.json may be what makes a contact public.
    policy = policy_awaited_by(actor)
    try:
        checked = checked_deploy(actor, change, policy)
    except Refusal as refusal:
        if refusal.code == "contact_found":
            refusal.message += " " + _(
                "If they are the company’s new details, propose company.json first, make this draft again, "
                "then replace that proposal with a change_set that holds both."
            )
        raise
    with writing():
        found = at_base(name, change.base_version)
        live = {entry.key: entry for entry in found.live_files()} if found.pk else {}
        dropped = [entry_to_drop(live, path).path for path in dict.fromkeys(change.remove)]
        if open_drafts().filter(actor=actor).count() >= OPEN_LIMIT:
            message = _("You have %(limit)d drafts. Each is cleared once decided, or after 30 days.")
            raise Refusal("limit_reached", message % {"limit": OPEN_LIMIT}, limit=OPEN_LIMIT)
        draft = Draft.objects.create(
            id=secrets.token_hex(8),
            secret=secrets.token_hex(16),
            site=name,
            base_version=change.base_version,
            actor=actor,
            note=change.note,
        )
        for path, body in {**checked, **dict.fromkeys(dropped, "")}.items():
            column = "text" if isinstance(body, str) else "content"
            draft.files.create(key=path.lower(), path=path, **{column: body})
    return draft


def clear_draft(id: str) -> None:
    with writing():
        DraftFile.objects.filter(draft=id).delete()
        Draft.objects.filter(id=id).update(secret="", note="")


def clear_old_drafts() -> None:
    old = Draft.objects.exclude(secret="").filter(at__lte=timezone.now() - DRAFT_LIFE)
    for id in list(old.values_list("id", flat=True)):
        clear_draft(id)
