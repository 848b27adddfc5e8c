from django.utils.translation import gettext_lazy as _
from oauth2_provider.models import Application

from office.registry.text import Holds, declare_text

# What a client says of itself when it registers.
declare_text(
    Application,
    listed_in=(_("Connect your AI"), "admin:connect"),
    name=Holds.CONTENT,
    redirect_uris=Holds.IDENTIFIER,
)
