"""People in files: CSV, XLSX and vCard, in and out. Nothing here touches the database.

    found = read_people(data, region="FR")                   # the columns' fields are guessed
    found = read_people(data, region="FR", mapping=[...])    # as corrected in a preview
    data = write_people(rows, file_format="vcf", region="FR")

What spoils a whole file raises a Refusal. What spoils one row is that row's `problem`.
"""

from people.formats.files import CONTENT_TYPES, format_of, read_people, write_people
from people.formats.mapping import FIELD_LABELS
from people.formats.rows import MappedColumn, PeopleFile, PersonRow

__all__ = [
    "CONTENT_TYPES",
    "FIELD_LABELS",
    "MappedColumn",
    "PeopleFile",
    "PersonRow",
    "format_of",
    "read_people",
    "write_people",
]
