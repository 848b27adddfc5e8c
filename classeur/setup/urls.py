from django.urls import path

from classeur.setup.views import SetupView

urlpatterns = [path("setup/<str:code>/", SetupView.as_view(), name="setup")]
