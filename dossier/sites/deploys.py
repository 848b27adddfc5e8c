"""The only way in which a site's files change. A deploy checks first, then stores in one transaction."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from dossier import storage
from dossier.models import Asset, Deploy, Site, SiteFile
from dossier.sites.checks import Body, checked_files, checked_name, naming, screen_deploy
from dossier.sites.reading import body_of, find_site, get_site, text_of
from dossier.storage import Authorship, Content
from office.activity import checked_note, log_event
from office.actors import require_owner, require_scope
from office.models import Actor, Event
from office.models.actors import Scope
from office.refusals import Refusal, invalid_argument
from office.transactions import writing

Prepared = Content | Asset


@dataclass(frozen=True)
class Deployed:
    site: Site
    changed: bool


def deploy_site(
    *,
    actor: Actor,
    site: str,
    files: Mapping[str, object],
    remove: Sequence[str] = (),
    base_version: int,
    note: str,
) -> Deployed:
    """Files that are not named stay. A deploy that alters nothing makes no version."""
    require_scope(actor, Scope.SITES)
    checked_note(note)
    draft = Site(name=checked_name(site))
    if not files and not remove:
        raise invalid_argument("files", _("Give at least one file to publish or to remove."))
    prepared = _prepare(actor, draft, checked_files(draft, files, remove), note)
    with writing():
        return _publish(actor, _at_base(draft, base_version), prepared, remove, note)


def roll_back(*, actor: Actor, site: str, version: int, base_version: int, note: str) -> Deployed:
    """Deploys anew what the site held at `version`. At version 0 it held nothing."""
    require_owner(actor)
    checked_note(note)
    found = get_site(site)
    if not 0 <= version <= found.version:
        raise Refusal("not_found", _("This site has no such version."))
    wanted = list(found.files_at(version))
    prepared = _prepare(actor, found, {entry.path: body_of(entry) for entry in wanted}, note)
    with writing():
        found = _at_base(found, base_version)
        for entry in wanted:
            if entry.file_id:
                # Refuses a text that was purged while the guard read it.
                text_of(entry)
        kept = {entry.key for entry in wanted}
        remove = [entry.path for entry in found.live_files() if entry.key not in kept]
        return _publish(actor, found, prepared, remove, note, restored_version=version)


def _prepare(actor: Actor, site: Site, files: Mapping[str, Body], note: str) -> dict[str, Prepared]:
    screen_deploy(actor, site, files, note)
    return {
        path: Content.of(f"{site.folder}/{path}", body)
        if isinstance(body, str)
        else Asset(digest=hashlib.sha256(body).hexdigest(), content=body)
        for path, body in files.items()
    }


def _at_base(draft: Site, base_version: int) -> Site:
    site = find_site(draft.name) or draft
    if site.version == base_version:
        return site
    if site.version:
        message = _(
            "The site is now at version %(version)d. Look at what has changed, then redo your change."
        ) % {"version": site.version}
    else:
        message = _("There is no such site yet. To make it, use version 0.")
    raise Refusal("stale_version", message, current_version=site.version)


def _publish(
    actor: Actor, site: Site, files: Mapping[str, Prepared], remove: Sequence[str], note: str, **details: int
) -> Deployed:
    live = {entry.key: entry for entry in site.live_files().select_related("file")} if site.pk else {}
    dropped = [_entry_to_drop(live, path) for path in dict.fromkeys(remove)]
    fresh = {path: new for path, new in files.items() if not _holds(live.get(path.lower()), new)}
    if not (fresh or dropped):
        return Deployed(site, changed=False)

    site.version += 1
    site.save()
    by = Authorship(actor, note, details={"site": site.name})
    for entry in dropped:
        if entry.file:
            storage.remove(entry.file, by)
    replaced = [live[path.lower()] for path in fresh if path.lower() in live]
    site.files.filter(id__in=[entry.id for entry in dropped + replaced]).update(until=site.version)
    spellings = {entry.key: entry.path for entry in replaced}
    SiteFile.objects.bulk_create(
        [_store(site, spellings.get(path.lower(), path), new, by) for path, new in fresh.items()]
    )
    deploy = Deploy.objects.create(site=site, version=site.version, actor=actor, note=note)
    log_event(
        actor,
        Event.Action.DEPLOYED,
        Event.Kind.SITE,
        site.name,
        at=deploy.at,
        version=site.version,
        note=note,
        details=details,
    )
    return Deployed(site, changed=True)


def _entry_to_drop(live: Mapping[str, SiteFile], path: str) -> SiteFile:
    with naming(path):
        if path.lower() not in live:
            raise Refusal("not_found", _("The site has no such file to remove."))
    return live[path.lower()]


def _holds(entry: SiteFile | None, new: Prepared) -> bool:
    if entry is None:
        return False
    if isinstance(new, Asset):
        return entry.asset_id == new.digest
    return entry.file is not None and entry.file.body == new.body


def _store(site: Site, path: str, new: Prepared, by: Authorship) -> SiteFile:
    entry = SiteFile(site=site, key=path.lower(), path=path, since=site.version)
    if isinstance(new, Asset):
        if not Asset.objects.filter(digest=new.digest).exists():
            new.save(force_insert=True)
        entry.asset_id = new.digest
    else:
        file = storage.row_for(f"{site.folder}/{path}")
        storage.store(file, new, by)
        entry.file, entry.file_version = file, file.version
        entry.path = file.path[-len(path) :]
    return entry
