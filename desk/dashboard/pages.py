"""The admin's home page, and the pages that adjust it."""

from decimal import Decimal
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import get_template
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from approvals.deciding import waiting
from desk.dashboard import attention, services, today
from desk.dashboard.cards import PERIODS, cards_for
from desk.dashboard.forms import CardForm
from desk.dashboard.morning import new_requests, todays_bookings
from desk.dashboard.sections import lately_finished, sections_of
from office.admin.pages import Action, FormPage, Page, Text
from office.company import company_locale, current_company, find_company
from office.questions import questions_of, waiting_tasks
from office.removals import removals_to_review
from records.formatting import format_money
from records.models import Module
from records.modules import get_module
from records.shapes.services import describe_module

PROPOSALS_SHOWN = 3
QUESTIONS_SHOWN = 2


def preload_home_page() -> None:
    """Its templates, their tag libraries and the number formats: before the fork, not in each first visit."""
    for template in Path(__file__).parent.glob("templates/dashboard/*.html"):
        get_template(f"dashboard/{template.name}")
    if company := find_company():
        with company_locale(company):
            format_money(Decimal(0), company.currency)


class HomePage(Page):
    template_name = "dashboard/home.html"
    title = _("Home")
    # Signing in leads here, so staff are sent on rather than refused.
    staff_allowed = True

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().get(request, *args, **kwargs) if self.actor.is_owner else redirect("admin:today")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        company = current_company()
        period = asked if (asked := self.request.GET.get("period", "")) in PERIODS else "month"
        sections = sections_of(company, period)
        cards = [card for section in sections for card in section.cards]
        steps = attention.first_steps(company, sections)
        steps_left = [step for step in steps if not step.done]
        return super().get_context_data(
            today=todays_bookings(cards),
            requests=new_requests(),
            period=period,
            periods=PERIODS,
            money_cards=[card for card in cards if card.shape.gives_money or card.shape.is_money_in_doubt],
            owing_cards=[card for card in cards if card.owed.amounts],
            questions=questions_of(list(waiting_tasks()[:QUESTIONS_SHOWN])),
            question_count=waiting_tasks().count(),
            finished=lately_finished(),
            proposals=waiting()[:PROPOSALS_SHOWN],
            proposal_count=waiting().count(),
            warnings=[*attention.long_work(self.actor), *attention.warnings()],
            # The newest is shown, and a second says that there are more.
            removals=list(islice(removals_to_review(), 2)),
            steps_left=steps_left,
            steps_done=len(steps) - len(steps_left),
            step_count=len(steps),
            with_cards=[section for section in sections if section.cards],
            with_plans=[section for section in sections if section.has_plans and not section.cards],
            quiet=[section for section in sections if not (section.has_plans or section.cards)],
            has_modules=Module.objects.filter(archived=False).exists(),
            **kwargs,
        )


class ArrangePage(Page):
    template_name = "dashboard/arrange.html"
    title = _("Arrange the dashboard")
    parent = HomePage.title, "admin:index"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(departments=list(services.arrangement().items()), **kwargs)


class CardPage(FormPage):
    template_name = "dashboard/card_form.html"
    form_class = CardForm
    parent = HomePage.title, "admin:index"

    @cached_property
    def module(self) -> Module:
        return get_module(self.kwargs["name"]).source

    def get_title(self) -> Text:
        return gettext("What the card “%(module)s” counts") % {"module": self.module.label}

    def get_form_kwargs(self) -> dict[str, Any]:
        [card] = cards_for([services.settings_of(self.module)], current_company(), "all")
        return {**super().get_form_kwargs(), "card": card}

    def save(self, form: CardForm) -> HttpResponse:
        name, changes, forgotten = self.module.name, form.changes(), form.forgotten()
        if changes or forgotten:
            describe_module(actor=self.actor, name=name, shape=changes, forget=forgotten)
        if "target" in form.changed_data:
            services.set_target(actor=self.actor, module=name, target=form.cleaned_data["target"])
        return self.done(_("The card is saved."), "admin:card", name)


class HideCard(Action):
    next_page = "admin:dashboard_arrange"

    def perform(self) -> Text:
        hidden = "show" not in self.request.POST
        services.hide_card(actor=self.actor, module=self.kwargs["name"], hidden=hidden)
        return _("The card is hidden. Its records stay as they are.") if hidden else _("The card is shown.")


class MoveCard(Action):
    next_page = "admin:dashboard_arrange"

    def perform(self) -> Text:
        services.move_card(
            actor=self.actor,
            module=self.kwargs["name"],
            step=-1 if "up" in self.request.POST else 1,
            with_department="department" in self.request.POST,
        )
        return _("The new order is saved.")


urlpatterns = [
    path("", HomePage.as_view(), name="index"),
    *today.urlpatterns,
    path("dashboard/", ArrangePage.as_view(), name="dashboard_arrange"),
    path("dashboard/<str:name>/", CardPage.as_view(), name="card"),
    path("dashboard/<str:name>/hide/", HideCard.as_view(), name="card_hide"),
    path("dashboard/<str:name>/move/", MoveCard.as_view(), name="card_move"),
]
