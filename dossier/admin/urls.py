from django.urls import path

from office.admin.pages import Page

urlpatterns = [path("dossier/file/<path:path>", Page.as_view(template_name="office/page.html"), name="file")]
