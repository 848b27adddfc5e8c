from importlib import import_module

from django.apps import AppConfig


class SigninConfig(AppConfig):
    name = "classeur.desk.signin"

    def ready(self) -> None:
        import_module("classeur.desk.signin.activity")
