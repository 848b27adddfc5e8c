from collections.abc import Callable, Collection, Iterator
from typing import Self

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from approvals.models import Proposal
from approvals.proposing import close
from office.activity import log_event
from office.models import Actor, Event
from office.registry.subjects import Parts, Scanned, Subject
from office.registry.text import Holds, declare_text, exempt


class ProposalSubject(Subject):
    kind, rows = Event.Kind.PROPOSAL, Proposal.objects.defer("text")
    icon, noun, section = "approval", _("the proposal"), _("Proposals")

    @property
    def label(self) -> str:
        return str(self.row.headline)

    @classmethod
    def scanned(cls) -> Iterator[Scanned]:
        badge, question = (
            str(_("Proposal")),
            str(_("This proposal’s text will be destroyed for good. Go on?")),
        )
        for row in Proposal.objects.filter(purged=False).order_by("-id").iterator(chunk_size=100):
            purge_url = reverse("admin:purge_proposal", args=[row.pk])
            yield Scanned(row.headline, row.get_absolute_url(), badge, _parts(row), purge_url, question)

    @classmethod
    def quoting(cls, versions: Collection[tuple[str, int]], holds: Callable[[Parts], bool]) -> list[Self]:
        """Those that made one of these versions, started from one, or hold its text."""

        def is_related(row: Proposal) -> bool:
            own = (row.applied_version, row.change["base_version"])
            return any((row.target.lower(), version) in versions for version in own)

        proposals = Proposal.objects.filter(kind=Proposal.Kind.FILE_CHANGE, purged=False)
        return [cls(row) for row in proposals.iterator(100) if is_related(row) or holds(_parts(row))]

    def purge(self, actor: Actor) -> None:
        proposal = self.row
        if proposal.is_pending:
            close(proposal, actor, Proposal.Status.REJECTED)
        proposal.text, proposal.purged = {}, True
        proposal.note = proposal.reply = proposal.digest = ""
        proposal.save()
        Event.objects.filter(kind=self.kind, key=proposal.pk).update(note="")
        log_event(actor, Event.Action.PURGED, self.kind, proposal.pk)


def _parts(proposal: Proposal) -> Parts:
    edits = (text for edit in proposal.text.get("edits", []) for text in (edit["old"], edit["new"]))
    body = proposal.text.get("body") or "\n\n".join(edits)
    return {"body": body, "note": proposal.note, "reply": proposal.reply}


declare_text(
    Proposal,
    ProposalSubject,
    note=Holds.PROSE,
    reply=Holds.PROSE,
    target=Holds.ADDRESS,
    change=Holds.ARGUMENTS,
    text=Holds.PROSE,
    department=Holds.IDENTIFIER,
)
exempt(Proposal, "digest", reason="a hash")
