"""The people list, and its likely duplicates."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from office.admin.pages import Action, Page
from people.admin.base import UnderPeople
from people.duplicates import likely_duplicates, mark_distinct
from people.queries import search_people, tags_in_use
from people.visitors import waiting_suggestions

SUGGESTIONS_SHOWN = 3
PAIRS_SHOWN = 30


class PeopleList(UnderPeople, Page):
    title = gettext_lazy("People")
    template_name = "people/list.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        search, tag = (self.request.GET.get(name, "") for name in ("search", "tag"))
        suggestions = waiting_suggestions()
        return super().get_context_data(
            crumbs=[],
            page=self.paginate(search_people(search, tag)),
            search=search,
            tag=tag,
            tags=tags_in_use(),
            suggestions=suggestions[:SUGGESTIONS_SHOWN],
            more_suggestions=max(0, suggestions.count() - SUGGESTIONS_SHOWN),
        )


class Duplicates(UnderPeople, Page):
    title = gettext_lazy("Likely duplicates")
    template_name = "people/duplicates.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        pairs = likely_duplicates(limit=PAIRS_SHOWN + 1)
        return super().get_context_data(pairs=pairs[:PAIRS_SHOWN], has_more=len(pairs) > PAIRS_SHOWN)


class MarkDistinct(Action):
    staff_allowed = True

    def perform(self) -> str:
        mark_distinct(actor=self.actor, one=self.kwargs["id"], other=self.kwargs["other"])
        return _("Noted: these are two different people.")

    def next_url(self) -> str:
        return reverse("admin:duplicate_people")
