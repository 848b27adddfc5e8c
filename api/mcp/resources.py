"""The dossier's files as MCP resources. They come through `read`, so its rules hold."""

import mimetypes
from typing import Any
from urllib.parse import unquote

from django.utils.translation import gettext as _

from api.catalogue import OPERATIONS
from dossier.reading import no_such_file
from office.models import Actor

READ = OPERATIONS["read"]
FILES = "classeur://dossier/"
SKILLS = "skill://"


def list_resources(agent: Actor, cursor: str) -> dict[str, Any]:
    listing = READ.call(agent, {"list": "/", "cursor": cursor})
    return {"resources": list(map(_resource, listing["files"])), "nextCursor": listing["next_cursor"]}


def list_templates() -> dict[str, Any]:
    template = {"uriTemplate": FILES + "{+path}", "name": "file", "title": _("A file of the dossier")}
    return {"resourceTemplates": [template]}


def read_resource(agent: Actor, uri: str) -> dict[str, Any]:
    """The whole text of one version, since a resource has no pages."""
    file = page = READ.call(agent, {"path": path_of(uri)})
    text = page["body"]
    while offset := page["next_offset"]:
        page = READ.call(agent, {"path": file["path"], "version": file["version"], "offset": offset})
        text += page["body"]
    marks = {name: file[name] for name in ("version", "essential", "expired")}
    return {"contents": [{"uri": uri, "mimeType": _media_type(file["path"]), "text": text, "_meta": marks}]}


def path_of(uri: str) -> str:
    for prefix, folder in ((FILES, ""), (SKILLS, "skills/")):
        if uri.startswith(prefix):
            return folder + unquote(uri.removeprefix(prefix))
    raise no_such_file()


def _resource(file: dict[str, Any]) -> dict[str, Any]:
    return {
        "uri": FILES + file["path"],
        "name": file["path"],
        "title": file["title"],
        "mimeType": _media_type(file["path"]),
        "annotations": {"lastModified": file["updated_at"]},
    }


def _media_type(path: str) -> str:
    if path.lower().endswith(".md"):
        return "text/markdown"
    return mimetypes.guess_type(path)[0] or "text/plain"
