from django.http import HttpRequest

from office.models import Agent


def agent_for_access_token(token: str, request: HttpRequest) -> Agent | None:
    return None
