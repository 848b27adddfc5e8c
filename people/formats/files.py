"""Choose the format of a file of people."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from django.utils.translation import gettext as _

from office import tables
from office.encodings import Decoded, decode
from office.refusals import invalid_argument
from office.tables.delimited import count_rows
from office.tables.limits import check_rough_row_count
from people.formats.mapping import field_named
from people.formats.rows import PeopleFile, PersonRow
from people.formats.spreadsheets import people_from_table, people_to_table

CONTENT_TYPES = {**tables.CONTENT_TYPES, "vcf": "text/vcard; charset=utf-8"}


def read_people(
    data: bytes, *, region: str, mapping: Sequence[str] | None = None, encoding: str = "", sheet: str = ""
) -> PeopleFile:
    """Read CSV, a workbook or vCards, told apart by content. `region` is how national numbers are read.

    `mapping` has a key of FIELD_LABELS for each column, and is guessed if left out.
    """
    tables.check_size(len(data))
    if not data:  # what exporting nobody as vCards gives
        return PeopleFile([], notices=[_("This file is empty.")])
    if not tables.is_workbook(data) and b"VCARD" not in data[:200].replace(b"\0", b"").upper():
        check_rough_row_count(count_rows(data))  # decoding would copy the whole file
    decoded = Decoded("") if tables.is_workbook(data) else decode(data, encoding)
    if decoded.text.lstrip()[:20].upper().replace(" ", "").startswith("BEGIN:VCARD"):
        from people.formats.vcards import people_from_vcards  # vobject is slow to import

        file = people_from_vcards(decoded.text, region=region, encoding=encoding)
        return replace(file, notices=file.notices + decoded.notices)
    table = tables.read_table(
        data, encoding=encoding, sheet=sheet, is_header=lambda header: field_named(header) is not None
    )
    return people_from_table(table, region=region, mapping=mapping)


def write_people(people: Iterable[PersonRow], *, file_format: str, region: str) -> bytes:
    """A file, with ids and versions, that `read_people` reads back. The format is a key of CONTENT_TYPES."""
    if file_format == "vcf":
        from people.formats.vcards import people_to_vcards

        return people_to_vcards(people)
    return people_to_table(people, file_format=file_format, region=region)


def format_of(file_name: str) -> str:
    """The format that the name of a file to export asks for."""
    file_format = PurePath(file_name).suffix.lower().removeprefix(".").replace("vcard", "vcf")
    if file_format not in CONTENT_TYPES:
        raise invalid_argument("file", _("The file’s name must end in .csv, .xlsx or .vcf."))
    return file_format
