"""What a draft's link shows: its files over the site's own."""

import re

from dossier.models import Site
from dossier.sites.checks import Body
from dossier.sites.reading import site_or_new
from dossier.sites.serving import Served, live_file
from sites.draft_pages import DraftPage
from sites.models import Draft


def previewed_file(draft: Draft, path: str) -> Served | None:
    """Where the draft clashes with a later deploy, it shows the draft's side."""
    site = site_or_new(draft.site)
    body: Body | None
    if drafted := draft.files.filter(key=path.lower()).first():
        page = DraftPage.of(site, draft.base_version, drafted.path, drafted.body)
        body = page.settled(dict.fromkeys(range(len(page.conflicts)), "proposed"))
    elif (live := live_file(site, path)) and not live.digest:
        body = live.read()
    else:
        return live
    if body is None:
        return None
    shown = _kept_inside(body, site, draft) if isinstance(body, str) else body
    return Served(path, lambda: shown)


def _kept_inside(text: str, site: Site, draft: Draft) -> str:
    """A link or a form that gives the site's full address would lead to the real one, and book for real."""
    shared, own = (re.escape(url.partition("//")[2]) for url in (site.shared_url, site.url))
    pattern = rf"(?:https?:)?//(?:{shared}|{own}(?:{site.folder}/)?)|(?<![\w./-])/{site.folder}/"
    return re.sub(pattern, draft.home, text, flags=re.IGNORECASE)
