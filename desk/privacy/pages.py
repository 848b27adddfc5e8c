"""The pages about a person that also read or change their records."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from desk.privacy.download import data_held_on, items_on
from desk.privacy.erasure import ERASURE, start_erasure
from desk.privacy.mentions import Mention, find_mentions
from desk.privacy.merging import merge_people
from desk.privacy.record_fields import field_groups
from desk.privacy.traces import Traces
from office.admin.pages import Crumb, FormPage, Page
from office.jobs.models import Job
from office.jobs.pages import get_job
from office.jobs.slow_pages import SlowToGet, answer_when_ready
from office.wiping import is_wiped
from people.admin.base import AboutPerson
from people.duplicates import merged_details
from people.models import Person
from people.queries import get_person, search_people, survivor_of
from people.visitors import waiting_suggestions
from records.balances import balances_of
from records.briefs import Brief
from records.models import Record
from records.modules import visible_modules
from records.shapes.queries import holds_bookings, readers_for

CANDIDATES_SHOWN = 20
PLACES_SHOWN = 200


class PersonPage(AboutPerson, Page):
    template_name = "desk/privacy/person.html"
    or_deleted = True

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.person.merged_into_id:
            return redirect(survivor_of(self.person))
        return super().get(request, *args, **kwargs)

    def get_title(self) -> str:
        return str(self.person)

    def get_crumbs(self) -> Sequence[Crumb]:
        return super().get_crumbs()[:-1]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        linked = Record.objects.filter(
            person=self.person, deleted=False, module__in=visible_modules(self.actor)
        )
        linked = linked.select_related("module__archive_of").order_by("-serial")
        page = self.paginate(linked, size=20)
        readers = readers_for(record.module for record in page)
        return super().get_context_data(
            person=self.person,
            suggestions=waiting_suggestions().filter(person=self.person),
            page=page,
            briefs=[Brief.of(record, readers[record.module], with_person=False) for record in page],
            balances=balances_of(linked),
            booking_modules=list(filter(holds_bookings, visible_modules(self.actor).filter(archived=False))),
        )


class ChooseTwin(AboutPerson, Page):
    title = gettext_lazy("Merge with whom?")
    template_name = "desk/privacy/choose_twin.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        search = self.request.GET.get("search", self.person.name.rpartition(" ")[2])
        candidates = search_people(search).exclude(id=self.person.id)[:CANDIDATES_SHOWN]
        return super().get_context_data(kept=self.person, search=search, candidates=candidates)


class MergeForm(forms.Form):
    base_version = forms.IntegerField(widget=forms.HiddenInput)
    other_version = forms.IntegerField(widget=forms.HiddenInput)


class Merge(AboutPerson, FormPage):
    title = gettext_lazy("Merge two people")
    template_name = "desk/privacy/merge.html"
    form_class = MergeForm

    @cached_property
    def other(self) -> Person:
        return get_person(self.kwargs["other"])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        merged = merged_details(self.person, self.other)
        return super().get_context_data(kept=self.person, other=self.other, merged=merged, **kwargs)

    def save(self, form: MergeForm) -> HttpResponse:
        kept = merge_people(actor=self.actor, id=self.person.id, other_id=self.other.id, **form.cleaned_data)
        return self.done(_("The two are now one person, with the records of both."), kept)


class Download(AboutPerson):
    """With no review, only what can't be about someone else."""

    staff_allowed = False
    or_deleted = True

    def get(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        return _download(self)


class ReviewDownload(SlowToGet, AboutPerson, Page):
    staff_allowed = False
    or_deleted = True
    title = gettext_lazy("Download their data")
    template_name = "desk/privacy/review_download.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        items = items_on(Traces(self.person))
        return super().get_context_data(
            person=self.person, items=items[:PLACES_SHOWN], more=len(items[PLACES_SHOWN:])
        )

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        shares = {id: str(share) for id, share in request.POST.items()}
        return _download(self, shares)


def _download(page: AboutPerson, shares: dict[str, str] | None = None) -> HttpResponse:
    return answer_when_ready(
        page.request,
        lambda: _as_file(page.person, data_held_on(actor=page.actor, id=page.person.id, shares=shares)),
    )


def _as_file(person: Person, data: dict[str, Any]) -> HttpResponse:
    name = f"{slugify(person.name) or person.id}.json"
    return JsonResponse(
        data,
        json_dumps_params={"ensure_ascii": False, "indent": 2},
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


class EraseForm(forms.Form):
    base_version = forms.IntegerField()
    understood = forms.BooleanField(label=gettext_lazy("I understand that this cannot be undone"))


class Erase(SlowToGet, AboutPerson, FormPage):
    staff_allowed = False
    or_deleted = True
    title = gettext_lazy("Erase this person")
    template_name = "desk/privacy/erase.html"
    form_class = EraseForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        traces = Traces(self.person)
        mentions = find_mentions(traces)
        certain = [mention for mention in mentions if mention.certain]
        doubtful = [mention for mention in mentions if mention.doubtful and not mention.is_companys_text]
        return super().get_context_data(
            person=self.person,
            traces=traces,
            groups=field_groups(traces),
            certain=certain[:PLACES_SHOWN],
            more_certain=len(certain[PLACES_SHOWN:]),
            doubtful=doubtful[:PLACES_SHOWN],
            more_doubtful=len(doubtful[PLACES_SHOWN:]),
            companys=[mention for mention in mentions if mention.is_companys_text],
            left=[mention for mention in mentions if mention.stays],
            **kwargs,
        )

    def save(self, form: EraseForm) -> HttpResponse:
        job = start_erasure(
            actor=self.actor,
            id=self.person.id,
            base_version=form.cleaned_data["base_version"],
            also=set(self.request.POST.getlist("also")),
            fields=set(self.request.POST.getlist("fields")),
        )
        return redirect(job)


class Erased(Page):
    title = gettext_lazy("This person is erased")
    template_name = "desk/privacy/erased.html"
    parent = (gettext_lazy("People"), "admin:people")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        report = get_job(self.actor, kwargs["job"], kind=ERASURE.name, status=Job.Status.DONE).read_result()
        left = [mention for rows, quote in report if (mention := Mention.at(rows, quote=quote))]
        return super().get_context_data(
            left=left, has_quotes=any(mention.quote for mention in left), is_unfinished=not is_wiped()
        )


urlpatterns = [
    path("people/<uuid:id>/", PersonPage.as_view(), name="person"),
    path("people/<uuid:id>/merge/", ChooseTwin.as_view(), name="choose_twin"),
    path("people/<uuid:id>/merge/<uuid:other>/", Merge.as_view(), name="merge_people"),
    path("people/<uuid:id>/download/", Download.as_view(), name="download_person"),
    path("people/<uuid:id>/download/review/", ReviewDownload.as_view(), name="review_download"),
    path("people/<uuid:id>/erase/", Erase.as_view(), name="erase_person"),
    path("people/erased/<uuid:job>/", Erased.as_view(), name="person_erased"),
]
