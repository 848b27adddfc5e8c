from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import translation
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.generic import FormView

from classeur.setup.forms import SetupForm
from classeur.setup.services import is_setup_code, set_up_company
from office.accounts import has_owner
from office.admin.forms import show_refusal
from office.agents import create_agent
from office.refusals import Refusal


@method_decorator(never_cache, name="dispatch")
class SetupView(FormView[SetupForm]):
    form_class = SetupForm
    template_name = "setup/form.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not is_setup_code(kwargs["code"]):
            return render(request, "setup/closed.html", {"done": has_owner()}, status=404)
        return super().dispatch(request, *args, **kwargs)

    def get_initial(self) -> dict[str, Any]:
        language = translation.get_language()
        browser_region = self.request.headers.get("Accept-Language", "")[2:5]
        usual_region = "FR" if language == "fr" else "US"
        return {
            "language": language,
            "region": browser_region[1:].upper() if "-" in browser_region else usual_region,
        }

    def form_valid(self, form: SetupForm) -> HttpResponse:
        try:
            user = set_up_company(**form.cleaned_data)
        except Refusal as refusal:
            show_refusal(form, refusal)
            return self.form_invalid(form)
        login(self.request, user, backend=settings.AUTHENTICATION_BACKENDS[0])
        with translation.override(form.cleaned_data["language"]):
            agent, token = create_agent(actor=user.actor, name=_("My AI"))
            return render(self.request, "setup/done.html", {"agent": agent, "token": token})
