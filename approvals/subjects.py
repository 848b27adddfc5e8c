from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime
from typing import Self

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from approvals.file_items import FileItem
from approvals.items import items_of, texts_of
from approvals.models import Proposal
from approvals.proposing import can_wait_again, close, set_withdrawn
from office.activity import log_event
from office.models import Actor, Event
from office.registry.removable import PRESENT
from office.registry.subjects import Left, Parts, Scanned, Step, Subject, Turn
from office.registry.text import Holds, declare_text, exempt


class ProposalSubject(Subject):
    kind, rows = Event.Kind.PROPOSAL, Proposal.objects.defer("text")
    icon, noun, section = "approval", _("the proposal"), _("Proposals")
    can_be_undone, removal = True, _("Will be withdrawn")
    turn_to_delete = Turn.FREE

    @property
    def label(self) -> str:
        return str(self.row.headline)

    @classmethod
    def prompted_by(cls, agent: Actor, since: datetime) -> Q:
        """The owner's rewordings of its texts."""
        events = Q()
        for row in cls.rows.filter(proposed_by=agent, edited=True, decided_at__gte=since):
            for item in items_of(row):
                if isinstance(item, FileItem) and item.rewording:
                    events |= Q(kind=Event.Kind.FILE, key=item.path.lower(), version=item.applied_version)
        return events

    def plan_undo(self, events: Sequence[Event]) -> tuple[Step | None, Left | None]:
        """A decision stays. What it changed has events of its own."""
        first = events[0].action if events else None
        if first in (Event.Action.PROPOSED, Event.Action.RESTORED) and self.row.is_pending:
            return Step(self, PRESENT, None), None
        if first in (Event.Action.WITHDRAWN, Event.Action.SUPERSEDED) and can_wait_again(self.row):
            if any(item.is_released for item in items_of(self.row)):
                return None, Left(self, str(_("Its draft is gone. Ask your AI to propose it again.")))
            return Step(self, None, PRESENT), None
        return None, None

    def undo(self, owner: Actor, step: Step, note: str) -> None:
        set_withdrawn(actor=owner, id=self.row.pk, withdrawn=step.deletes, note=note)

    @classmethod
    def scanned(cls) -> Iterator[Scanned]:
        badge, question = (
            str(_("Proposal")),
            str(_("This proposal’s text will be destroyed for good. Go on?")),
        )
        for row in Proposal.objects.filter(purged=False).order_by("-id").iterator(chunk_size=100):
            purge_url = reverse("admin:purge_proposal", args=[row.pk])
            yield Scanned(
                row.headline, row.get_absolute_url(), badge, _parts(row, _bodies(row)), purge_url, question
            )

    @classmethod
    def quoting(cls, versions: Collection[tuple[str, int]], holds: Callable[[Parts], bool]) -> list[Self]:
        """Those that made one of these versions, started from one, or hold its text."""

        def is_related(row: Proposal) -> bool:
            files = [item for item in items_of(row) if isinstance(item, FileItem)]
            return any((item.path.lower(), own) in versions for item in files for own in item.versions)

        def holds_it(row: Proposal) -> bool:
            return any(holds(_parts(row, [body])) for body in _bodies(row) or [""])

        proposals = Proposal.objects.exclude(kind=Proposal.Kind.RECORD_DELETE).filter(purged=False)
        return [cls(row) for row in proposals.iterator(100) if is_related(row) or holds_it(row)]

    def purge(self, actor: Actor) -> None:
        proposal = Proposal.objects.get(pk=self.row.pk)
        if proposal.is_pending:
            close(proposal, actor, Proposal.Status.REJECTED)
        proposal.text, proposal.rewordings, proposal.purged = {}, {}, True
        proposal.note = proposal.reply = proposal.digest = ""
        proposal.save()
        Event.objects.filter(kind=self.kind, key=proposal.pk).update(note="")
        log_event(actor, Event.Action.PURGED, self.kind, proposal.pk)


def _bodies(proposal: Proposal) -> list[str]:
    """One for each file, and for each of the owner's rewordings."""
    return [
        given.get("body")
        or "\n\n".join(edit[side] for edit in given.get("edits", []) for side in ("old", "new"))
        for given in (*texts_of(proposal), *proposal.rewordings.values())
    ]


def _parts(proposal: Proposal, bodies: list[str]) -> Parts:
    return {"body": "\n\n".join(bodies), "note": proposal.note, "reply": proposal.reply}


declare_text(
    Proposal,
    ProposalSubject,
    # The digest would let someone try guesses at the text that is gone.
    derive=lambda _row: {"digest": ""},
    note=Holds.PROSE,
    reply=Holds.PROSE,
    target=Holds.ADDRESS,
    change=Holds.ARGUMENTS,
    text=Holds.PROSE,
    rewordings=Holds.PROSE,
    department=Holds.IDENTIFIER,
)
exempt(Proposal, "digest", reason="a hash")
exempt(Proposal, "kind", "applied_versions", reason="the project's own words, and numbers")
