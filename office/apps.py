from django.apps import AppConfig
from django.core import checks


class OfficeConfig(AppConfig):
    name = "office"

    def ready(self) -> None:
        from office.registry.text import check_text_is_declared

        checks.register(check_text_is_declared, checks.Tags.models)
