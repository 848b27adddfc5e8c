"""Who may open an admin page."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase

from office.models import Actor, User
from office.refusals import Refusal

View = Callable[..., HttpResponseBase]


def actor_of(request: HttpRequest) -> Actor:
    return cast(User, request.user).actor


def restricted(view: View) -> View:
    """Keeps staff out unless the view's class lets them in, and shows a refused look-up as 403 or 404."""
    page_or_list = getattr(view, "view_class", getattr(view, "__self__", None))
    staff_allowed = getattr(page_or_list, "staff_allowed", False)

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not (staff_allowed or actor_of(request).is_owner):
            raise PermissionDenied
        if "%00" in request.get_full_path():
            raise Http404
        try:
            return view(request, *args, **kwargs)
        except Refusal as refusal:
            raise (PermissionDenied if refusal.status == 403 else Http404)(refusal.message) from None

    return guarded


def returning_to_the_form(view: View) -> View:
    """After an ended session, sign-in leads to the page that sent a form: a button's address shows none."""

    @wraps(view)
    def returning(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        page = request.headers.get("Referer", "")
        is_from_the_admin = page.startswith(request.build_absolute_uri("/admin/"))
        if request.method == "POST" and is_from_the_admin and not request.user.is_authenticated:
            return redirect_to_login(urlsplit(page)._replace(scheme="", netloc="").geturl())
        return view(request, *args, **kwargs)

    return returning
