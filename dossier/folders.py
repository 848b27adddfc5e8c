"""Moving a folder, as one act. Nothing moves unless every file can.

A small folder moves in one transaction. A larger one moves in a job's turns, so that others write meanwhile.
"""

from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dossier import paths, storage
from dossier.checks import Change, check_base, check_content, check_place
from dossier.models import File, Share
from dossier.reading import files_below
from dossier.sharing.queries import live_shares
from dossier.sharing.services import set_share_removed, set_shared
from dossier.storage import Authorship, Content
from office.activity import checked_note, grouped_events
from office.actors import require_owner
from office.jobs.models import Job
from office.jobs.running import JobKind, register, start_job
from office.jobs.steps import write_in_turns
from office.models import Actor
from office.refusals import Refusal, invalid_argument
from office.screening import screen
from office.transactions import writing

MOST_FILES_MOVED = 500
# Up to here, a move takes one short turn.
MOST_FILES_AT_ONCE = 25
MOST_CHARACTERS_AT_ONCE = 1_000_000


def move_folder(*, actor: Actor, folder: str, to: str, note: str) -> int:
    """Joins a folder that is already there, if no name clashes. Gives the number of files moved."""
    require_owner(actor)
    checked_note(note)
    files = _files_to_move(folder, to)
    moves = _moves(files, folder, to)
    contents = [Content.of(moves[file.key], _checked_ahead(actor, file, moves, note)) for file in files]
    with writing(), grouped_events():
        now = list(files_below(folder))
        if [(file.id, file.version) for file in now] != [(file.id, file.version) for file in files]:
            raise Refusal("stale_version", _("The folder has just changed, so nothing was moved. Try again."))
        _respell(folder, to)
        shares = _shares_to_carry(folder, to)
        for file, content in zip(now, contents, strict=True):
            check_base(file, _change(file, moves))
            storage.move(file, moves[file.key], content, Authorship(actor, note))
        _carry(actor, shares)
    return len(files)


def is_long_to_move(folder: str) -> bool:
    lengths = list(files_below(folder).values_list("length", flat=True)[: MOST_FILES_AT_ONCE + 1])
    return len(lengths) > MOST_FILES_AT_ONCE or sum(lengths) > MOST_CHARACTERS_AT_ONCE


def start_moving_folder(*, actor: Actor, folder: str, to: str, note: str) -> Job:
    require_owner(actor)
    screen(actor=actor, place=folder, parts={"to": to, "note": checked_note(note)})
    moves = _moves(_files_to_move(folder, to), folder, to)
    shares = _shares_to_carry(folder, to)
    arguments = {"folder": folder, "to": to, "note": note, "moves": moves, "shares": list(shares.items())}
    return start_job(actor=actor, kind=MOVE, arguments=arguments, total=len(moves))


def _work(job: Job) -> dict[str, object]:
    given = job.read_arguments()
    actor, moves, note = job.actor, given["moves"], given["note"]
    if not job.done:
        for file in map(storage.row_for, moves):
            if not file.deleted:
                _checked_ahead(actor, file, moves, note)

    def steps() -> Iterator[None]:
        for key in list(moves)[job.done :]:
            if not job.done:
                _respell(given["folder"], given["to"])
            # As it is now: someone may have changed, moved or deleted it meanwhile.
            if not (file := storage.row_for(key)).deleted:
                body = check_content(actor, _change(file, moves), note, moves=moves).body
                storage.move(file, moves[key], Content.of(moves[key], body), Authorship(actor, note))
                job.state["moved"] = job.state.get("moved", 0) + 1
            if job.done + 1 == job.total:
                _carry(actor, dict(given["shares"]))
            yield

    write_in_turns(job, steps())
    return {"to": given["to"], "count": job.state.get("moved", 0)}


MOVE = register(
    JobKind("folder_move", gettext_lazy("Move or rename this folder"), _work, "admin:folder_moved")
)


def _moves(files: list[File], folder: str, to: str) -> dict[str, str]:
    return {file.key: to + file.path[len(folder) :] for file in files}


def _change(file: File, moves: Mapping[str, str]) -> Change:
    return Change(path=file.path, to=moves[file.key], base_version=file.version)


def _checked_ahead(actor: Actor, file: File, moves: Mapping[str, str], note: str) -> str:
    """The file's text in its new place."""
    try:
        check_place(actor, change := _change(file, moves))
        return check_content(actor, change, note, moves=moves).body
    except Refusal as refusal:
        names = {"path": file.path, "reason": refusal.message}
        refusal.message = _("Nothing was moved, because of %(path)s. %(reason)s") % names
        raise


def _respell(folder: str, to: str) -> None:
    if to.lower() == folder.lower() or not files_below(to).exists():
        storage.respell_folder(to)


def _carry(actor: Actor, places: Mapping[int, str]) -> None:
    """As events of the group, so that an undo takes the sharing back with the files."""
    for share in Share.objects.filter(id__in=places, removed=False):
        set_share_removed(actor=actor, share=share, removed=True)
        if files_below(places[share.id]).exists():
            set_shared(actor=actor, path=places[share.id], shared=True)


def _shares_to_carry(folder: str, to: str) -> dict[int, str]:
    """By id, its new folder. Never to one that has files already, which staff would then read."""
    key = folder.lower()
    places = {
        share.id: to.lower() + str(share.folder_id).removeprefix(key)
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
