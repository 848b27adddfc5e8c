"""The guard as services use it: what it finds becomes a refusal, and a line for the owner."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from django.utils.translation import gettext as _

from office.actors import require_owner
from office.company import current_company
from office.guard import KIND_LABELS, Finding, Policy, scan, scan_secrets
from office.models import Actor, AllowedValue, BlockedWrite, Company
from office.refusals import Refusal, warning
from office.rehearsal import rehearsed
from office.transactions import writing

MOST_FINDINGS = 50
MOST_FINDINGS_IN_A_MESSAGE = 5
MOST_BLOCKS_KEPT = 1000

Scanner = Callable[[str, Policy], list[Finding]]


class GuardRefusal(Refusal):
    """Also holds the findings themselves, for the owner's own form. They never reach an answer."""

    def __init__(self, found: list[tuple[str, Finding]], *, to_agent: bool = False) -> None:
        self.found = sorted(found, key=lambda pair: not pair[1].is_secret)[:MOST_FINDINGS]
        if self.found[0][1].is_secret:
            code = "secret_found"
            advice = _(
                "Nothing was saved: this seems to hold a secret (%(where)s). Keep it in a password manager, "
                "and write here only where to find it."
            )
        elif not to_agent:
            code = "contact_found"
            advice = _(
                "Nothing was saved: this holds someone’s contact details (%(where)s). Customers belong in "
                "the people list. A supplier, a helpline or the company’s former details are accepted once "
                "they are among the public contacts, which the Guard page lists."
            )
        else:
            code = "contact_found"
            advice = _(
                "Nothing was saved: this holds someone’s contact details (%(where)s). Customers belong in "
                "the people list. The company’s own details, a supplier or a helpline are accepted once "
                "they are in company.json, under email, phone, website or public_contacts."
            )
        places = list(dict.fromkeys(describe(*pair) for pair in self.found))
        where = "; ".join(places[:MOST_FINDINGS_IN_A_MESSAGE])
        findings = [{"line": found.line, "kind": found.kind, "field": part} for part, found in self.found]
        super().__init__(code, advice % {"where": where}, findings=findings)


def describe(part: str, finding: Finding) -> str:
    values = {"kind": KIND_LABELS[finding.kind], "line": finding.line, "part": part}
    if part == "body":
        return _("%(kind)s on line %(line)d") % values
    return _("%(kind)s in “%(part)s”, line %(line)d") % values


def company_policy(company: Company | None = None) -> Policy:
    company = company or current_company()
    return _policy(company.region, company.website, tuple(company.contacts))


@lru_cache(maxsize=8)
def _policy(region: str, website: str, contacts: tuple[str, ...]) -> Policy:
    return Policy.for_company(region=region, website=website, contacts=contacts)


def findings_in(
    parts: Mapping[str, str], policy: Policy, scanner: Scanner = scan
) -> list[tuple[str, Finding]]:
    """What the guard has against these named texts, less the values that the owner allowed."""
    found = [
        (part, each) for part, text in parts.items() if text for each in rehearsed(scanner, text, policy)
    ]
    if not any(finding.is_secret for _part, finding in found):
        return found
    allowed = set(AllowedValue.objects.values_list("fingerprint", flat=True))
    return [pair for pair in found if not (pair[1].is_secret and pair[1].fingerprint in allowed)]


def screen(
    *,
    actor: Actor,
    place: str,
    parts: Mapping[str, str],
    policy: Policy | None = None,
    scanner: Scanner = scan,
) -> None:
    """Refuses secrets and contacts. Call it before `writing()`, whose rollback would lose the trace."""
    policy = policy or company_policy()
    if found := findings_in(parts, policy, scanner):
        _note_block(actor, place, [finding for _part, finding in found], policy)
        raise GuardRefusal(found, to_agent=actor.is_agent)


def _note_block(actor: Actor, place: str, findings: list[Finding], policy: Policy) -> None:
    # A file may be named after the password that it holds, where no label gives it away.
    is_telling = scan(place, policy) or any(finding.value.lower() in place.lower() for finding in findings)
    with writing():
        block = BlockedWrite.objects.create(
            actor=actor,
            place="" if is_telling else place[:254],
            kinds=sorted({finding.kind for finding in findings}),
        )
        BlockedWrite.objects.filter(id__lte=block.id - MOST_BLOCKS_KEPT).delete()


def screen_secrets(*, actor: Actor, place: str, parts: Mapping[str, str]) -> None:
    """For records, tasks and people, where contact details are accepted."""
    screen(actor=actor, place=place, parts=parts, policy=Policy(), scanner=scan_secrets)


def holds_contacts(*texts: str) -> bool:
    policy = company_policy()
    return any(not found.is_secret for text in texts if text for found in scan(text, policy))


def contact_warnings(*texts: str) -> list[dict[str, str]]:
    """For a task, a note or a key, which accept contact details but which every agent can read."""
    if not holds_contacts(*texts):
        return []
    message = _(
        "This holds contact details, which every agent can read. They are better kept in the people list."
    )
    return [warning("contact_found", message)]


def allow_values(*, actor: Actor, findings: Iterable[Finding]) -> None:
    require_owner(actor)
    with writing():
        for finding in findings:
            AllowedValue.objects.get_or_create(
                fingerprint=finding.fingerprint, defaults={"kind": finding.kind, "actor": actor}
            )


def forget_allowed_value(*, actor: Actor, id: int) -> None:
    require_owner(actor)
    with writing():
        AllowedValue.objects.filter(id=id).delete()
