from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from api.health import healthz
from api.mcp.views import McpView

urlpatterns = [
    re_path(r"^mcp/?$", McpView.as_view(), name="mcp"),
    path("api/", include("api.urls")),
    re_path(r"^healthz/?$", healthz),
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("", include("api.oauth.urls")),
    path("", include("classeur.setup.urls")),
    path("", include("desk.signin.urls")),
    path("sites/", include("sites.urls")),
    path("i18n/", include("django.conf.urls.i18n")),
    path("admin/", admin.site.urls),
]
