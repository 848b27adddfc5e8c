"""What links to a file, and which links are broken."""

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from dossier.models import File, PageLink
from office.prepared import Prepared
from office.refusals import warning

MOST_LISTED = 50
MOST_IN_A_WARNING = 10


def linked_from(file: File) -> list[str]:
    """The paths of the oldest pages that link to it."""
    return sorted(path for _id, path in _sources.all(file.id))


@Prepared
def _sources(file_id: int) -> QuerySet[PageLink, tuple[int, str]]:
    links = PageLink.objects.filter(target=file_id).exclude(source=F("target"))
    return links.order_by("source").values_list("source", "source__path").distinct()[:MOST_LISTED]


def linking_pages(file: File) -> QuerySet[File, tuple[str, str]]:
    """The path and title of each."""
    sources = PageLink.objects.filter(target=file).values("source")
    return (
        File.objects.filter(id__in=sources)
        .exclude(id=file.id)
        .order_by("key")
        .values_list("path", "entry__title")
    )


def broken_links() -> QuerySet[PageLink]:
    return PageLink.objects.filter(Q(target=None) | Q(target__deleted=True)).order_by("source__key", "id")


def link_warnings(file: File, *, is_moved: bool) -> list[dict[str, str]]:
    """For a file that is about to be moved or deleted."""
    if not (paths := linked_from(file)):
        return []
    if is_moved:
        message = _("These files link to the old path, which forwards to the new one: %(paths)s")
    else:
        message = _("These files link to the deleted file, so their links are broken: %(paths)s")
    named = ", ".join(paths[:MOST_IN_A_WARNING]) + ("…" if paths[MOST_IN_A_WARNING:] else "")
    return [warning("linked_from", message % {"paths": named})]
