from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import resolve

from api.views import AgentView


class AgentCallMiddleware:
    """Answers agents' calls itself. The middleware below it is for browsers, and costs more than a read."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path_info in ("/mcp", "/mcp/") or request.path_info.startswith("/api/v1/"):
            route = resolve(request.path_info)
            if issubclass(getattr(route.func, "view_class", object), AgentView):
                # CommonMiddleware's work: refusing a host that isn't ours, and giving the length.
                request.get_host()
                response: HttpResponse = route.func(request, **route.kwargs)
                response["Content-Length"] = len(response.content)
                return response
        return self.get_response(request)
