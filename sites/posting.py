"""The forms that a site's pages really hold."""

import re
from collections.abc import Iterable
from contextlib import suppress

from dossier.models import Site
from office.refusals import Refusal
from records.modules import module_name
from sites.services import forms_of

MOST_FORMS_NAMED = 20
# The action of a form that posts to the site itself, rather than to another host.
_ACTION = re.compile(
    r"""\b(?:form)?action=["']?(?!//)(?:[\w./-]{0,200}/)?forms/([\w-]{1,100})/?["'\s>?#]""", re.IGNORECASE
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def forms_in(texts: Iterable[str]) -> set[str]:
    """The modules that these files' forms post to."""
    modules = set()
    for name in {name for text in texts for name in _ACTION.findall(_COMMENT.sub("", text))}:
        # No module can have such a name, so there is nothing to open.
        with suppress(Refusal):
            modules.add(module_name(name))
    return modules


def live_forms(site: Site) -> set[str]:
    pages = site.live_files().filter(file__body__contains="forms/")
    return forms_in(pages.values_list("file__body", flat=True).iterator(chunk_size=20))


def closed_forms(site: Site, posted_to: Iterable[str]) -> list[str]:
    opened = forms_of(site).values_list("module__name", flat=True)
    return sorted(set(posted_to) - set(opened))[:MOST_FORMS_NAMED]
