from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext_lazy as _

from desk.notices.destinations import add_destination, remove_destination, try_destination
from desk.notices.models import Destination
from office.admin.pages import Action, FormPage, Text


class DestinationForm(forms.Form):
    address = forms.CharField(
        label=_("Address"),
        help_text=_("It is masked once saved, since it may hold a key."),
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )


class Notices(FormPage):
    title = _("Notices")
    template_name = "notices/notices.html"
    form_class = DestinationForm
    submit_label = _("Add this address")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            destinations=Destination.objects.order_by("id"),
            has_mail_server=bool(settings.EMAIL_HOST),
            **kwargs,
        )

    def save(self, form: DestinationForm) -> HttpResponse:
        add_destination(actor=self.actor, address=form.cleaned_data["address"])
        return self.done(_("Address added. Send it a test to be sure."), "admin:notices")


class DestinationAction(Action):
    next_page = "admin:notices"

    @property
    def destination(self) -> Destination:
        return get_object_or_404(Destination, pk=self.kwargs["id"])


class Try(DestinationAction):
    def perform(self) -> Text:
        try_destination(actor=self.actor, destination=self.destination)
        return _("Test sent. Check that it arrived.")


class Remove(DestinationAction):
    def perform(self) -> Text:
        remove_destination(actor=self.actor, destination=self.destination)
        return _("Notices no longer go to that address.")


urlpatterns = [
    path("notices/", Notices.as_view(), name="notices"),
    path("notices/<int:id>/try/", Try.as_view(), name="notices_try"),
    path("notices/<int:id>/remove/", Remove.as_view(), name="notices_remove"),
]
