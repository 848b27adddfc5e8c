"""A site's files as HTTP answers."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.cache import get_conditional_response
from django.utils.encoding import force_bytes

from dossier.models import Site
from dossier.paths import is_well_formed
from dossier.sites.checks import Body
from dossier.sites.formats import format_of
from dossier.sites.reading import live_body, live_entry


@dataclass(frozen=True)
class Served:
    path: str
    read: Callable[[], Body]
    # Where it is known, a browser that has the file is answered without reading it.
    digest: str | None = None


def live_file(site: Site, path: str) -> Served | None:
    entry = live_entry(site, path)
    return Served(entry.path, lambda: live_body(entry), entry.asset_id) if entry else None


def serve(request: HttpRequest, path: str, file_at: Callable[[str], Served | None]) -> HttpResponse | None:
    """None where there is neither that path nor a `404.html`."""

    def find(path: str) -> Served | None:
        return file_at(path) if is_well_formed(path) else None

    is_folder = not path or path.endswith("/")
    if file := find(f"{path}index.html" if is_folder else path):
        return _answer(request, file)
    if not is_folder:
        if find(f"{path}/index.html"):
            return redirect_to_folder(request)
        if file := find(f"{path}.html"):
            return _answer(request, file)
    if file := find("404.html"):
        return HttpResponse(file.read(), content_type=format_of(file.path).content_type, status=404)
    return None


def redirect_to_folder(request: HttpRequest) -> HttpResponse:
    """Relative links need the slash. Not permanent, since the next deploy may differ."""
    return HttpResponseRedirect(request.get_full_path(force_append_slash=True))


def _answer(request: HttpRequest, file: Served) -> HttpResponse:
    content = b"" if file.digest else force_bytes(file.read())
    etag = f'"{file.digest or hashlib.sha256(content).hexdigest()}"'
    response = get_conditional_response(request, etag=etag) or HttpResponse(
        content or file.read(), content_type=format_of(file.path).content_type
    )
    response["ETag"] = etag
    return response
