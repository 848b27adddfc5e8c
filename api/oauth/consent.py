"""The page on which the owner lets a client in.

It stands in for the toolkit's own, which a client can skip with `approval_prompt=auto`. The form posts to the
same address, and the request in it is checked both times.
"""

# mypy: allow-untyped-calls
import re
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from oauth2_provider.exceptions import OAuthToolkitError
from oauth2_provider.http import OAuth2ResponseRedirect
from oauth2_provider.views.mixins import OAuthLibMixin
from oauthlib.common import add_params_to_uri
from oauthlib.oauth2.rfc6749.errors import CustomOAuth2Error, InvalidRequestError, OAuth2Error

from api.oauth.addresses import is_local, is_our_resource, is_safe_redirect, issuer
from api.oauth.connections import connect
from api.oauth.tokens import SCOPE
from office.actors import NAME_LIMIT
from office.admin.forms import AgentForm
from office.admin.pages import FormPage
from office.agents import create_agent
from office.company import current_company
from office.models import Agent
from office.text import fold
from office.transactions import writing

S256_CHALLENGE = re.compile(r"[\w-]{43}", re.ASCII)
USABLE_AGENTS = Agent.objects.exclude(status=Agent.Status.REVOKED).order_by("name")


class AgentChoice(forms.ModelChoiceField[Agent]):
    def label_from_instance(self, agent: Agent) -> str:
        if agent.status == Agent.Status.PAUSED:
            return _("%(name)s (paused: its calls are refused until you resume it)") % {"name": agent.name}
        return agent.name


class ConsentForm(AgentForm):
    use_required_attribute = False

    agent = AgentChoice(
        USABLE_AGENTS,
        label=_("It will work as"),
        required=False,
        blank=True,
        empty_label=_("A new agent"),
        widget=forms.RadioSelect,
    )

    def clean(self) -> dict[str, Any] | None:
        if self.cleaned_data.get("agent"):
            # The other fields describe a new agent.
            self.errors.clear()
            return None
        return super().clean()


class Consent(OAuthLibMixin, FormPage):
    template_name = "oauth/consent.html"
    form_class = ConsentForm
    title = _("Connect an AI")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            self.asked = self._checked_request()
        except OAuth2Error as error:
            # Not sent back to the client: anyone can register one, and would have an open redirect.
            return render(request, "oauth/bad_request.html", {"error": error}, status=400)
        self.client = self.asked.pop("request").client
        if "deny" in request.POST:
            refused = {"error": "access_denied", "state": self.asked["state"], "iss": issuer(request)}
            given = [(name, value) for name, value in refused.items() if value]
            return self._back_to_client(add_params_to_uri(self.asked["redirect_uri"], given))
        return super().dispatch(request, *args, **kwargs)

    def get_initial(self) -> dict[str, Any]:
        earlier = USABLE_AGENTS.filter(
            connections__client=self.client, connections__owner=self.actor.user
        ).first()
        return {"agent": earlier or "", "name": _free_name(self.client.name or str(_("My AI")))}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        redirect_uri = self.asked["redirect_uri"]
        return super().get_context_data(
            client=self.client,
            company=current_company(),
            redirect_uri=redirect_uri,
            host=urlsplit(redirect_uri).hostname,
            is_local=is_local(redirect_uri),
            publisher=urlsplit(self.client.client_id).hostname,
            # Every copy of an AI that is named by its address is one client.
            earlier=self.client.connections.not_ended().filter(owner=self.actor.user).first(),
            **kwargs,
        )

    def save(self, form: ConsentForm) -> HttpResponse:
        with writing():
            agent = form.cleaned_data["agent"] or create_agent(actor=self.actor, **form.access())[0]
            connect(actor=self.actor, client=self.client, agent=agent)
            address, *_rest = self.create_authorization_response(self.request, SCOPE, self.asked, allow=True)
        return self._back_to_client(address)

    def _checked_request(self) -> dict[str, Any]:
        if (redirect_uri := self.request.GET.get("redirect_uri")) and not is_safe_redirect(redirect_uri):
            raise InvalidRequestError("Invalid redirect_uri.")
        try:
            _scopes, asked = self.validate_authorization_request(self.request)
        except OAuthToolkitError as error:
            raise error.oauthlib_error from None
        if asked["code_challenge_method"] != "S256" or not S256_CHALLENGE.fullmatch(asked["code_challenge"]):
            raise InvalidRequestError("PKCE with S256 is required.")
        resources = self.request.GET.getlist("resource") or [f"{issuer(self.request)}/mcp"]
        if not all(is_our_resource(resource, self.request) for resource in resources):
            raise CustomOAuth2Error("invalid_target", description="The resource is not this server.")
        # The last two belong to OpenID Connect, and the toolkit would store whatever the query gave.
        return {**asked, "resource": resources, "nonce": None, "claims": None}

    def _back_to_client(self, address: str) -> HttpResponse:
        return OAuth2ResponseRedirect(address, self.client.get_allowed_schemes())


def _free_name(wanted: str) -> str:
    wanted = wanted[: NAME_LIMIT - 5].strip()
    taken = {fold(agent.name) for agent in USABLE_AGENTS.all()}
    names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
    return next(name for name in names if fold(name) not in taken)
