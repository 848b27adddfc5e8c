"""The page on which staff land, and its one-tap buttons."""

from contextlib import suppress
from datetime import date, time, timedelta
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import F
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from desk.dashboard.attention import long_work
from desk.dashboard.day import MOST_BOOKINGS, Diary, booking_modules
from office.admin.pages import Action, Page, Text
from office.admin.tasks import with_status
from office.refusals import Refusal
from office.tasks import find_tasks
from records.admin.forms import VersionForm
from records.briefs import Brief
from records.formatting import status_label
from records.habits import LONGEST_CHOICE
from records.reading import get_record
from records.services import update_record

TASKS_SHOWN = 30
ONE_DAY = timedelta(days=1)


class TodayPage(Page):
    template_name = "dashboard/day.html"
    title = _("Today")
    staff_allowed = True

    @cached_property
    def day(self) -> date:
        with suppress(ValueError):
            if date.min < (asked := date.fromisoformat(self.request.GET.get("day", ""))) < date.max:
                return asked
        return timezone.localdate()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        day, diaries = self.day, list(map(Diary, booking_modules(self.actor)))
        groups = [group for diary in diaries for group in diary.groups(day)]
        later = [each for diary in diaries for each in diary.serials_by_day if each > day]
        tasks = self.paginate(self.tasks(), TASKS_SHOWN)
        return super().get_context_data(
            day=day,
            # An owner has them on the home page.
            warnings=[] if self.actor.is_owner else list(long_work(self.actor)),
            is_today=day == timezone.localdate(),
            day_before=day - ONE_DAY,
            day_after=day + ONE_DAY,
            next_busy_day=min(later, default=None),
            modules=[diary.module for diary in diaries],
            cut_short=[each.module for each in diaries if each.serials_by_day.get(day, [])[MOST_BOOKINGS:]],
            groups=sorted(groups, key=lambda group: (group.time or time.max, group.label)),
            page=tasks,
            tasks=with_status(tasks),
            **kwargs,
        )

    def tasks(self) -> Any:
        """The unfinished ones, the most urgent first. One that repeats shows from its day."""
        tasks = find_tasks().filter(done_at=None).exclude(repeat__gt="", due__gt=self.day)
        if self.actor.departments is not None:
            tasks = tasks.filter(department__in=self.actor.departments)
        return tasks.order_by(F("due").asc(nulls_last=True), "-id")


class StatusForm(VersionForm):
    status = forms.CharField(max_length=LONGEST_CHOICE)


class SetStatus(Action):
    staff_allowed = True
    # Where the page opens again: at the booking, or at the top, where a refusal shows.
    anchor = ""

    def perform(self) -> Text:
        form, record = StatusForm(self.request.POST), get_record(self.kwargs["id"])
        if not form.is_valid():
            raise Refusal("invalid_arguments", _("Open the record again, then use its buttons."))
        diary, status = Diary(record.module), form.cleaned_data["status"]
        try:
            record = update_record(
                actor=self.actor,
                id=record.id,
                base_version=form.cleaned_data["base_version"],
                data={diary.status_field(record.data): status},
            )
        except Refusal as refusal:
            if refusal.code == "stale_version":
                message = _("Nothing was saved: someone has just changed this booking. Look, then tap again.")
                raise Refusal(refusal.code, message) from None
            raise
        self.anchor = f"#booking-{record.serial}"
        return f"{Brief.of(record, diary.reader).title} · {status_label(status)}"

    def next_url(self) -> str:
        return reverse("admin:today", query=self.request.GET) + self.anchor


urlpatterns = [
    path("today/", TodayPage.as_view(), name="today"),
    path("today/<uuid:id>/status/", SetStatus.as_view(), name="today_status"),
]
