from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse

from api.http import json_response, refusal_response, unavailable
from office.company import find_company


def healthz(request: HttpRequest) -> HttpResponse:
    try:
        find_company()
    except DatabaseError:
        return refusal_response(unavailable())
    return json_response({"status": "ok"})
