"""The people list, and its likely duplicates."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import truncatechars
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from office.admin.access import actor_of
from office.admin.lists import Dropdown, ServiceAdmin, column, ids_to_change
from office.admin.pages import Action, Page
from office.company import current_company
from people.admin.base import UnderPeople
from people.details import LABELS
from people.duplicates import likely_duplicates, mark_distinct
from people.formats.drafts import split_tags
from people.models import Person
from people.phones import readable_phone
from people.queries import count_people, matching, search_people, tagged, tags_in_use
from people.services import tag_people
from people.visitors import waiting_suggestions

SUGGESTIONS_SHOWN = 3
PAIRS_SHOWN = 30


class TagFilter(Dropdown):
    parameter_name, label, title = "tag", LABELS["tags"], gettext_lazy("All tags")

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(tag, f"{truncatechars(tag, 30)} ({intcomma(count)})") for tag, count in tags_in_use()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Person]) -> QuerySet[Person]:
        return queryset.filter(tagged(self.value() or ""))


def tag_badges(person: Person) -> str:
    return format_html_join(
        " ", '<span class="badge">{}</span>', ([truncatechars(tag, 24)] for tag in person.tags[:4])
    )


class PersonAdmin(ServiceAdmin):
    title = gettext_lazy("People")
    staff_allowed = True
    change_list_template = "people/list.html"
    row_url_name = "admin:person"
    search_help_text = gettext_lazy("Name, e-mail or phone")
    list_filter = [TagFilter]
    list_display = [
        column(
            LABELS["name"],
            "listing__sort_key",
            lambda row: [row.name] if row.name else (row.emails or row.numbers)[:1],
        ),
        column(LABELS["tags"], show=tag_badges),
        column(LABELS["organisation"], Lower("organisation"), lambda person: person.organisation),
        column(LABELS["emails"], show=lambda person: person.emails[:2]),
        column(LABELS["phones"], show=lambda person: person.numbers),
    ]
    actions = ["add_tags", "export"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Person]:
        return search_people()

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        return queryset.filter(matching(search_term)), False

    def get_paginator(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        paginator = super().get_paginator(request, *args, **kwargs)
        if not request.GET.get("search"):
            paginator.count = count_people(request.GET.get("tag", ""))
        return paginator

    def prepare_rows(self, rows: list[Any]) -> None:
        region = current_company().region
        for person in rows:
            person.numbers = [readable_phone(phone, region) for phone in person.phones[:2]]

    def page_context(self) -> dict[str, Any]:
        suggestions = waiting_suggestions()
        return {
            "view": UnderPeople(),  # A suggestion shows its phone number for `view.region`.
            "suggestions": suggestions[:SUGGESTIONS_SHOWN],
            "more_suggestions": max(0, suggestions.count() - SUGGESTIONS_SHOWN),
        }

    @admin.action(description=gettext_lazy("Add the tag"))
    def add_tags(self, request: HttpRequest, selection: QuerySet[Person]) -> None:
        tags = split_tags(request.POST.get("tags", ""))
        count = tag_people(actor=actor_of(request), ids=ids_to_change(selection), tags=tags)
        outcome = ngettext("Tag added to %(count)d person.", "Tag added to %(count)d people.", count)
        messages.success(request, outcome % {"count": count})

    @admin.action(description=gettext_lazy("Export"))
    def export(self, request: HttpRequest, selection: QuerySet[Person]) -> HttpResponse:
        """Leads to the choice of a format. A whole search is passed on as a search, whatever its size."""
        ticked = {"id": request.POST.getlist(ACTION_CHECKBOX_NAME)}
        return redirect(
            reverse("admin:export_people", query=request.GET if request.POST.get("select_across") else ticked)
        )


class Duplicates(UnderPeople, Page):
    title = gettext_lazy("Likely duplicates")
    template_name = "people/duplicates.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        pairs = likely_duplicates(limit=PAIRS_SHOWN + 1)
        return super().get_context_data(pairs=pairs[:PAIRS_SHOWN], has_more=len(pairs) > PAIRS_SHOWN)


class MarkDistinct(Action):
    staff_allowed = True
    next_page = "admin:duplicate_people"

    def perform(self) -> str:
        mark_distinct(actor=self.actor, one=self.kwargs["id"], other=self.kwargs["other"])
        return _("Noted: these are two different people.")
