"""The dossier's files as MCP resources. They are found as `read` finds them, and need no scope either."""

import mimetypes
from typing import Any
from urllib.parse import unquote

from django.utils.translation import gettext as _

from dossier import reading
from office.catalogue.operation import timestamp

FILES = "classeur://dossier/"
SKILLS = "skill://"


def list_resources(cursor: str) -> dict[str, Any]:
    listing = reading.list_folder("/", cursor=cursor)
    return {"resources": [_resource(*file) for file in listing.files], "nextCursor": listing.next_cursor}


def list_templates() -> dict[str, Any]:
    template = {"uriTemplate": FILES + "{+path}", "name": "file", "title": _("A file of the dossier")}
    return {"resourceTemplates": [template]}


def read_resource(uri: str) -> dict[str, Any]:
    """The whole text, since a resource has no pages."""
    file = reading.get_file(path_of(uri))
    described = {"uri": uri, "mimeType": _media_type(file.path), "_meta": {"version": file.version}}
    return {"contents": [{**described, "text": file.body}]}


def path_of(uri: str) -> str:
    for prefix, folder in ((FILES, ""), (SKILLS, "skills/")):
        if uri.startswith(prefix):
            return folder + unquote(uri.removeprefix(prefix))
    raise reading.no_such_file()


def _resource(path: str, version: int, length: int, updated_at: Any) -> dict[str, Any]:
    return {
        "uri": FILES + path,
        "name": path,
        "mimeType": _media_type(path),
        "annotations": {"lastModified": timestamp(updated_at)},
    }


def _media_type(path: str) -> str:
    if path.lower().endswith(".md"):
        return "text/markdown"
    return mimetypes.guess_type(path)[0] or "text/plain"
