from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, Self, cast

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from dossier import rewritten
from dossier.checks import Change, check_body
from dossier.departments import remove_department
from dossier.folders import move_folder
from dossier.links.index import forward_back
from dossier.links.resolving import KEYS_A_QUERY
from dossier.models import Deploy, Embedding, File, Folder, Forward, PageLink, PageName, SearchEntry, Share
from dossier.models.imports import Imported
from dossier.names import plain_name
from dossier.paths import COMPANY_FILE, department_of, folders_above, is_site_path
from dossier.reading import files_below, get_row, live_files
from dossier.search.index import forget_deleted_terms
from dossier.services import apply_change, restore_file
from dossier.sharing.services import set_share_removed
from dossier.titles import title_of
from office.activity import log_event
from office.chunks import in_chunks
from office.department_changes import set_department_removed
from office.guard import Policy
from office.merging import merge, merge_json
from office.models import Actor, Department, Event
from office.refusals import Refusal
from office.registry.removable import RemovableSubject
from office.registry.subjects import Left, Parts, Scanned, Step, Subject, Target, Turn
from office.registry.text import Holds, declare_text, exempt
from office.registry.versions import Purged, VersionedSubject, merge_texts
from office.screening import company_policy
from office.transactions import in_turns, writing


class FileSubject(VersionedSubject):
    kind, rows, key_field = Event.Kind.FILE, File.objects.defer("body"), "key"
    icon, noun, section = "description", _("the file"), _("Dossier")
    name_stays = _(
        "It is in the file’s name. Unless it is a site’s file, rename it, then purge the old name."
    )

    def __init__(self, row: File) -> None:
        super().__init__(row)
        self.can_be_undone = not is_site_path(row.key)
        # The path to go back to, where an undo takes back a change of case.
        self.former_spelling = ""
        # The key that it was moved to, where an undo takes back that move.
        self.left_for = ""

    @property
    def path(self) -> str:
        return str(self.row.path)

    @property
    def plain_name(self) -> str:
        return self._name_at(self.row.version)

    def name_in(self, event: Event) -> str:
        return self._name_at(event.version or self.row.version)

    def _name_at(self, version: int) -> str:
        """With the title that it had then, or before it was deleted."""
        try:
            body = self.content_at(version) or self.content_at(version - 1)
        except Purged:
            body = ""
        return plain_name(self.path, title_of(self.path, body or ""))

    def url_at(self, version: int) -> str:
        return reverse("admin:file_version", args=[version, self.row.path])

    def merge(self, base: str, wanted: str, current: str) -> tuple[str, bool]:
        return merge_texts(merge_json if self.row.key.endswith(".json") else merge, base, wanted, current)

    def plan_undo(self, events: Sequence[Event]) -> tuple[Step | None, Left | None]:
        step, left = super().plan_undo(events)
        if events and events[-1].version == self.row.version:
            self.left_for = events[-1].details.get("to", "").lower()
        respelled = [event for event in events if event.details.get("from", "").lower() == event.key]
        stays = not (self.row.deleted or (step and step.deletes))
        is_as_left = (
            stays and respelled and respelled[-1].target == self.row.path != respelled[0].details["from"]
        )
        self.former_spelling = respelled[0].details["from"] if is_as_left else ""
        return step or (Step(self, self.row.path, self.former_spelling) if is_as_left else None), left

    @classmethod
    def obstacles(cls, steps: Sequence[Step], not_taken: Sequence[Step]) -> Iterator[tuple[Step, str]]:
        """A file that has moved on would be there twice, if it also came back."""
        moved = {step.subject.row.id: step for step in steps if cast(Self, step.subject).left_for}
        listed = {step.subject.row.key for step in (*steps, *not_taken) if step.deletes}
        for ids in in_chunks(list(moved), KEYS_A_QUERY):
            forwards = Forward.objects.filter(source__in=ids, target__deleted=False)
            for id, key, path in forwards.values_list("source", "target__key", "target__path"):
                if key != cast(Self, moved[id].subject).left_for and key not in listed:
                    reason = _("It was moved again since, to %(path)s. Undo that move first.")
                    yield moved[id], reason % {"path": path}

    def policy_after(self, step: Step) -> Policy | None:
        if self.row.key == COMPANY_FILE and not step.deletes:
            with suppress(Refusal):
                return company_policy(check_body(COMPANY_FILE, step.wanted))
        return None

    def guarded_parts(self, step: Step, policy: Policy) -> Parts:
        return {"body": step.wanted, "path": self.row.path}

    def undo(self, owner: Actor, step: Step, note: str) -> None:
        if step.deletes:
            with writing():
                self._undo_text(owner, step, note)
                forward_back(self.row)
        elif (step.now, step.wanted) != (self.row.path, self.former_spelling):
            self._undo_text(owner, step, note)
        if self.former_spelling and not step.deletes:
            self._undo_spelling(owner, note)

    def _undo_spelling(self, owner: Actor, note: str) -> None:
        """A folder has one spelling, so its first file takes the others back with it."""
        for folder in folders_above(self.former_spelling)[1:]:
            if not get_row(self.row.key).path.startswith(folder):
                move_folder(actor=owner, folder=folder, to=folder, note=note)
        if (file := get_row(self.row.key)).path != self.former_spelling:
            change = Change(path=file.path, to=self.former_spelling, base_version=file.current_version)
            apply_change(actor=owner, change=change, note=note)

    def _undo_text(self, owner: Actor, step: Step, note: str) -> None:
        path, base = self.row.path, self.row.current_version
        if step.back_to and not step.deletes:
            restore_file(actor=owner, path=path, version=step.back_to, base_version=base, note=note)
        else:
            change = Change(path=path, base_version=base, body=step.wanted, delete=step.deletes)
            apply_change(actor=owner, change=change, note=note)

    def turn(self, step: Step) -> Turn:
        # The guard reads it, to let the other files in.
        is_needed = self.row.key == COMPANY_FILE and not step.deletes
        return Turn.RESTORE_NEEDED if is_needed else super().turn(step)

    @classmethod
    def scanned(cls) -> Iterator[Scanned]:
        current = dict(live_files().values_list("id", "version"))
        versions = File.history.filter(purged=False).order_by("key", "-version")
        columns = ("id", "path", "version", "body", "history_change_reason")
        for id, path, version, body, note in versions.values_list(*columns).iterator(chunk_size=100):
            parts = {"body": body, "path": path, "note": note or ""}
            if current.get(id) == version:
                yield Scanned(path, reverse("admin:file", args=[path]), str(_("Current")), parts)
            else:
                badge = _("Version %(version)d") % {"version": version}
                yield Scanned(path, "", badge, parts, reverse("admin:purge_version", args=[version, path]))

    @classmethod
    def purge_version(cls, actor: Actor, past: Any) -> None:
        if is_site_path(past.key) and (note := past.history_change_reason):
            # A site's file takes its note from the deploy, which keeps copies of its own.
            site = past.key.split("/")[1]
            Deploy.objects.filter(site__name=site, note=note).update(note="")
            Event.objects.filter(kind=Event.Kind.SITE, key=site, note=note).update(note="")
        emptied = {"body": "", "description": "", "length": 0, "history_change_reason": "", "purged": True}
        File.history.filter(pk=past.pk).update(**emptied)
        about = {"kind": cls.kind, "key": past.key, "version": past.version}
        Event.objects.filter(**about).update(note="")
        log_event(actor, Event.Action.PURGED, target=past.path, department=department_of(past.key), **about)

    @classmethod
    def renew(cls, actor: Actor, keys: Collection[str], note: str, erased: Sequence[Any] = ()) -> None:
        for file in live_files().filter(key__in=keys):
            rewritten.renew(actor, file, note)

    @classmethod
    def sweep(cls) -> None:
        in_turns(forget_deleted_terms())

    def can_lose_name(self) -> bool:
        return rewritten.has_idle_name(self.row.key)

    def lose_name(self) -> None:
        rewritten.lose_name(self.row.key)


class DepartmentSubject(RemovableSubject):
    kind, rows = Event.Kind.DEPARTMENT, Department.including_removed.all()
    icon, noun, section = "account_tree", _("the department"), _("Departments")
    still_needed = _("This department still holds files, modules or tasks.")
    turn_to_delete, turn_to_restore = Turn.CLOSE, Turn.OPEN

    @classmethod
    def is_visible_to(cls, actor: Actor) -> bool:
        """To an agent, a department is its files."""
        return not actor.is_agent

    @property
    def url(self) -> str:
        return (
            reverse("admin:departments")
            if self.row.removed
            else reverse("admin:department", args=[self.row.id])
        )

    def set_removed(self, owner: Actor, removed: bool, note: str) -> None:
        with writing():
            if not removed:
                set_department_removed(owner, self.row.id, False)
            # It has most often gone by now, with its last file.
            elif Department.objects.filter(id=self.row.id).exists():
                remove_department(actor=owner, id=self.row.id)

    @classmethod
    def needed_by(cls, removed: Sequence[Subject]) -> Iterator[tuple[Target, Target]]:
        for each in removed:
            held = {
                Event.Kind.FILE: files_below(f"departments/{each.row.id}").values_list("key", flat=True),
                Event.Kind.MODULE: each.row.modules.filter(removed=False).values_list("name", flat=True),
                Event.Kind.TASK: each.row.tasks.filter(removed=False).values_list("id", flat=True),
            }
            yield from ((each.target, (kind, str(key))) for kind, keys in held.items() for key in keys)


class ShareSubject(RemovableSubject):
    kind, rows = Event.Kind.SHARE, Share.objects.select_related("file", "folder")
    icon, noun, section = "group", _("the staff’s access to"), _("Shared files")
    removal = _("Will no longer be shared")

    @classmethod
    def is_visible_to(cls, actor: Actor) -> bool:
        return not actor.is_agent

    @property
    def url(self) -> str:
        return reverse("admin:shared_files")

    def set_removed(self, owner: Actor, removed: bool, note: str) -> None:
        set_share_removed(actor=owner, share=self.row, removed=removed)


_PATH: dict[str, Any] = {"key": Holds.IDENTIFIER, "path": Holds.IDENTIFIER}
declare_text(
    File,
    FileSubject,
    derive=rewritten.derived_columns,
    body=Holds.CONTENT,
    description=Holds.DERIVED,
    **_PATH,
)
declare_text(
    SearchEntry, FileSubject, via="file__key", title=Holds.DERIVED, terms=Holds.DERIVED, words=Holds.DERIVED
)
declare_text(PageName, FileSubject, via="file__key", name=Holds.DERIVED)
declare_text(
    PageLink,
    FileSubject,
    via="source__key",
    typed=Holds.DERIVED,
    beside=Holds.DERIVED,
    from_root=Holds.DERIVED,
    name=Holds.DERIVED,
)
exempt(SearchEntry, "digest", reason="a hash of the current text")
exempt(Embedding, "model", reason="a setting")
exempt(Imported, "source", "seal", reason="hashes")
exempt(
    Embedding,
    *("digest", "signs", "starts", "passage_digests", "vectors"),
    reason="numbers and hashes, which go with their file, or by forget_deleted_terms() after a change",
)
declare_text(Folder, listed_in=(_("Folders"), "admin:dossier"), **_PATH)
declare_text(Department, DepartmentSubject, id=Holds.IDENTIFIER, name=Holds.CONTENT)
