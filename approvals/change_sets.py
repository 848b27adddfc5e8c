"""The `change_set` proposal: several items, applied all or none."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from rest_framework import serializers

from approvals.file_items import FileItem
from approvals.items import ITEMS, ItemsReview, items_of, naming, sort_of, stale_ids, without_text
from approvals.kinds import Kind
from approvals.models import Proposal
from approvals.proposing import submit
from dossier.checks import check_body
from dossier.paths import COMPANY_FILE, department_of
from office.activity import checked_note
from office.catalogue.answers import AnswerSerializer
from office.catalogue.arguments import Arguments
from office.guard import Policy
from office.models import Actor
from office.refusals import Refusal, invalid_argument
from office.screening import company_policy, screen

MOST_CHANGES = 50
MOST_NAMED_IN_A_TITLE = 3
USAGE = _(
    "A change_set takes changes: 1 to 50 items, each a draft alone, or a path with its base_version and "
    "one of body, edits, to and delete."
)


class ChangeItem(Arguments):
    def get_fields(self) -> dict[str, Any]:
        fields = {
            name: field for item in ITEMS.values() for name, field in item.arguments().get_fields().items()
        }
        for name in ITEMS["path"].arguments().get_fields():
            # A file_change's arguments of the same names already explain them.
            fields[name].help_text = None
        return fields


class ChangesField(serializers.ListField):
    """Reads each item as forgivingly as an operation's own arguments."""

    child = ChangeItem()

    def run_child_validation(self, data: Any) -> Any:
        items = []
        for index, given in enumerate(data):
            with naming(index):
                if not isinstance(given, dict):
                    raise invalid_argument("changes", USAGE)
                items.append(self.child.read(given))
        return items


class SetArguments(Arguments):
    changes = ChangesField(max_length=MOST_CHANGES, required=False, help_text=_("Applied all or none."))


class SetAnswer(AnswerSerializer):
    changes = serializers.ListField(child=serializers.DictField(), required=False)


def propose_change_set(
    *, actor: Actor, changes: Sequence[Mapping[str, Any]], note: str, replaces: str = ""
) -> tuple[Proposal, bool]:
    checked_note(note)
    if not 1 <= len(changes) <= MOST_CHANGES:
        raise invalid_argument("changes", USAGE)
    checked: dict[int, dict[str, Any]] = {}
    policy = company_policy()
    # A contact that the set makes public may stand in its other files.
    for index, given in sorted(enumerate(changes), key=lambda pair: not _is_company_file(pair[1])):
        with naming(index):
            checked[index] = _checked(actor, given, note, policy)
        if _is_company_file(given):
            policy = policy_after(Proposal(change=without_text(checked[index]), text=checked[index]))
    screen(actor=actor, place=str(_("Proposals")), parts={"note": note}, policy=policy)
    whole = [checked[index] for index in range(len(changes))]
    draft = Proposal(
        kind=Proposal.Kind.CHANGE_SET,
        proposed_by=actor,
        note=note,
        change={"changes": list(map(without_text, whole))},
        text={"changes": whole},
    )
    places = _distinct_places(draft)
    departments = set(map(department_of, places))
    draft.target = ", ".join(places)[:254]
    draft.department = departments.pop() if len(departments) == 1 else ""
    return submit(draft, replaces=replaces)


def _is_company_file(given: Mapping[str, Any]) -> bool:
    return str(given.get("path")).lower() == COMPANY_FILE


def _checked(actor: Actor, given: Mapping[str, Any], note: str, policy: Policy) -> dict[str, Any]:
    sort = sort_of(given)
    own = sort.arguments().get_fields()
    if any(value for name, value in given.items() if name not in own):
        raise invalid_argument("changes", USAGE)
    return sort.check(actor, {name: value for name, value in given.items() if name in own}, note, policy)


def _distinct_places(draft: Proposal) -> list[str]:
    places: dict[str, str] = {}
    for item in items_of(draft):
        its_own = {place.lower(): place for place in item.places}
        if its_own.keys() & places.keys():
            with naming(item.index):
                message = _("An earlier change is about the same place. Make the two into one.")
                raise invalid_argument("changes", message)
        places |= its_own
    return list(places.values())


def policy_after(proposal: Proposal) -> Policy:
    """The guard's policy once the proposal's `company.json`, if it has one, is applied.

    Either side of a clash may be kept, so both count. The yes checks again, by the side that was.
    """
    for item in items_of(proposal):
        if isinstance(item, FileItem) and _is_company_file(item.given):
            # A merge may not be valid; the yes will say so.
            with suppress(Refusal):
                texts = [item.text_with({}, otherwise=side) for side in ("proposed", "current")]
                return _either(*(company_policy(check_body(COMPANY_FILE, text)) for text in texts))
    return company_policy()


def policy_awaited_by(actor: Actor) -> Policy:
    """Also accepts the contacts of the last `company.json` that this agent has waiting for a yes."""
    waiting = Proposal.objects.filter(proposed_by=actor, status=Proposal.Status.PENDING).defer("text")
    for proposal in waiting.order_by("-id"):
        if any(_is_company_file(item.given) for item in items_of(proposal)):
            return _either(company_policy(), policy_after(proposal))
    return company_policy()


def _either(one: Policy, other: Policy) -> Policy:
    return replace(
        one,
        emails=one.emails | other.emails,
        phones=one.phones | other.phones,
        domains=one.domains | other.domains,
    )


def _title(proposal: Proposal, exact: bool) -> str:
    items = items_of(proposal)
    if exact or len(items) == 1:
        return "; ".join(item.title(exact=exact) for item in items)
    names = ", ".join(item.name for item in items[:MOST_NAMED_IN_A_TITLE])
    names += "…" if len(items) > MOST_NAMED_IN_A_TITLE else ""
    title = ngettext("%(count)d change: %(names)s", "%(count)d changes: %(names)s", len(items))
    return title % {"count": len(items), "names": names}


def _release(ended: Proposal) -> None:
    waiting = Proposal.objects.filter(kind=ended.kind, status=Proposal.Status.PENDING)
    held = [given for change in waiting.values_list("change", flat=True) for given in change["changes"]]
    for item in items_of(ended):
        if item.given not in held:
            item.release()


KIND = Kind(
    name="change_set",
    arguments=SetArguments,
    usage=USAGE,
    propose=partial(propose_change_set, changes=[]),
    answer=SetAnswer,
    title=_title,
    stale_ids=stale_ids,
    review=ItemsReview,
    is_undone_as_one=True,
    after_closing=_release,
)
