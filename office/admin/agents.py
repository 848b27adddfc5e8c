from functools import cached_property
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from office import agents
from office.admin.forms import AgentForm, LimitedAgentForm, department_choices, with_gone_departments
from office.admin.lists import Dropdown, ServiceAdmin, column, rendered
from office.admin.pages import Action, AdminView, FormPage, Framed, Text
from office.departments import department_ids
from office.models import Agent
from office.models.actors import Scope
from office.refusals import Refusal


class StatusFilter(Dropdown):
    parameter_name, label, title = "status", _("Status"), _("Any status")
    options = Agent.Status


class AgentAdmin(ServiceAdmin):
    title = _("Agents")
    change_list_template = "office/agents.html"
    row_url_name = "admin:agent"
    ordering = ["status", "name"]
    search_fields, search_help_text = ["name"], _("Name")
    list_filter = [StatusFilter]
    list_display = [
        column(_("Name"), "name"),
        column(_("Status"), "status", rendered("office/agent_status.html", "agent")),
        column(_("What it may change"), show=lambda agent: agent.scope_names or _("Reads only")),
        column(_("Departments"), show=lambda agent: agent.department_names),
        column(_("Activity"), "last_call_at", rendered("office/agent_last_call.html", "agent")),
    ]

    def prepare_rows(self, rows: list[Any]) -> None:
        departments = department_choices()
        for agent in rows:
            agent.scope_names = [Scope(scope).label for scope in agent.scopes]
            if agent.departments is None:
                agent.department_names = _("All departments")
            else:
                names = dict(with_gone_departments(departments, agent.departments))
                agent.department_names = [names[id] for id in agent.departments] or _("No department")


class BelowAgents(Framed):
    parent = AgentAdmin.title, "admin:agents"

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
    template_name = "office/agent.html"

    def get_form_class(self) -> type[AgentForm]:
        held = self.agent.departments
        is_intact = held is None or (held and set(held) <= set(department_ids()))
        return AgentForm if is_intact else LimitedAgentForm

    def get_title(self) -> Text:
        return self.agent.name

    def get_initial(self) -> dict[str, Any]:
        return {"name": self.agent.name, "scopes": self.agent.scopes, "departments": self.agent.departments}

    def save(self, form: AgentForm) -> HttpResponse:
        agents.change_agent(actor=self.actor, agent=self.agent, **form.access())
        return self.done(_("Saved."), "admin:agents")


class RotateToken(OneAgent, BelowAgents):
    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        try:
            return self.show_token(self.agent, agents.rotate_token(actor=self.actor, agent=self.agent))
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return redirect("admin:agent", pk)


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
