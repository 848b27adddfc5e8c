from django.apps import AppConfig
from django.db.models.signals import post_delete


class OauthConfig(AppConfig):
    name = "api.oauth"

    def ready(self) -> None:
        from oauth2_provider.models import Application

        from api.oauth import addresses, connections
        from office.agents import access_withdrawn

        access_withdrawn.connect(connections.on_access_withdrawn)
        post_delete.connect(connections.on_connection_deleted, sender="oauth.Connection")
        # The toolkit's hook for this is a model of our own, and its tables can't be swapped once released.
        Application.get_allowed_schemes = addresses.redirect_schemes  # type: ignore[method-assign]
