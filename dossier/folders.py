"""Moving a folder: every file in it or none, as one act."""

from django.utils.translation import gettext as _

from dossier import paths, storage
from dossier.checks import Change, check_base, check_content, check_place
from dossier.models import File, Share
from dossier.reading import files_below
from dossier.sharing.queries import live_shares
from dossier.sharing.services import set_share_removed, set_shared
from dossier.storage import Authorship, Content
from office.activity import checked_note, grouped_events
from office.actors import require_owner
from office.models import Actor
from office.refusals import Refusal, invalid_argument
from office.screening import company_policy
from office.transactions import writing

# Other writers wait while they move.
MOST_FILES_MOVED = 500


def move_folder(*, actor: Actor, folder: str, to: str, note: str) -> int:
    """Joins a folder that is already there, if no name clashes. Gives the number of files moved."""
    require_owner(actor)
    checked_note(note)
    files = _files_to_move(folder, to)
    moves = {file.key: to + file.path[len(folder) :] for file in files}
    policy = company_policy()
    checked = []
    for file in files:
        change = Change(path=file.path, to=moves[file.key], base_version=file.version)
        try:
            check_place(actor, change)
            body = check_content(actor, change, note, policy, moves).body
        except Refusal as refusal:
            names = {"path": file.path, "reason": refusal.message}
            refusal.message = _("Nothing was moved, because of %(path)s. %(reason)s") % names
            raise
        checked.append((change, Content.of(moves[file.key], body)))
    with writing(), grouped_events():
        now = list(files_below(folder))
        if [(file.id, file.version) for file in now] != [(file.id, file.version) for file in files]:
            raise Refusal("stale_version", _("The folder has just changed, so nothing was moved. Try again."))
        if to.lower() == folder.lower() or not files_below(to).exists():
            storage.respell_folder(to)
        shares = _shares_to_carry(folder, to)
        for file, (change, content) in zip(now, checked, strict=True):
            check_base(file, change)
            storage.move(file, moves[file.key], content, Authorship(actor, note))
        # As events of the group, so that an undo takes the sharing back with the files.
        for share, place in shares.items():
            set_share_removed(actor=actor, share=share, removed=True)
            set_shared(actor=actor, path=place, shared=True)
    return len(files)


def _shares_to_carry(folder: str, to: str) -> dict[Share, str]:
    """Each with its new folder. Never to one that has files already, which staff would then read."""
    key = folder.lower()
    places = {
        share: to.lower() + str(share.folder_id).removeprefix(key)
        for share in live_shares().filter(file=None)
        if f"{share.folder_id}/".startswith(f"{key}/")
    }
    return {share: place for share, place in places.items() if not files_below(place).exists()}


def _files_to_move(folder: str, to: str) -> list[File]:
    files = list(files_below(folder)[: MOST_FILES_MOVED + 1]) if paths.is_well_formed(folder) else []
    if not files:
        raise Refusal("not_found", _("There is no such folder, or it is empty."))
    if len(files) > MOST_FILES_MOVED:
        message = _("At most %(limit)d files move at once. Move the folders inside this one first.")
        raise Refusal("limit_reached", message % {"limit": MOST_FILES_MOVED}, limit=MOST_FILES_MOVED)
    if not paths.is_well_formed(f"{to}/a"):
        raise invalid_argument("to", _("For example archives/2025, without accents or spaces."))
    if files[0].path.startswith(f"{to}/") and len(to) == len(folder):
        raise invalid_argument("to", _("The folder is already there."))
    if to.lower().startswith(f"{folder.lower()}/"):
        raise invalid_argument("to", _("A folder can’t move into itself."))
    return files
