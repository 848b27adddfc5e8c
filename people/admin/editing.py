"""Adding and changing one person, and their history."""

from typing import Any

from django.forms import BaseForm
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from office.admin.pages import Action, FormPage, Page
from office.models import Event
from office.refusals import Refusal
from people.admin.base import AboutPerson, UnderPeople, posted_version
from people.admin.forms import EditPersonForm, PersonForm
from people.details import Details
from people.queries import parse_person_id
from people.services import create_person, restore_person, update_person
from people.visitors import accept_suggestion, dismiss_suggestion


class AddPerson(UnderPeople, FormPage):
    title = gettext_lazy("Add a person")
    template_name = "people/form.html"
    form_class = PersonForm

    def save(self, form: PersonForm) -> HttpResponse:
        person = create_person(actor=self.actor, **form.details())
        return self.done(_("Added to the people list."), person)


class EditPerson(AboutPerson, FormPage):
    title = gettext_lazy("Change this person")
    template_name = "people/form.html"
    form_class = EditPersonForm

    def get_initial(self) -> dict[str, Any]:
        return EditPersonForm.initial_for(self.person, self.region)

    def save(self, form: EditPersonForm) -> HttpResponse:
        version = form.cleaned_data["base_version"]
        update_person(
            actor=self.actor, id=self.person.id, base_version=version, replace=True, **form.details()
        )
        return self.done(_("Saved."), self.person)

    def refused(self, form: BaseForm, refusal: Refusal) -> HttpResponse:
        """A stale form comes back with what changed meanwhile, and may then be sent again."""
        if refusal.code == "stale_version":
            seen = self.person.history.filter(version__lte=form.cleaned_data["base_version"]).first()
            self.extra_context = {
                "before": Details.of(seen).labelled() if seen else {},
                "after": Details.of(self.person).labelled(),
            }
            form = EditPersonForm({**self.request.POST.dict(), "base_version": self.person.version})
        return super().refused(form, refusal)


class PersonHistory(AboutPerson, Page):
    title = gettext_lazy("History")
    template_name = "people/history.html"
    or_deleted = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        events = Event.objects.filter(kind=Event.Kind.PERSON, key=str(self.person.id))
        page = self.paginate(events.select_related("actor").order_by("-id"), size=20)
        wanted = {event.version - back for event in page for back in (0, 1)}
        versions = {
            row.version: {} if row.deleted else Details.of(row).labelled()
            for row in self.person.history.filter(version__in=wanted)
        }
        entries = [(event, versions.get(event.version - 1), versions[event.version]) for event in page]
        return super().get_context_data(person=self.person, page=page, entries=entries)


class RestorePerson(Action):
    def perform(self) -> str:
        restore_person(actor=self.actor, base_version=posted_version(self.request), **self.kwargs)
        return _("That version is back.")

    def next_url(self) -> str:
        return reverse("admin:person_history", args=[self.kwargs["id"]])


class SettleSuggestion(Action):
    staff_allowed = True

    def perform(self) -> str:
        if "accept" in self.request.POST:
            accept_suggestion(
                actor=self.actor, id=self.kwargs["id"], base_version=posted_version(self.request)
            )
            return _("The new details are saved.")
        dismiss_suggestion(actor=self.actor, id=self.kwargs["id"])
        return _("Dismissed: this person’s details stay as they were.")

    def next_url(self) -> str:
        person = parse_person_id(self.request.POST.get("back_to"))
        return reverse("admin:person", args=[person]) if person else reverse("admin:people")
