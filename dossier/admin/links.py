"""The list of broken links, and the editor's preview."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from dossier import bodies
from dossier.admin.forms import page_meant
from dossier.admin.places import UnderDossier
from dossier.links.queries import broken_links
from dossier.templatetags.dossier import rendered
from office.admin.pages import AdminView, Page
from office.refusals import Refusal


class BrokenLinks(UnderDossier, Page):
    template_name = "dossier/broken_links.html"
    title = _("Broken links")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        links = broken_links().values("typed", "source__path", "target__path")
        return super().get_context_data(page=self.paginate(links))


class Preview(AdminView):
    """Stores nothing. Its CSRF token comes in a header, so it is never taken for a form sent twice."""

    def post(self, request: HttpRequest) -> HttpResponse:
        path, title, body = (request.POST.get(name, "") for name in ("path", "title", "body"))
        try:
            bodies.check_storable(path + title)
            path, body = page_meant(path, title, bodies.normalised(body))
            bodies.check_text(body or " ")
        except Refusal as refusal:
            return render(request, "dossier/rendered.html", {"text": refusal.message})
        return render(request, "dossier/rendered.html", rendered(path, body))
