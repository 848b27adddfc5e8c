"""Sorts the fields of a visitor's form into who they are and what they ask."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from office.text import fold
from records.models import Data

HONEYPOT = "_gotcha"

# Matched against a field's name in folded letters alone: “Votre e-mail” is “votreemail”.
_ROLES = re.compile(
    r"""(?:your|votre)?(?:
        (?P<first_name>firstname|givenname|prenom)
        |(?P<name>name|fullname|lastname|surname|familyname|nom|nomcomplet|nomdefamille|nom(?:et)?prenom)
        |(?P<email>(?:adresse)?(?:e?mail|courriel)(?:address)?)
        |(?P<phone>(?:numero(?:de)?)?(?:phone|tel|telephone|mobile|portable|gsm)(?:number)?)
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Submission:
    name: str
    email: str
    phone: str
    rest: Data

    @property
    def data(self) -> Data:
        """What its record holds."""
        return {"name": self.name, **self.rest} if self.name else self.rest


def role_of(field: str) -> str | None:
    """Which of a person's details a field of this name holds, if any."""
    match = _ROLES.fullmatch(re.sub(r"[\W_]", "", fold(field)))
    return match.lastgroup if match else None


def sort_fields(posted: Iterable[tuple[str, list[str]]]) -> Submission:
    """Blank fields, and those whose name starts with an underscore, are left out."""
    person: dict[str, str] = {}
    rest: Data = {}
    for field, typed in posted:
        values = [value.replace("\r\n", "\n").strip() for value in typed if value.strip()]
        if field.startswith("_") or not values:
            continue
        # A second phone number or address stays in the record, so that nothing typed is lost.
        if (role := role_of(field)) and role not in person:
            person[role] = values.pop(0)
        if values:
            is_list = len(values) > 1 or field.endswith("[]")
            rest[field.removesuffix("[]")] = values if is_list else values[0]
    name = " ".join(f"{person.get('first_name', '')} {person.get('name', '')}".split())
    if name and "name" in rest:
        rest["other_name"] = rest.pop("name")
    return Submission(name, person.get("email", ""), person.get("phone", ""), rest)
