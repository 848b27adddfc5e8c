from importlib import import_module

from django.apps import AppConfig


class SigninConfig(AppConfig):
    name = "desk.signin"

    def ready(self) -> None:
        import_module("desk.signin.activity")
