from django.urls import re_path

from api import reference, rest

urlpatterns = [
    re_path(r"^v1/openapi\.json/?$", reference.openapi_document, name="openapi"),
    re_path(r"^(?:v1/)?docs/?$", reference.reference_page, name="api_reference"),
    *rest.routes(),
]
