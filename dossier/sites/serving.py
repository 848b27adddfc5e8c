"""A site's files as HTTP answers."""

import hashlib

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.cache import get_conditional_response

from dossier.models import Site, SiteFile
from dossier.paths import is_well_formed
from dossier.sites.formats import format_of
from dossier.sites.reading import asset_content


def serve(request: HttpRequest, site: Site, path: str) -> HttpResponse | None:
    """None where the site has neither that path nor a `404.html`."""
    is_folder = not path or path.endswith("/")
    if entry := _find(site, f"{path}index.html" if is_folder else path):
        return _answer(request, entry)
    if not is_folder:
        if _find(site, f"{path}/index.html"):
            return redirect_to_folder(request)
        if entry := _find(site, f"{path}.html"):
            return _answer(request, entry)
    if entry := _find(site, "404.html"):
        return HttpResponse(_content(entry), content_type=format_of(entry.path).content_type, status=404)
    return None


def redirect_to_folder(request: HttpRequest) -> HttpResponse:
    """Relative links need the slash. Not permanent, since the next deploy may differ."""
    return HttpResponseRedirect(request.get_full_path(force_append_slash=True))


def _find(site: Site, path: str) -> SiteFile | None:
    """With its text, in one query, so that a deploy can't come between the two."""
    if not is_well_formed(path):
        return None
    return site.live_files().select_related("file").filter(key=path.lower()).first()


def _answer(request: HttpRequest, entry: SiteFile) -> HttpResponse:
    etag = f'"{entry.asset_id or hashlib.sha256(_content(entry)).hexdigest()}"'
    response = get_conditional_response(request, etag=etag) or HttpResponse(
        _content(entry), content_type=format_of(entry.path).content_type
    )
    response["ETag"] = etag
    return response


def _content(entry: SiteFile) -> bytes:
    return entry.file.body.encode() if entry.file else asset_content(entry)
