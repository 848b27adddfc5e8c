from django.urls import re_path

from api.mcp.views import endpoint

urlpatterns = [re_path(r"^mcp/?$", endpoint, name="mcp")]
