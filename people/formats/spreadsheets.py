"""People from and to the rows of a table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from django.utils.translation import gettext as _

from office.refusals import invalid_argument
from office.tables import Row, Table, cell_text, check_row_count, write_table
from office.tables.cells import plain_words
from people.formats.drafts import GOOGLE_SEPARATOR, Draft, split_addresses
from people.formats.mapping import FIELD_LABELS, field_named, guess_mapping, is_seldom_called
from people.formats.rows import MappedColumn, PackedRows, PeopleFile, PersonRow

_HEADERS = ["id", "version", "name", "emails", "phones", "organisation", "tags", "notes"]
_SAMPLE_SIZE = 20
_EXAMPLES = 3
# What Outlook writes where nothing was entered.
_NO_DATE = {"0/0/00", "00/00/00", "0/0/0000"}
_FILLERS_BY_HEADER = {
    "gender": {"Unspecified"},
    "sexe": {"Non spécifié"},
    "priority": {"Normal"},
    "priorite": {"Normal", "Normale"},
    "sensitivity": {"Normal"},
    "critere de diffusion": {"Normal", "Normale"},
    "private": {"False", "FALSE", "false"},
    "prive": {"Faux", "FAUX", "false"},
}


def people_from_table(table: Table, *, region: str, mapping: Sequence[str] | None) -> PeopleFile:
    if not table.has_header and _is_list_of_addresses(table):
        table = _one_address_a_row(table)
    samples = [list(islice(_filled(table, index), _SAMPLE_SIZE)) for index in range(len(table.headers))]
    if mapping is None:
        mapping = guess_mapping(table.headers, samples, has_header=table.has_header, region=region)
    elif len(mapping) != len(table.headers) or not set(mapping) <= set(FIELD_LABELS):
        raise invalid_argument("mapping", _("Choose one field for each column of the file."))

    columns = [
        MappedColumn(header, field, sample[:_EXAMPLES])
        for header, field, sample in zip(table.headers, mapping, samples, strict=True)
    ]
    read = [
        (index, column, _NO_DATE | _FILLERS_BY_HEADER.get(plain_words(column.header), set()))
        for index, column in enumerate(columns)
        if column.examples and column.field != "ignore"
    ]
    read.sort(key=lambda each: each[1].field == "phone" and is_seldom_called(each[1].header))
    notices = list(table.notices)
    if table.has_header and not any(map(field_named, table.headers)):
        notices.append(_("The first row was taken for the columns’ names. If it is a person, add a header."))
    if ignored := [column.header for column in columns if column.examples and column.field == "ignore"]:
        notices.append(_("These columns are not imported: %(columns)s.") % {"columns": ", ".join(ignored)})
    return PeopleFile(PackedRows(_person(row, read, region) for row in table.rows), columns, notices)


def people_to_table(people: Iterable[PersonRow], *, file_format: str, region: str) -> bytes:
    rows = (
        [
            person.id,
            person.version,
            person.name,
            "; ".join(person.emails),
            "; ".join(person.phones),
            person.organisation,
            join_tags(person.tags),
            person.notes,
        ]
        for person in people
    )
    return write_table(_HEADERS, rows, file_format=file_format, region=region)


def _person(row: Row, columns: list[tuple[int, MappedColumn, set[str]]], region: str) -> PersonRow:
    if row.problem:
        return PersonRow(line=row.line, problem=row.problem)
    draft = Draft(row.line, region)
    for index, column, fillers in columns:
        text = cell_text(row.cells[index])
        if column.field != "notes":
            text = text.strip()
        if text and not (column.field == "extra" and text in fillers):
            draft.add(column.field, text, label=column.header)
    return draft.finish()


def _filled(table: Table, index: int) -> Iterator[str]:
    cells = (row.cells[index] for row in table.rows if row.cells[index] != "" and not row.problem)
    return filter(None, (cell_text(cell).strip() for cell in cells))


def _is_list_of_addresses(table: Table) -> bool:
    """Addresses pasted from an e-mail's recipients: several on a line are several people."""
    first = [cell_text(cell) for cell in table.rows[0].cells if cell != ""]
    return all("@" in text for text in first) and all(
        "@" in cell_text(cell) for row in table.rows for cell in row.cells[1:] if cell != ""
    )


def _one_address_a_row(table: Table) -> Table:
    rows = []
    for row in table.rows:
        for text in filter(None, map(cell_text, row.cells)):
            pieces = split_addresses(text) if text.count("@") > 1 else [text]
            rows += [Row(row.line, [piece], row.problem) for piece in pieces]
        check_row_count(len(rows))
    return Table([str(FIELD_LABELS["email"])], rows, has_header=False, notices=table.notices)


def join_tags(tags: list[str], *, separator: str = "; ") -> str:
    if any(character in tag for tag in tags for character in ",;\n"):
        return " ".join(f"{tag} {GOOGLE_SEPARATOR}" for tag in tags)
    return separator.join(tags)
