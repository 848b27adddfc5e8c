"""Events in the owner's words: a name and a link where the log has an id, and what changed."""

from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from approvals.models import Proposal
from desk.activity.subjects import Purged, Subject, made_a_version, subject_of
from office.models import Event, Task
from records.modules import find_module

Kind = Event.Kind
KINDS = {
    Kind.FILE: ("description", _("the file")),
    Kind.RECORD: ("table", _("the record")),
    Kind.PERSON: ("person", _("the person")),
    Kind.MODULE: ("table", _("the module")),
    Kind.TASK: ("task_alt", _("the task")),
    Kind.PROPOSAL: ("approval", _("the proposal")),
    Kind.SITE: ("language", _("the site")),
    Kind.AGENT: ("smart_toy", _("the agent")),
    Kind.ACCOUNT: ("badge", _("the account of")),
}


@dataclass(frozen=True)
class Difference:
    before: Any
    after: Any
    # Where to read it, if it is too long for a list.
    url: str

    @property
    def is_text(self) -> bool:
        return isinstance(self.before or self.after, str)


@dataclass(frozen=True)
class Entry:
    event: Event
    icon: str
    noun: str
    label: str
    url: str
    difference: Difference | None
    can_undo: bool


def difference(subject: Subject, before: int, after: int) -> Difference | None:
    try:
        old, new = subject.shown_at(before) or "", subject.shown_at(after) or ""
    except Purged:
        return None
    return Difference(old, new, subject.url_at(after if new else before))


def entry_for(event: Event) -> Entry:
    icon, kind_name = KINDS[Kind(event.kind)]
    noun = "" if event.action == Event.Action.PROPOSED else str(kind_name)
    subject = subject_of(event.kind, event.key)
    if subject is None:
        return Entry(event, icon, noun, *_label_and_url(event), None, can_undo=False)
    version = event.version or 0
    changed = difference(subject, version - 1, version) if made_a_version(event) else None
    return Entry(
        event, icon, noun, subject.label, subject.url, changed, bool(changed) and subject.can_be_put_back
    )


def _label_and_url(event: Event) -> tuple[str, str]:
    if event.kind == Kind.PROPOSAL:
        proposal = Proposal.objects.defer("text").get(id=event.key)
        return proposal.headline, proposal.get_absolute_url()
    if event.kind == Kind.TASK:
        return Task.objects.get(id=event.key).title, reverse("admin:tasks")
    if event.kind == Kind.MODULE and (module := find_module(event.key)):
        return module.label, reverse("admin:module", args=[module.name])
    if event.kind == Kind.AGENT:
        return event.target, reverse("admin:agent", args=[event.key])
    return str(_("(erased)")) if event.kind == Kind.PERSON else event.target, ""
