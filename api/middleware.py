from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import resolve

from api import rest
from api.mcp.views import endpoint


class AgentCallMiddleware:
    """Answers agents' calls itself. The middleware below it is for browsers, and costs more than a read."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path_info in ("/mcp", "/mcp/"):
            return _answer(request, endpoint)
        if request.path_info.startswith("/api/v1/"):
            route = resolve(request.path_info)
            if route.func is rest.answer:
                return _answer(request, route.func, **route.kwargs)
        return self.get_response(request)


def _answer(request: HttpRequest, view: Callable[..., HttpResponse], /, **from_route: object) -> HttpResponse:
    # These two are CommonMiddleware's work: refusing a host that isn't ours, and giving the length.
    request.get_host()
    response = view(request, **from_route)
    response["Content-Length"] = len(response.content)
    return response
