import tempfile
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classeur.backups.asked import BACKUP, file_of, start_backup
from classeur.backups.kept import DAILY, HOW_MANY, UPGRADE, kept_backups
from classeur.backups.saving import write_backup
from office.admin.pages import AdminView, Page
from office.jobs.models import Job
from office.jobs.pages import get_job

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
    def post(self, request: HttpRequest) -> HttpResponse:
        return redirect(start_backup(actor=self.actor))

    def get(self, request: HttpRequest) -> FileResponse:
        """For a script, which expects the file itself however long it takes."""
        # Not in the system's temporary folder, which is often memory.
        file = tempfile.TemporaryFile(dir=settings.CLASSEUR_HOME)  # noqa: SIM115 (the response closes it)
        write_backup(file)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename=_file_name(timezone.now()))


class ReadyBackup(Page):
    template_name = "backups/ready.html"
    title = BACKUP.title
    parent = (Backups.title, "admin:backups")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        job = get_job(self.actor, kwargs["id"], kind=BACKUP.name, status=Job.Status.DONE)
        file = file_of(job)
        return super().get_context_data(job=job, size=file.stat().st_size if file.exists() else 0)


class AskedBackup(AdminView):
    def get(self, request: HttpRequest, id: UUID) -> FileResponse | HttpResponse:
        job = get_job(self.actor, id, kind=BACKUP.name, status=Job.Status.DONE)
        try:
            return FileResponse(
                file_of(job).open("rb"), as_attachment=True, filename=_file_name(job.started_at)
            )
        except FileNotFoundError:
            return redirect("admin:backup_ready", id)


class EarlierBackup(AdminView):
    def get(self, request: HttpRequest, name: str) -> FileResponse:
        for backup in kept_backups():
            if backup.path.name == name:
                return FileResponse(backup.path.open("rb"), as_attachment=True, filename=f"classeur-{name}")
        raise Http404


def _file_name(at: datetime) -> str:
    return f"classeur-backup-{timezone.localtime(at):%Y-%m-%d-%H%M}.zip"


urlpatterns = [
    path("backups/", Backups.as_view(), name="backups"),
    path("backups/fresh/", FreshBackup.as_view(), name="backup_fresh"),
    path("backups/<uuid:id>/", ReadyBackup.as_view(), name="backup_ready"),
    path("backups/<uuid:id>/file/", AskedBackup.as_view(), name="backup_asked"),
    path("backups/kept/<str:name>", EarlierBackup.as_view(), name="backup_kept"),
]
