"""Adding to `company.json`'s public contacts in one step."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from dossier.company_file import as_file_body
from dossier.paths import COMPANY_FILE
from dossier.reading import get_file
from dossier.services import write_file
from office.company import current_company
from office.guard import Policy
from office.jsontext import parse_json
from office.models import Actor
from office.refusals import invalid_argument
from office.transactions import writing


def add_public_contacts(*, actor: Actor, contacts: Sequence[str]) -> None:
    for contact in contacts:
        understood = Policy.for_company(region=current_company().region, website="", contacts=[contact])
        if not (understood.emails or understood.phones):
            raise invalid_argument("contact", _("Give an e-mail address or a phone number."))
    with writing():
        file = get_file(COMPANY_FILE)
        body, note = with_public_contacts(file.body, contacts), _("New public contact")
        write_file(actor=actor, path=file.path, body=body, base_version=file.version, note=note)


def with_public_contacts(body: str, contacts: Sequence[str]) -> str:
    company = parse_json(body)
    company["public_contacts"] = list(dict.fromkeys([*(company.get("public_contacts") or []), *contacts]))
    return as_file_body(company)
