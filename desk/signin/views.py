"""The pages for someone who has no password, or has lost it."""

from typing import Any, cast

from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from desk.signin.forms import ForgottenPasswordForm, NewPasswordForm
from desk.signin.links import choose_password, mail_link, user_for_token
from office.refusals import Refusal


@never_cache
def forgotten_password(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_HOST:
        return render(request, "signin/no_mail_server.html")
    form = ForgottenPasswordForm(request.POST or None)
    if not form.is_valid():
        return render(request, "signin/forgotten_password.html", {"form": form})
    email = form.cleaned_data["email"].lower()
    if too_many := ratelimit.consume_or_429(request, action="reset_password", key=email):
        return too_many
    mail_link(email=email)
    message = _("If this address has an account, a link is on its way. If none arrives, ask an owner.")
    messages.info(request, message)
    return redirect("account_login")


@never_cache
def new_password(request: HttpRequest) -> HttpResponse:
    token = request.GET.get("token", "")
    form = NewPasswordForm(request.POST or None)
    context: dict[str, Any] = {"form": form}
    try:
        context["account"] = user_for_token(token)
        if form.is_valid():
            user = choose_password(token=token, password=form.cleaned_data["password"])
            ratelimit.clear(request, action="login_failed", key=user.email)
            logout(request)
            # Through allauth, which still asks for the second factor.
            return cast(HttpResponse, perform_login(request, user))
    except Refusal as refusal:
        if refusal.code == "not_found":
            return render(request, "signin/dead_link.html", {"reason": refusal.message}, status=404)
        form.add_error("password", refusal.message)
    return render(request, "signin/new_password.html", context)
