"""The only way in which a site's files change. A deploy checks first, then stores in one transaction."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from dossier import bodies
from dossier.models import Asset, Deploy, Site, SiteFile, TextAsset
from dossier.sites.checks import Body, check_paths, checked_files, checked_name, naming, screen_deploy
from dossier.sites.formats import format_of
from dossier.sites.reading import body_of, get_site, live_body, live_entry, site_or_new, text_of
from dossier.sites.storing import remove_texts, store_texts
from dossier.storage import Authorship, Content
from office.activity import checked_note, log_event
from office.actors import require_owner, require_scope
from office.guard import Policy
from office.models import Actor, Event
from office.models.actors import Scope
from office.refusals import Refusal, invalid_argument
from office.transactions import writing

Prepared = Content | Asset | TextAsset
Edits = Mapping[str, Sequence[bodies.Edit]]


@dataclass(frozen=True, kw_only=True)
class SiteChange:
    """What a deploy or a draft is asked to do."""

    site: str
    base_version: int
    note: str
    files: Mapping[str, object] = field(default_factory=dict)
    edits: Edits = field(default_factory=dict)
    remove: Sequence[str] = ()


@dataclass(frozen=True)
class Deployed:
    site: Site
    changed: bool


def deploy_site(
    *,
    actor: Actor,
    site: str,
    files: Mapping[str, object] | None = None,
    edits: Edits | None = None,
    remove: Sequence[str] = (),
    base_version: int,
    note: str,
    credit: Actor | None = None,
) -> Deployed:
    """Files that are not named stay. A deploy that alters nothing makes no version.

    `credit` is the agent that history names, when the owner applies what it proposed.
    """
    require_scope(actor, Scope.SITES)
    if credit:
        require_owner(actor)
    name = checked_name(site)
    _require_leave(actor, name)
    change = SiteChange(
        site=name, base_version=base_version, note=note, files=files or {}, edits=edits or {}, remove=remove
    )
    prepared = _prepare(Site(name=name), checked_deploy(actor, change))
    details = {"approved_by": actor.name} if credit else {}
    with writing():
        _require_leave(actor, name)
        return _publish(credit or actor, at_base(name, base_version), prepared, remove, note, **details)


def checked_deploy(actor: Actor, change: SiteChange, policy: Policy | None = None) -> dict[str, Body]:
    """The whole of each file that it writes, past the guard."""
    checked_note(change.note)
    if not (change.files or change.edits or change.remove):
        raise invalid_argument("files", _("Give at least one file to publish or to remove."))
    site = Site(name=checked_name(change.site))
    check_paths(site, [*change.files, *change.edits], change.remove)
    checked = checked_files({**change.files, **_edited(site.name, change.edits, change.base_version)})
    screen_deploy(actor, site, checked, change.note, policy)
    return checked


def roll_back(*, actor: Actor, site: str, version: int, base_version: int, note: str) -> Deployed:
    """Deploys anew what the site held at `version`. At version 0 it held nothing."""
    require_owner(actor)
    checked_note(note)
    found = get_site(site)
    if not 0 <= version <= found.version:
        raise Refusal("not_found", _("This site has no such version."))
    wanted = list(found.files_at(version))
    files = {entry.path: body_of(entry) for entry in wanted}
    screen_deploy(actor, found, files, note)
    prepared = _prepare(found, files)
    with writing():
        found = at_base(found.name, base_version)
        for entry in wanted:
            if entry.file_id:
                # Refuses a text that was purged while the guard read it.
                text_of(entry)
        kept = {entry.key for entry in wanted}
        remove = [entry.path for entry in found.live_files() if entry.key not in kept]
        return _publish(actor, found, prepared, remove, note, restored_version=version)


def _require_leave(actor: Actor, name: str) -> None:
    if not actor.is_owner and Site.objects.filter(name=name, needs_approval=True).exists():
        message = _(
            "This site changes only with the owner’s yes. Send the same call with draft: true, then "
            'propose a change_set that holds {"draft": its id}.'
        )
        raise Refusal("approval_required", message, proposal_kind="change_set")


def _edited(name: str, edits: Edits, base_version: int) -> dict[str, str]:
    texts = {}
    for path, its_edits in edits.items():
        # A stale version says more than the mismatch that it causes.
        entry = live_entry(at_base(name, base_version), path)
        with naming(path):
            if entry is None:
                raise Refusal("not_found", _("The site has no such file to edit. Send it whole, in “files”."))
            if not isinstance(body := live_body(entry), str):
                raise invalid_argument("edits", _("Only text can be edited. Send it whole, in “files”."))
            texts[path] = bodies.edited(body, its_edits)
    return texts


def _prepare(site: Site, files: Mapping[str, Body]) -> dict[str, Prepared]:
    def prepared(path: str, body: Body) -> Prepared:
        if isinstance(body, bytes):
            return Asset(digest=hashlib.sha256(body).hexdigest(), content=body)
        if len(body) > bodies.BODY_LIMIT and format_of(path).can_be_long:
            return TextAsset(body=body)
        return Content.of(f"{site.folder}/{path}", body)

    return {path: prepared(path, body) for path, body in files.items()}


def at_base(name: str, base_version: int) -> Site:
    site = site_or_new(name)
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
    actor: Actor, site: Site, files: Mapping[str, Prepared], remove: Sequence[str], note: str, **details: Any
) -> Deployed:
    live = {entry.key: entry for entry in site.live_files().select_related("file")} if site.pk else {}
    dropped = [entry_to_drop(live, path) for path in dict.fromkeys(remove)]
    fresh = {path: new for path, new in files.items() if not _holds(live.get(path.lower()), new)}
    if not (fresh or dropped):
        return Deployed(site, changed=False)

    site.version += 1
    site.save()
    by = Authorship(actor, note, details={"site": site.name, **details})
    replaced = [live[path.lower()] for path in fresh if path.lower() in live]
    outgrown = {path.lower() for path, new in fresh.items() if isinstance(new, TextAsset)}
    gone = dropped + [entry for entry in replaced if entry.key in outgrown]
    remove_texts([entry.file for entry in gone if entry.file], by)
    site.files.filter(id__in=[entry.id for entry in dropped + replaced]).update(until=site.version)
    spellings = {entry.key: entry.path for entry in replaced}
    _store(site, {spellings.get(path.lower(), path): new for path, new in fresh.items()}, by)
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


def entry_to_drop(live: Mapping[str, SiteFile], path: str) -> SiteFile:
    with naming(path):
        if path.lower() not in live:
            raise Refusal("not_found", _("The site has no such file to remove."))
    return live[path.lower()]


def _holds(entry: SiteFile | None, new: Prepared) -> bool:
    if entry is None:
        return False
    if isinstance(new, Asset):
        return entry.asset_id == new.digest
    return live_body(entry) == new.body


def _store(site: Site, files: Mapping[str, Prepared], by: Authorship) -> None:
    assets = {new.digest: new for new in files.values() if isinstance(new, Asset)}
    held = set(Asset.objects.filter(digest__in=assets).values_list("digest", flat=True))
    Asset.objects.bulk_create([assets[digest] for digest in assets.keys() - held], batch_size=20)
    texts = {f"{site.folder}/{path}": new for path, new in files.items() if isinstance(new, Content)}
    stored = store_texts(texts, by)
    entries = []
    for path, new in files.items():
        entries.append(entry := SiteFile(site=site, key=path.lower(), path=path, since=site.version))
        if isinstance(new, Asset):
            entry.asset_id = new.digest
        elif isinstance(new, TextAsset):
            # A purge can leave two that are the same.
            same = TextAsset.objects.only("id").filter(site=site, body=new.body).first()
            entry.text_asset = same or TextAsset.objects.create(site=site, body=new.body)
        else:
            file = stored[f"{site.folder}/{path}"]
            entry.file, entry.file_version = file, file.version
            entry.path = file.path[-len(path) :]
    SiteFile.objects.bulk_create(entries)
