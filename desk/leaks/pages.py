from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import path
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from desk.leaks import purge, rescan
from desk.leaks.by_value import PURGE, Holder, find_value, start_purge
from desk.leaks.value import Value
from dossier.admin.places import AboutFile
from dossier.public_contacts import add_public_contacts
from office.admin.lists import Dropdown, ServiceAdmin, column
from office.admin.pages import Action, FormPage, Page, Text
from office.company import current_company
from office.guard import KIND_LABELS
from office.jobs.models import Job
from office.jobs.pages import get_job
from office.jobs.slow_pages import answer_when_ready
from office.models import Actor, AllowedValue, BlockedWrite
from office.screening import forget_allowed_value
from office.wiping import is_wiped

MOST_HOLDERS_SHOWN = 1000


class ContactForm(forms.Form):
    contact = forms.CharField(label=_("E-mail address or phone number"), max_length=200)


class PurgeForm(forms.Form):
    understood = forms.BooleanField(label=_("I understand that this can’t be undone"))


class ValueForm(forms.Form):
    # Not a password field, which browsers offer to save. Spell checkers may send text away.
    value = forms.CharField(
        label=_("Value to purge"),
        widget=forms.Textarea(
            {"rows": 2, "autocomplete": "off", "spellcheck": "false", "autocapitalize": "none"}
        ),
    )


class AuthorFilter(Dropdown):
    parameter_name, label, title = "actor__kind", _("Who"), _("Everyone")
    options = Actor.Kind


class BlockedWriteAdmin(ServiceAdmin):
    change_list_template = "desk/leaks/overview.html"
    ordering = ["-id"]
    search_fields, search_help_text = ["actor__name", "place"], _("Who or where")
    list_filter = [AuthorFilter]
    list_per_page = 20
    list_select_related = ["actor"]
    list_display_links = None
    list_display = [
        column(
            _("What was found"),
            show=lambda row: capfirst(", ".join(str(KIND_LABELS.get(kind, kind)) for kind in row.kinds)),
        ),
        column(_("Who"), "actor__name", lambda row: " · ".join(filter(None, [row.actor.name, row.place]))),
        column(_("Date"), "at"),
    ]


blocked_writes = BlockedWriteAdmin.as_view(BlockedWrite)


class GuardPage(FormPage):
    """The form for public contacts, drawn under the list of blocked writes."""

    form_class = ContactForm
    title = _("Guard")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        allowed = AllowedValue.objects.select_related("actor").order_by("-id")
        return super().get_context_data(
            allowed=[(value, KIND_LABELS.get(value.kind, value.kind)) for value in allowed],
            contacts=current_company().contacts,
            **kwargs,
        )

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> Any:
        return blocked_writes(self.request, context)

    def save(self, form: ContactForm) -> HttpResponse:
        add_public_contacts(actor=self.actor, contacts=[form.cleaned_data["contact"]])
        return self.done(_("Files may now mention this contact."), "admin:guard")


class ForgetAllowed(Action):
    next_page = "admin:guard"

    def perform(self) -> Text:
        forget_allowed_value(actor=self.actor, id=self.kwargs["pk"])
        return _("The guard will refuse this value again.")


class RescanPage(Page):
    """Scans on the spot if that is quick. Otherwise it leads to a job, and shows its report."""

    template_name = "desk/leaks/rescan.html"
    title = rescan.SCAN.title
    parent = (_("Guard"), "admin:guard")

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "job" in kwargs:
            job = get_job(self.actor, kwargs["job"], kind=rescan.SCAN.name, status=Job.Status.DONE)
            if not job.result_file.exists():
                return redirect(job)
            report = job.read_result() | {"started_at": job.started_at}
        elif (report := rescan.scan_if_quick()) is None:
            return redirect(rescan.start_scan(actor=self.actor))
        return self.render_to_response(self.get_context_data(**report))


class PurgeValue(FormPage):
    """The preview answers the POST itself, since no address and no session may carry the value."""

    form_class = ValueForm
    template_name = "desk/leaks/value.html"
    title = _("Purge a value")
    submit_label = _("Find it")
    parent = (_("Guard"), "admin:guard")

    def save(self, form: ValueForm) -> HttpResponse:
        value = form.cleaned_data["value"]
        if "understood" in self.request.POST:
            return redirect(start_purge(actor=self.actor, value=value))
        mark = Value(value).mark
        return answer_when_ready(self.request, lambda: self.preview(value, mark))

    def preview(self, value: str, mark: str) -> HttpResponse:
        holders = find_value(actor=self.actor, value=value)
        self.template_name = "desk/leaks/value_found.html"
        due = [holder for holder in holders if holder.excerpt]
        context = self.get_context_data(
            value=value,
            mark=mark,
            due=due[:MOST_HOLDERS_SHOWN],
            count=len(due),
            more=len(due[MOST_HOLDERS_SHOWN:]),
            left=[holder for holder in holders if holder.reason],
        )
        return self.render_to_response(context)


class ValuePurged(Page):
    template_name = "desk/leaks/value_purged.html"
    title = PURGE.title
    parent = (_("Guard"), "admin:guard")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        report = get_job(self.actor, kwargs["job"], kind=PURGE.name, status=Job.Status.DONE).read_result()
        left = [Holder.at(rows, reason=reason) for rows, reason in report["left"]]
        return super().get_context_data(
            purged=report["purged"],
            left=list(filter(None, left)),
            left_count=len(left),
            is_unfinished=not is_wiped(),
        )


class PurgeVersion(AboutFile, FormPage):
    form_class = PurgeForm
    template_name = "desk/leaks/purge.html"
    submit_label = _("Purge for good")

    @cached_property
    def row(self) -> Any:
        return purge.version_to_purge(**self.kwargs)

    def get_title(self) -> Text:
        return str(_("Purge version %(version)d") % self.kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        copies = purge.old_copies(self.row)
        return super().get_context_data(
            is_current=self.row.version == self.file.current_version,
            copies=copies,
            quoting=purge.quoting(self.row, copies),
            kept=purge.current_copies(self.row),
            **kwargs,
        )

    def save(self, form: PurgeForm) -> HttpResponse:
        if not purge.purge_version(actor=self.actor, **self.kwargs):
            _warn_unfinished(self.request)
        return self.done(
            _("Purged. If it was a key or a password, change it too."), "admin:file_history", self.file.path
        )


class PurgeProposal(Action):
    next_page = "admin:rescan"

    def perform(self) -> Text:
        if not purge.purge_proposal(actor=self.actor, id=self.kwargs["pk"]):
            _warn_unfinished(self.request)
        return _("Purged. If it was a key or a password, change it too.")


def _warn_unfinished(request: HttpRequest) -> None:
    messages.warning(request, render_to_string("desk/unfinished.txt").strip())


urlpatterns = [
    path("guard/", GuardPage.as_view(), name="guard"),
    path("guard/allowed/<int:pk>/forget/", ForgetAllowed.as_view(), name="forget_allowed"),
    path("guard/scan/", RescanPage.as_view(), name="rescan"),
    path("guard/scan/<uuid:job>/", RescanPage.as_view(), name="scan_report"),
    path("guard/purged/<uuid:job>/", ValuePurged.as_view(), name="value_purged"),
    path("guard/purge/", PurgeValue.as_view(), name="purge_value"),
    path("guard/purge/proposal/<int:pk>/", PurgeProposal.as_view(), name="purge_proposal"),
    path("guard/purge/<int:version>/<path:path>", PurgeVersion.as_view(), name="purge_version"),
]
