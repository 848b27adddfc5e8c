"""The owner's review of what agents removed."""

from typing import Any

from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _

from office.admin.pages import Action, Page, Text
from office.paging import parse_id
from office.removals import mark_reviewed, put_back, removals_to_review


class RemovalsPage(Page):
    template_name = "desk/activity/removals_page.html"
    title = _("Removed by an AI")
    parent = _("Home"), "admin:index"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(removals=list(removals_to_review()), **kwargs)


class Review(Action):
    def next_url(self) -> str:
        return reverse("admin:removals" if "from_list" in self.request.POST else "admin:index")


class PutBack(Review):
    def perform(self) -> Text:
        put_back(actor=self.actor, event=self.kwargs["pk"])
        return _("It is put back.")


class Accept(Review):
    def perform(self) -> Text:
        ids = [id for text in self.request.POST.getlist("event") if (id := parse_id(text))]
        mark_reviewed(actor=self.actor, events=ids)
        return _("It stays removed. The history still holds it.")


urlpatterns = [
    path("activity/removals/", RemovalsPage.as_view(), name="removals"),
    path("activity/removals/accept/", Accept.as_view(), name="accept_removals"),
    path("activity/removals/<int:pk>/put-back/", PutBack.as_view(), name="put_back"),
]
