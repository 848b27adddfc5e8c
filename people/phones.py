import phonenumbers
from phonenumbers import PhoneNumberFormat

from office.phones import parse_phone


def readable_phone(phone: str, region: str) -> str:
    """A stored number as people of the region write it, in a form that reads back as the same number."""
    number = phonenumbers.parse(phone)
    for style in (PhoneNumberFormat.NATIONAL, PhoneNumberFormat.INTERNATIONAL):
        written = phonenumbers.format_number(number, style)
        if parse_phone(written, region) == phone:
            return written
    return phone
