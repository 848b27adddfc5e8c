"""What staff may read. Every page of theirs starts from `shared_files`."""

from django.db.models import Q, QuerySet

from dossier.models import File, Share
from dossier.paths import folders_above, is_well_formed
from dossier.reading import live_files, no_such_file


def live_shares() -> QuerySet[Share]:
    """One on a deleted file or an emptied folder sleeps until that is restored."""
    return Share.objects.filter(Q(file__deleted=False) | Q(folder__files_below__gt=0), removed=False)


def shared_files() -> QuerySet[File]:
    """By path."""
    shared = Q(id__in=live_shares().filter(folder=None).values("file"))
    for folder in live_shares().filter(file=None).values_list("folder", flat=True):
        shared |= in_folder(folder)
    return live_files().filter(shared).order_by("key")


def in_folder(key: str) -> Q:
    """A range uses the index: "0" is the character after "/"."""
    return Q(key__gt=f"{key}/", key__lt=f"{key}0")


def get_shared_file(path: str) -> File:
    """Says the same of a file that is private, deleted or unknown."""
    if is_well_formed(path) and (file := shared_files().filter(key=path.lower()).first()):
        return file
    raise no_such_file()


def shares_over(path: str) -> list[Share]:
    """Those that open this file or folder to staff, the widest first."""
    key = path.lower()
    shares = live_shares().filter(Q(file__key=key) | Q(folder__in=[*folders_above(key), key]))
    return sorted(shares.select_related("file", "folder"), key=lambda share: len(share.path))
