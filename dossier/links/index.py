"""Keeps forwards, names and links in step with the files. Runs inside `writing()`."""

from collections import defaultdict

from django.db.models import Q, QuerySet

from dossier.links.meanings import Meanings
from dossier.links.resolving import KEYS_A_QUERY, resolve
from dossier.models import File, Forward, PageLink, PageName, Share
from office.chunks import in_chunks
from office.prepared import Prepared


def index_file(
    file: File, links: dict[Meanings, str], names: set[tuple[str, bool]], *, came_or_went: bool
) -> None:
    """Most writes change neither names nor links, and cost two small reads."""
    is_first = file.version == 1
    old_names = set() if is_first else set(_names.all(file.id))
    if names != old_names:
        if old_names:
            PageName.objects.filter(file=file).delete()
        PageName.objects.bulk_create(PageName(file=file, name=name, is_title=title) for name, title in names)
    old_links = {} if is_first else {Meanings(*row): typed for typed, *row in _links.all(file.id)}
    if links != old_links:
        if old_links:
            PageLink.objects.filter(source=file).delete()
        found = resolve(links)
        PageLink.objects.bulk_create(
            PageLink(
                source=file,
                target_id=found[link].id if link in found else None,
                typed=typed,
                **link._asdict(),
            )
            for link, typed in links.items()
        )
    if came_or_went or names != old_names:
        _relink(file, *(name for name, _is_title in names))


def forward(source: File, target: File) -> None:
    """Whatever led to the source leads to the target from now on, and so does its sharing."""
    Forward.objects.filter(source=target).delete()
    Forward.objects.filter(target=source).update(target=target)
    Forward(source=source, target=target).save()
    Share.objects.filter(file=source).update(file=target)
    _relink(source)


def stop_forwarding(file: File) -> None:
    Forward.objects.filter(source=file).delete()


def forward_back(file: File) -> None:
    """For a file that an undo has deleted: if it had been moved here, it is back in its former place."""
    if (
        back := Forward.objects.filter(target=file, source__deleted=False)
        .order_by("-source__updated_at")
        .first()
    ):
        forward(file, back.source)


def forget_name(key: str) -> None:
    PageName.objects.filter(file__key=key).delete()


def _relink(file: File, *names: str) -> None:
    rows = [(id, target, Meanings(*rest)) for id, target, *rest in _concerned.all(file.id, file.key, *names)]
    if not rows:
        return
    found = resolve({link for _id, _target, link in rows})
    changed = defaultdict(list)
    for id, target, link in rows:
        if (new := found[link].id if link in found else None) != target:
            changed[new].append(id)
    for new, ids in changed.items():
        for chunk in in_chunks(ids, KEYS_A_QUERY):
            PageLink.objects.filter(id__in=chunk).update(target=new)


@Prepared
def _names(file_id: int) -> QuerySet[PageName, tuple[str, bool]]:
    return PageName.objects.filter(file=file_id).values_list("name", "is_title")


@Prepared
def _links(file_id: int) -> QuerySet[PageLink, tuple[str, str, str, str]]:
    return PageLink.objects.filter(source=file_id).values_list("typed", "beside", "from_root", "name")


@Prepared
def _concerned(
    file_id: int, key: str, *names: str
) -> QuerySet[PageLink, tuple[int, int | None, str, str, str]]:
    """The links that lead to this file, or could."""
    could = Q(target=file_id) | Q(beside=key) | Q(from_root=key) | Q(name__in=names)
    return PageLink.objects.filter(could).values_list("id", "target", "beside", "from_root", "name")
