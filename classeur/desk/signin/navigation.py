from django.http import HttpRequest


def account_links(request: HttpRequest) -> list[dict[str, str]]:
    return [{"title": "Classeur", "link": "/admin/"}]
