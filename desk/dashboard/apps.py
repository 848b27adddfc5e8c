from importlib import import_module

from django.apps import AppConfig


class DashboardConfig(AppConfig):
    name = "desk.dashboard"

    def ready(self) -> None:
        import_module("desk.dashboard.storing")
