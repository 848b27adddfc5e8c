from collections.abc import Callable, Collection, Iterator
from typing import Self

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from approvals.file_items import FileItem
from approvals.items import items_of, texts_of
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
        proposal = self.row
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
