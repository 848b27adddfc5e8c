"""Who may open an admin page."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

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
