from django.urls import path

from office.admin.pages import Page

urlpatterns = [path("proposals/<int:pk>/", Page.as_view(template_name="office/page.html"), name="proposal")]
