from django.urls import re_path

from sites.views import on_shared_host

urlpatterns = [re_path(r"^(?P<address>[\s\S]*)\Z", on_shared_host)]
