"""Outgoing mail, which is optional: without it, the owner hands out sign-in links and uses Apprise."""

from urllib.parse import unquote, urlsplit

from classeur.settings.core import CLASSEUR_URL, env

_PORT_BY_SCHEME = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
_url = env.str("CLASSEUR_MAIL_URL", default="")
try:
    _server = urlsplit(_url)
    EMAIL_PORT = _server.port or _PORT_BY_SCHEME.get(_server.scheme, 0)
    if _url and not (_server.hostname and _server.scheme in _PORT_BY_SCHEME):
        raise ValueError
except ValueError:
    raise SystemExit(
        "CLASSEUR_MAIL_URL must start with smtp+tls://, smtp+ssl:// or smtp://, followed by the server. "
        "Percent-encode the user name and password that go before it."
    ) from None

EMAIL_HOST = _server.hostname or ""
EMAIL_HOST_USER = unquote(_server.username or "")
EMAIL_HOST_PASSWORD = unquote(_server.password or "")
EMAIL_USE_TLS = _server.scheme == "smtp+tls"
EMAIL_USE_SSL = _server.scheme == "smtp+ssl"
EMAIL_TIMEOUT = 15
# Most providers send only from the address that signed in.
DEFAULT_FROM_EMAIL = env.str("CLASSEUR_MAIL_FROM", default="") or (
    EMAIL_HOST_USER if "@" in EMAIL_HOST_USER else f"classeur@{urlsplit(CLASSEUR_URL).hostname}"
)
