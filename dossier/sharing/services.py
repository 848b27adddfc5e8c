"""The owner opens a file or a folder to staff, or closes it again."""

from typing import Any

from django.utils.translation import gettext as _

from dossier.models import Folder, Share
from dossier.paths import is_site_path, is_well_formed
from dossier.reading import find_file
from dossier.sharing.queries import live_shares
from office.activity import log_event
from office.actors import require_owner
from office.models import Actor, Event
from office.refusals import Refusal
from office.transactions import writing

# Each is one more condition in every query of the staff's.
MOST_FOLDERS = 200


def set_shared(*, actor: Actor, path: str, shared: bool) -> None:
    """`path` is a file's or a folder's."""
    require_owner(actor)
    with writing():
        share, is_new = Share.objects.get_or_create(**_place(path), defaults={"removed": True})
        set_share_removed(actor=actor, share=share, removed=not shared, is_new=is_new)


def set_share_removed(*, actor: Actor, share: Share, removed: bool, is_new: bool = False) -> None:
    require_owner(actor)
    with writing():
        if not Share.objects.filter(id=share.id, removed=not removed).update(removed=removed):
            return
        if not removed and live_shares().filter(file=None).count() > MOST_FOLDERS:
            message = _("At most %(limit)d folders are shared. Share a folder that holds several of them.")
            raise Refusal("limit_reached", message % {"limit": MOST_FOLDERS}, limit=MOST_FOLDERS)
        opened = Event.Action.CREATED if is_new else Event.Action.RESTORED
        action = Event.Action.DELETED if removed else opened
        log_event(actor, action, Event.Kind.SHARE, str(share.id), target=share.path)


def _place(path: str) -> dict[str, Any]:
    if is_well_formed(path) and not is_site_path(f"{path}/"):
        if file := find_file(path):
            return {"file": file}
        if folder := Folder.objects.filter(key=path.lower(), files_below__gt=0).first():
            return {"folder": folder}
    raise Refusal("not_found", _("There is no such file or folder to share."))
