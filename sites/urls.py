from django.urls import re_path

from sites.views import on_shared_host, preview

urlpatterns = [
    re_path(r"^_draft-(?P<secret>[0-9a-f]{32})(?P<slash>/|\Z)(?P<path>[\s\S]*)\Z", preview),
    re_path(r"^(?P<address>[\s\S]*)\Z", on_shared_host),
]
