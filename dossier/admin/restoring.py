"""Bringing an old version back. It may hold what the guard refuses today, such as a former phone number."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from dossier.admin.changing import DossierFormPage
from dossier.admin.places import AboutFile
from dossier.services import restore_file
from office.admin.pages import Text
from office.paging import parse_id
from office.refusals import Refusal


class Restoring(DossierFormPage):
    """A button, which turns into a page only where the owner can overrule the guard."""

    http_method_names = ["post"]
    form_class: Any = forms.Form
    title = submit_label = _("Go back to this version")

    def perform(self) -> Text:
        """Calls the service, and returns what to tell the user."""
        raise NotImplementedError

    def next_url(self) -> str:
        return self.get_crumbs()[-1][1]

    def save(self, form: forms.Form) -> HttpResponse:
        return self.done(self.perform(), self.next_url())

    def refused(self, form: forms.BaseForm, refusal: Refusal) -> HttpResponse:
        if self.vouchable(refusal):
            return super().refused(form, refusal)
        messages.error(self.request, refusal.message)
        return redirect(self.next_url())


class RestoreForm(forms.Form):
    base_version = forms.CharField(widget=forms.HiddenInput, required=False)


class RestoreFile(AboutFile, Restoring):
    form_class = RestoreForm

    def perform(self) -> Text:
        note = _("Back to version %(version)d") % self.kwargs
        base_version = parse_id(self.request.POST.get("base_version", ""))
        saved = restore_file(actor=self.actor, base_version=base_version, note=note, **self.kwargs)
        return _("Restored, as a new version.") if saved.changed else _("The file already has this text.")
