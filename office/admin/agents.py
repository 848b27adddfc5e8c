from functools import cached_property
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from office import agents
from office.admin.forms import AgentForm, department_choices
from office.admin.pages import Action, AdminView, Crumb, FormPage, Framed, Page, Text
from office.models import Agent
from office.models.actors import Scope


class AgentList(Page):
    template_name = "office/agents.html"
    title = _("Agents")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        departments = dict(department_choices())
        rows = [
            (
                agent,
                [Scope(scope).label for scope in agent.scopes],
                [departments.get(d, d) for d in agent.departments or []],
            )
            for agent in Agent.objects.order_by("status", "name")
        ]
        return super().get_context_data(rows=rows, **kwargs)


class BelowAgents(Framed):
    def get_crumbs(self) -> list[Crumb]:
        return [(_("Agents"), reverse("admin:agents"))]

    def show_token(self, agent: Agent, token: str) -> HttpResponse:
        """In the answer to the POST itself: a redirect would have to keep the token somewhere."""
        return render(
            self.request, "office/agent_token.html", self.get_context_data(title=agent.name, token=token)
        )


class OneAgent(AdminView):
    @cached_property
    def agent(self) -> Agent:
        return get_object_or_404(Agent, pk=self.kwargs["pk"])


class AddAgent(BelowAgents, FormPage):
    form_class = AgentForm
    title = _("New agent")
    submit_label = _("Create the agent")

    def save(self, form: AgentForm) -> HttpResponse:
        return self.show_token(*agents.create_agent(actor=self.actor, **form.access()))


class ChangeAgent(OneAgent, BelowAgents, FormPage):
    form_class = AgentForm
    template_name = "office/agent.html"

    def get_title(self) -> Text:
        return self.agent.name

    def get_initial(self) -> dict[str, Any]:
        return {"name": self.agent.name, "scopes": self.agent.scopes, "departments": self.agent.departments}

    def save(self, form: AgentForm) -> HttpResponse:
        agents.change_agent(actor=self.actor, agent=self.agent, **form.access())
        messages.success(self.request, _("Saved."))
        return redirect("admin:agents")


class RotateToken(OneAgent, BelowAgents):
    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        return self.show_token(self.agent, agents.rotate_token(actor=self.actor, agent=self.agent))


class SetStatus(OneAgent, Action):
    status = Agent.Status.ACTIVE

    def perform(self) -> Text:
        agents.set_status(actor=self.actor, agent=self.agent, status=self.status)
        return {
            Agent.Status.ACTIVE: _("The agent can work again."),
            Agent.Status.PAUSED: _("The agent is paused: its calls are refused until you resume it."),
            Agent.Status.REVOKED: _("The agent is revoked. What it did stays in the history."),
        }[self.status]

    def next_url(self) -> str:
        return reverse("admin:agent", args=[self.agent.pk])
