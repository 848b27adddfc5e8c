from django.urls import path

from office.admin.pages import Page

urlpatterns = [path("", Page.as_view(template_name="office/page.html", title="Classeur"), name="index")]
