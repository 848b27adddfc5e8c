"""The forms that a site's pages really hold."""

import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote

from dossier.models import Site
from office.refusals import Refusal
from records.modules import module_name
from sites.services import forms_of

MOST_FORMS_NAMED = 20
_ACTION = re.compile(r"""\b(?:form)?action=["']?([^\s"'<>?#]{1,500})""", re.IGNORECASE)
# Neither on another host, nor on another site.
_OWN_FORM = re.compile(r"(?!//|/sites/)(?:[\w./-]*/)?forms/([^/]+)/?")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def forms_in(site: Site, texts: Iterable[str]) -> set[str]:
    """The modules that these files' forms post to."""
    modules = set()
    for action in {action for text in texts for action in _ACTION.findall(_COMMENT.sub("", text))}:
        for home in (site.shared_url, f"/{site.folder}/", site.url):
            action = action.removeprefix(home)
        # Where no module can have the name, there is nothing to open.
        with suppress(Refusal):
            if form := _OWN_FORM.fullmatch(unquote(action)):
                modules.add(module_name(form[1]))
    return modules


def live_forms(site: Site) -> set[str]:
    pages = site.live_files().filter(file__body__contains="forms/")
    return forms_in(site, pages.values_list("file__body", flat=True).iterator(chunk_size=20))


def closed_forms(site: Site, posted_to: Iterable[str]) -> list[str]:
    opened = forms_of(site).values_list("module__name", flat=True)
    return sorted(set(posted_to) - set(opened))[:MOST_FORMS_NAMED]
