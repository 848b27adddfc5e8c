"""What the guard finds in imported files, and what the owner chooses for each value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from dossier.public_contacts import add_public_contacts
from office.guard import Finding, Policy, removal_mark, remove_flagged, scan
from office.models import Actor, AllowedValue
from office.refusals import Refusal
from office.screening import GuardRefusal, allow_values, findings_in
from people.details import Details, tidied
from people.services import create_person


class Choice(StrEnum):
    # A contact becomes a public one, and a secret is marked as none.
    ACCEPT = "accept"
    PEOPLE = "people"
    REMOVE = "remove"


@dataclass
class Flagged:
    """One value, where it first stands. The finding is confidential; the key and the files are not."""

    key: str
    finding: Finding = field(repr=False)
    possible: list[Choice]
    choice: Choice | None
    files: list[str] = field(default_factory=list)
    # For the people list, where it tells whose contact this is.
    sentence: str = field(default="", repr=False)


@dataclass(frozen=True)
class Decision:
    """A choice that changes something besides the text."""

    choice: str
    kind: str
    value: str = field(repr=False)
    file: str
    sentence: str = field(repr=False)


@dataclass
class Screening:
    policy: Policy
    choices: Mapping[str, str]
    remove_the_rest: bool
    flagged: dict[str, Flagged] = field(default_factory=dict)

    def cleaned(self, text: str, *, file: str, part: str = "body") -> tuple[str, list[Flagged]]:
        """The text as the choices make it, and its flagged values. Refused while one has no choice."""
        found = [finding for _part, finding in findings_in({part: text}, self.policy)]
        if not found:
            return text, []
        values = {finding.value: self._noted(finding, file) for finding in found}
        if left := [finding for finding in found if not values[finding.value].choice]:
            raise GuardRefusal([(part, finding) for finding in left])
        self._keep_sentences(text, values)
        allowed = set(AllowedValue.objects.values_list("fingerprint", flat=True))

        def mark(finding: Finding) -> str | None:
            # A removal can bring another value within reach of a label.
            if finding.value not in values and finding.fingerprint not in allowed:
                values[finding.value] = self._noted(finding, file)
            choice = values[finding.value].choice if finding.value in values else None
            if choice == Choice.PEOPLE:
                return _("(in the people list)")
            return removal_mark(finding) if choice == Choice.REMOVE else None

        is_json = part == "body" and file.lower().endswith(".json")
        text = remove_flagged(text, self.policy, mark=mark, is_json=is_json).text
        if left := [value.finding for value in values.values() if not value.choice]:
            raise GuardRefusal([(part, finding) for finding in left])
        return text, list(values.values())

    def _noted(self, finding: Finding, file: str) -> Flagged:
        key = seal(finding.value)[:20]
        if key not in self.flagged:
            possible = [
                choice for choice in Choice if choice != Choice.PEOPLE or _is_a_persons(finding, self.policy)
            ]
            chosen = self.choices.get(key) or (Choice.REMOVE if self.remove_the_rest else None)
            choice = next((choice for choice in possible if choice == chosen), None)
            self.flagged[key] = Flagged(key, finding, possible, choice)
        flagged = self.flagged[key]
        if file not in flagged.files[-1:]:
            flagged.files.append(file)
        return flagged

    def _keep_sentences(self, text: str, values: dict[str, Flagged]) -> None:
        if any(value.choice == Choice.PEOPLE for value in values.values()):
            without_secrets = remove_flagged(
                text, self.policy, mark=lambda found: removal_mark(found) if found.is_secret else None
            )
            for finding in scan(without_secrets.text, self.policy):
                if (value := values.get(finding.value)) and not value.sentence:
                    value.sentence = str(finding.excerpt)


def seal(text: str) -> str:
    """Recognises a text, and tells nothing of it to whoever lacks the installation's key."""
    return salted_hmac(__name__, text.encode(errors="replace"), algorithm="sha256").hexdigest()


def carry_out(actor: Actor, decision: Decision) -> None:
    finding = Finding(0, decision.kind, decision.value)
    if decision.choice == Choice.PEOPLE:
        try:
            create_person(actor=actor, notes=f"{decision.sentence}\n({decision.file})", **_contact(finding))
        except Refusal as refusal:
            if refusal.code != "duplicate_person":
                raise
    elif finding.is_secret:
        allow_values(actor=actor, findings=[finding])
    else:
        add_public_contacts(actor=actor, contacts=[finding.value])


def _contact(finding: Finding) -> dict[str, Any]:
    return {"emails" if finding.kind == "email" else "phones": [finding.value]}


def _is_a_persons(finding: Finding, policy: Policy) -> bool:
    try:
        tidied(Details(**_contact(finding)), region=policy.region)
    except Refusal:
        return False
    return not finding.is_secret
