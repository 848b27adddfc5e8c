import tempfile
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection
from django.http import FileResponse, Http404, HttpRequest
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classeur.backups.kept import DAILY, HOW_MANY, UPGRADE, kept_backups
from classeur.backups.saving import write_backup
from office.admin.pages import AdminView, Page

LATE_AFTER = timedelta(days=2)


class Backups(Page):
    template_name = "backups/backups.html"
    title = _("Backups")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        daily = kept_backups(DAILY)
        return super().get_context_data(
            backups=kept_backups(),
            is_automatic=connection.vendor == "sqlite",
            is_late=bool(daily) and daily[0].at < timezone.now() - LATE_AFTER,
            days=HOW_MANY[DAILY],
            upgrade=UPGRADE,
        )


class FreshBackup(AdminView):
    def get(self, request: HttpRequest) -> FileResponse:
        # Not in the system's temporary folder, which is often memory.
        file = tempfile.TemporaryFile(dir=settings.CLASSEUR_HOME)  # noqa: SIM115 (the response closes it)
        write_backup(file)
        file.seek(0)
        name = f"classeur-backup-{timezone.localtime():%Y-%m-%d-%H%M}.zip"
        return FileResponse(file, as_attachment=True, filename=name)


class EarlierBackup(AdminView):
    def get(self, request: HttpRequest, name: str) -> FileResponse:
        for backup in kept_backups():
            if backup.path.name == name:
                return FileResponse(backup.path.open("rb"), as_attachment=True, filename=f"classeur-{name}")
        raise Http404


urlpatterns = [
    path("backups/", Backups.as_view(), name="backups"),
    path("backups/fresh/", FreshBackup.as_view(), name="backup_fresh"),
    path("backups/kept/<str:name>", EarlierBackup.as_view(), name="backup_kept"),
]
