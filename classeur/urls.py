from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from classeur.api.health import healthz

urlpatterns = [
    path("", include("classeur.api.mcp.urls")),
    path("api/", include("classeur.api.urls")),
    re_path(r"^healthz/?$", healthz),
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("", include("classeur.api.oauth.urls")),
    path("", include("classeur.desk.setup.urls")),
    path("", include("classeur.desk.signin.urls")),
    path("sites/", include("classeur.desk.siteforms.urls")),
    path("i18n/", include("django.conf.urls.i18n")),
    path("admin/", admin.site.urls),
]
