"""The admin's sidebar."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from approvals.deciding import waiting
from dossier.sharing.queries import live_shares
from office.admin.access import actor_of
from office.company import find_company


def company_name(request: HttpRequest) -> str:
    company = find_company()
    return company.name if company else ""


def waiting_count(request: HttpRequest) -> int:
    return waiting().count()


def _badge() -> dict[str, str]:
    """Unfold wants the path of a function, and would draw a badge for 0 too."""
    return {"badge": f"{__name__}.waiting_count"} if waiting().exists() else {}


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    def link(title: str, icon: str, page: str) -> dict[str, Any]:
        url = reverse(f"admin:{page}")
        active = request.path == url if page == "index" else request.path.startswith(url)
        return {"title": title, "icon": icon, "link": url, "active": active}

    people = link(_("People"), "contacts", "people")
    records = link(_("Records"), "table", "modules")
    today = link(_("Today"), "today", "today")
    if not actor_of(request).is_owner:
        shared = [link(_("Shared files"), "folder_open", "shared_files")] if live_shares().exists() else []
        return [{"items": [today, people, records, *shared]}]
    return [
        {
            "items": [
                link(_("Home"), "home", "index"),
                today,
                {**link(_("Proposals"), "approval", "proposals"), **_badge()},
                link(_("Activity"), "history", "activity"),
            ]
        },
        {
            "title": _("Company"),
            "items": [
                link(_("Dossier"), "folder_open", "dossier"),
                records,
                people,
                link(_("Departments"), "account_tree", "departments"),
                link(_("Tasks"), "task_alt", "tasks"),
                link(_("Sites"), "language", "sites"),
            ],
        },
        {
            "title": _("Settings"),
            "items": [
                link(_("Company details"), "storefront", "company"),
                link(_("Connect your AI"), "cable", "connect"),
                link(_("Agents"), "smart_toy", "agents"),
                link(_("Staff"), "badge", "staff"),
                link(_("Notices"), "notifications", "notices"),
                link(_("Guard"), "shield", "guard"),
                link(_("Backups"), "backup", "backups"),
            ],
        },
    ]
