"""What a stretch of the activity log holds for the owner, as one notice.

A notice leaves the building, so it names what happened and links to it: no body, note or visitor's detail.
"""

from collections import Counter

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from approvals.models import Proposal
from desk.notices.channels import Notice
from desk.notices.plain import plain
from office.addresses import absolute_url
from office.company import current_company
from office.models import Actor, Event
from office.questions import questions_of, waiting_tasks
from records.models import MODULE_CAPACITY, Module
from records.modules import nearly_full_modules

MOST_LINES = 5
LONGEST_TITLE = 160


def gather_news(events: QuerySet[Event], warned_modules: list[str]) -> tuple[Notice | None, list[str]]:
    """The notice, if one is called for, and the nearly full modules that the reader then knows of."""
    nearly_full = list(nearly_full_modules().order_by("name"))
    newly_full = [module for module in nearly_full if module.name not in warned_modules]
    parts = [
        part
        for part in (_questions(events), _proposals(events), _forms(events), _modules(newly_full))
        if part
    ]
    notice = None
    if parts:
        title = f"{plain(current_company().name)} – {', '.join(part.title for part in parts)}"
        notice = Notice(title, "\n\n".join(part.body for part in parts))
    return notice, [module.name for module in nearly_full]


def _questions(events: QuerySet[Event]) -> Notice | None:
    new = set(events.filter(kind=Event.Kind.TASK, action=Event.Action.ASKED).values_list("id", flat=True))
    waiting = [(task, asked) for task, asked in questions_of(list(waiting_tasks())) if asked.id in new]
    if not waiting:
        return None
    title = ngettext("%(count)d question is waiting", "%(count)d questions are waiting", len(waiting))
    lines = [
        _("%(agent)s has a question for you (%(department)s)")
        % {"agent": plain(asked.actor.name), "department": plain(task.department.name)}
        for task, asked in waiting
    ]
    return _part(title, len(waiting), lines, absolute_url(waiting[0][0].get_absolute_url()))


def _proposals(events: QuerySet[Event]) -> Notice | None:
    proposed = events.filter(kind=Event.Kind.PROPOSAL, action=Event.Action.PROPOSED)
    pending = Proposal.objects.filter(status=Proposal.Status.PENDING).select_related("proposed_by")
    new = set(proposed.values_list("key", flat=True))
    waiting = [proposal for proposal in pending.defer("text").order_by("id") if str(proposal.pk) in new]
    if not waiting:
        return None
    title = ngettext("%(count)d proposal is waiting", "%(count)d proposals are waiting", len(waiting))
    return _part(title, len(waiting), [_summary(proposal) for proposal in waiting], waiting[0].url)


def _summary(proposal: Proposal) -> str:
    names = {
        "agent": plain(proposal.proposed_by.name),
        "title": plain(proposal.headline, longest=LONGEST_TITLE),
    }
    return _("%(agent)s proposes: %(title)s") % names


def _forms(events: QuerySet[Event]) -> Notice | None:
    sent = events.filter(
        kind=Event.Kind.RECORD,
        action=Event.Action.CREATED,
        actor__kind=Actor.Kind.VISITOR,
        details__notify=True,
    )
    counts = Counter(details["module"] for details in sent.values_list("details", flat=True))
    modules = list(Module.objects.filter(name__in=counts).order_by("name"))
    if not modules:
        return None
    total = sum(counts[module.name] for module in modules)
    title = ngettext("%(count)d form was filled in", "%(count)d forms were filled in", total)
    lines = [
        ngettext(
            "%(count)d new record from a visitor in “%(module)s”",
            "%(count)d new records from visitors in “%(module)s”",
            counts[module.name],
        )
        % {"count": counts[module.name], "module": plain(module.label)}
        for module in modules
    ]
    return _part(title, total, lines, _link(modules))


def _modules(modules: list[Module]) -> Notice | None:
    if not modules:
        return None
    title = ngettext("%(count)d module is nearly full", "%(count)d modules are nearly full", len(modules))
    lines = [
        _("“%(module)s” holds %(count)d records out of %(limit)d. Archive the old ones to make room.")
        % {"module": plain(module.label), "count": module.count, "limit": MODULE_CAPACITY}
        for module in modules
    ]
    return _part(title, len(modules), lines, _link(modules))


def _link(modules: list[Module]) -> str:
    if len(modules) == 1:
        return absolute_url(reverse("admin:module", args=[modules[0].name]))
    return absolute_url(reverse("admin:modules"))


def _part(title: str, count: int, lines: list[str], link: str) -> Notice:
    if len(lines) > MOST_LINES:
        lines = [*lines[:MOST_LINES], "…"]
    return Notice(title % {"count": count}, "\n".join([*lines, link]))
