"""Where each column of a table goes: to one of a record's own attributes, or to a field of its data."""

import re
from urllib.parse import quote, unquote

from office.tables import Table, cell_text, tidy
from office.text import fold
from records.transfer.cell_types import TYPES_HEADER
from records.transfer.destination import Destination
from records.transfer.rows import record_id

OWN_COLUMNS = ("id", "version", "key", "person")
LEFT_OUT = "left_out"
# A column's target is one of the above, TYPES_HEADER, or this followed by a field's name.
FIELD = "data."

_PLAIN_HEADER = re.compile(r"(?!data\.)[^\W\d_][^\s@,;|]*(?: [^\s@,;|]+)*", re.IGNORECASE)


def header_for(name: str) -> str:
    """A field whose name would be mistaken or altered in a header is exported as `data.<name>`."""
    is_plain = _PLAIN_HEADER.fullmatch(name) and name.isprintable() and tidy(name) == name
    return name if is_plain and fold(name) not in OWN_COLUMNS else FIELD + quote(name, safe="")


def field_name(header: str) -> str:
    """“ Code  Postal” and “code postal” are both `code_postal`."""
    return "_".join(re.findall(r"[^\W_]+", fold(header))) or header


def guess_mapping(table: Table, destination: Destination) -> list[str]:
    positions = {fold(header): index for index, header in reversed(list(enumerate(table.headers)))}
    own = _own_columns(table, positions, destination)
    is_export = own.get(positions.get("id", -1)) == "id" and all(name in positions for name in OWN_COLUMNS)
    wanted = {
        index: unquote(header[len(FIELD) :]) if header.lower().startswith(FIELD) else header
        for index, header in enumerate(table.headers)
        if index not in own
    }
    names = _field_names(wanted, destination, keep_spelling=is_export)
    if "key" not in own.values():
        own |= _column_of_known_keys(table, names, destination)
    return [own.get(index) or FIELD + names[index] for index in range(len(table.headers))]


def without_guessed_key(table: Table, mapping: list[str], destination: Destination) -> list[str]:
    """The same, with the key's column as a field like the others, unless it is named as the key."""
    index = mapping.index("key")
    target = FIELD + _field_names({index: table.headers[index]}, destination, keep_spelling=False)[index]
    stays = fold(table.headers[index]) == "key" or target in mapping
    return mapping if stays else [target if each == "key" else each for each in mapping]


def _own_columns(table: Table, positions: dict[str, int], destination: Destination) -> dict[int, str]:
    """Other programs have columns named id, version or person too, so their contents decide."""
    texts = {
        name: [text for row in table.rows if (text := cell_text(row.cells[positions[name]]))]
        for name in OWN_COLUMNS
        if name in positions
    }
    roles = {name: name for name in ("key", TYPES_HEADER) if name in positions}
    if (identifiers := texts.get("id")) is not None:
        ids = [id for text in identifiers if (id := record_id(text))]
        if destination.knows_any(ids) or ("version" in texts and (ids or not identifiers)):
            roles |= {name: name for name in texts}
        elif "key" not in texts and _can_be_keys(identifiers, destination):
            roles["id"] = "key"
    has_known_keys = any(key in destination.known_keys for key in texts.get("key", []))
    is_numbered = "version" in texts and all(map(str.isdecimal, texts["version"]))
    if has_known_keys and is_numbered and "version" not in destination.fields:
        roles["version"] = "version"
    if texts.get("person") and all(map(record_id, texts["person"])) and "person" not in destination.fields:
        roles["person"] = "person"
    return {positions[name]: role for name, role in roles.items()}


def _column_of_known_keys(table: Table, names: dict[int, str], destination: Destination) -> dict[int, str]:
    """A column that was once chosen as the key is the key again, or its rows would be added twice."""
    for index in (index for index, name in names.items() if name not in destination.fields):
        texts = [text for row in table.rows if (text := cell_text(row.cells[index]))]
        known = set(texts) & destination.known_keys.keys()
        is_most = 2 * len(known) > min(len(texts), len(destination.known_keys))
        if is_most and len(set(texts)) == len(texts):
            return {index: "key"}
    return {}


def _can_be_keys(identifiers: list[str], destination: Destination) -> bool:
    if any(map(destination.with_key, identifiers)):
        return True
    return len(set(identifiers)) == len(identifiers) and "id" not in destination.fields


def _field_names(wanted: dict[int, str], destination: Destination, *, keep_spelling: bool) -> dict[int, str]:
    """The module's own spelling where it has one, and never the same name for two columns."""
    existing = {_letters(name): name for name in reversed(destination.fields)}
    names: dict[int, str] = {}
    taken: set[str] = set()
    for index, header in sorted(wanted.items(), key=lambda pair: pair[1] not in destination.fields):
        name = header if header in destination.fields else existing.get(_letters(header))
        if name is None or name in taken:
            name = header if keep_spelling else field_name(header)
        base, repeat = name, 1
        while name in taken:
            repeat += 1
            name = f"{base}_{repeat}"
        names[index] = name
        taken.add(name)
    return names


def _letters(name: str) -> str:
    """A column with no header is named in the language of whoever imports it."""
    return re.sub(r"^colonne(?=\d+$)", "column", field_name(name).replace("_", ""))
