"""A new company: its first owner, `company.json` and the starter files, all or nothing."""

from babel.numbers import get_territory_currencies
from django.utils import translation
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from api.reference import operations_table
from dossier.company_file import as_file_body, usual_time_zone
from dossier.paths import COMPANY_FILE
from dossier.services import write_file
from dossier.starter import install_starter_files
from office.accounts import create_first_owner, has_owner
from office.actors import system_actor
from office.models import User
from office.transactions import writing


def set_up_company(
    *,
    name: str,
    language: str,
    region: str,
    owner_email: str,
    password: str,
    owner_name: str = "",
    timezone: str = "",
    email: str = "",
    phone: str = "",
    website: str = "",
) -> User:
    region = region.upper()
    company = {
        "name": name,
        "language": language,
        "region": region,
        "timezone": timezone or usual_time_zone(region),
        "currency": next(iter(get_territory_currencies(region)), "EUR"),
        "email": email,
        "phone": phone,
        "website": website,
        "public_contacts": [],
    }
    with translation.override(language), writing():
        user = create_first_owner(email=owner_email, password=password, name=owner_name)
        body = as_file_body(company)
        write_file(actor=system_actor(), path=COMPANY_FILE, body=body, base_version=0, note=_("Starter file"))
        install_starter_files(operations_table=operations_table())
    return user


def setup_code() -> str:
    """The secret part of the set-up link. Every worker derives the same, and it dies with the first owner."""
    return salted_hmac("classeur.setup", "link", algorithm="sha256").hexdigest()[:32]


def is_setup_code(code: str) -> bool:
    return constant_time_compare(code, setup_code()) and not has_owner()
