"""The user's menu."""

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _


def account_links(request: HttpRequest) -> list[dict[str, str]]:
    return [{"title": _("Password and security"), "link": reverse("mfa_index")}]
