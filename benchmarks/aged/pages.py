"""Every page of the admin, found from its routes, so that a new one is either timed or named here."""

import re
from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.urls import NoReverseMatch, URLPattern, URLResolver, reverse

from benchmarks.aged import company
from benchmarks.aged.samples import NOTE, Samples
from benchmarks.corpus import IN_EVERY_FILE, Note

ONE_DAY = "the timeline for one day"
# Long work reads the whole of something, and is timed by other parts.
_LONG_WORK = "backup_fresh dossier_export module_export rescan download_person review_download erase_person"
# These only lead elsewhere.
_NO_PAGES = "login logout task_answer"
LEFT_OUT = {*_LONG_WORK.split(), *_NO_PAGES.split()}
_AFTER_LONG_WORK = re.compile(r"<uuid:(job|upload)>|^jobs/|^backups/.*<")


def routes(patterns: list[Any] | None = None) -> Iterator[URLPattern]:
    """Those that show a page."""
    for pattern in admin.site.get_urls() if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns)
        elif pattern.name not in LEFT_OUT and not _AFTER_LONG_WORK.search(str(pattern.pattern)):
            view = getattr(pattern.callback, "view_class", None)
            if view is None or (hasattr(view, "get") and "get" in view.http_method_names):
                yield pattern


def pages(samples: Samples) -> dict[str, tuple[str, str]]:
    """Each page's address, and a text that it must show."""
    found = {f"page `{route.name}`": (_address(route, samples), "") for route in routes()}
    surname = company.person(100)["name"].split()[1]
    for name, route, query, text in [
        (ONE_DAY, "activity", {"day": samples.old_day}, "<article"),
        ("the timeline of an agent", "activity", {"actor": samples.agent}, "<article"),
        ("the timeline of a department", "activity", {"department": "support"}, "<article"),
        ("the timeline, page 20", "activity", {"page": 20}, "<article"),
        ("people, searched", "people", {"search": surname}, str(samples.person)),
        ("people with a tag", "people", {"tag": "customer"}, "@example.com"),
        ("people, page 100", "people", {"page": 100}, "@example.com"),
        ("a record's choice of people", "record_people", {"search": surname}, ""),
        ("the dossier, searched", "dossier_search", {"q": IN_EVERY_FILE}, "notes/f"),
    ]:
        found[name] = reverse(f"admin:{route}", query=query), text
    for route in ("file", "file_history", "file_edit"):
        found[f"page `{route}`, long file"] = reverse(f"admin:{route}", args=[company.LONG_FILE]), "journal"
    return found


def _address(route: URLPattern, samples: Samples) -> str:
    by_section: dict[str, dict[str, Any]] = {
        "activity": {"pk": samples.event, "group": samples.group},
        "agents": {"pk": samples.agent},
        "dashboard": {"name": "payments"},
        "departments": {"id": "sales"},
        "dossier": {"path": NOTE.path, "version": 1},
        "guard": {"path": company.LONG_FILE, "version": 1},
        "people": {"id": samples.person, "other": samples.namesake},
        "proposals": {"pk": samples.proposal},
        "records": {"id": samples.record, "name": "bookings", "path": "templates/receipt.html"},
        "shared": {"path": Note(0).path},
        "sites": {
            "name": company.SITE,
        },
        "staff": {"id": samples.staff},
        "tasks": {"id": samples.task},
    }
    by_name: dict[str | None, dict[str, Any]] = {
        "undo_agent": {"pk": samples.agent},
        "folder": {"path": NOTE.folder},
        "folder_move": {"path": NOTE.folder},
        "file_version": {"path": company.LONG_FILE, "version": samples.long_version // 2},
    }
    known = by_name.get(route.name) or by_section.get(str(route.pattern).partition("/")[0], {})
    try:
        return reverse(f"admin:{route.name}", kwargs={name: known[name] for name in route.pattern.converters})
    except (KeyError, NoReverseMatch):
        raise SystemExit(
            f"Give the page {route.name} its arguments in {__name__}, or leave it out there."
        ) from None
