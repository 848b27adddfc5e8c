"""MCP's clients: the origins that they may send, and OAuth 2.1."""

import re

from classeur.settings.core import CLASSEUR_URL, env

CLASSEUR_ALLOWED_ORIGINS = [
    "https://claude.ai",
    "https://claude.com",
    "https://chatgpt.com",
    "https://chat.openai.com",
    "https://chat.mistral.ai",
    "https://vscode.dev",
    *(
        origin.lower().rstrip("/")
        for origin in env.str("CLASSEUR_ALLOWED_ORIGINS", default="").replace(",", " ").split()
    ),
]
if not all(re.fullmatch(r"[a-z][a-z\d.+-]*://[^/*]+", origin) for origin in CLASSEUR_ALLOWED_ORIGINS):
    raise SystemExit("CLASSEUR_ALLOWED_ORIGINS must look like https://a.example,https://b.example.")

# Over plain HTTP the request's own host is used, so that `localhost` works as well as `127.0.0.1`.
_issuer = CLASSEUR_URL if CLASSEUR_URL.startswith("https:") else ""

# The default, spelt out because a migration that points to the model looks for the setting.
OAUTH2_PROVIDER_APPLICATION_MODEL = "oauth2_provider.Application"
OAUTH2_PROVIDER = {
    "OIDC_ISS_ENDPOINT": _issuer,
    "OAUTH2_PROTECTED_RESOURCE_IDENTIFIER": _issuer and f"{_issuer}/mcp",
    "OAUTH2_PROTECTED_RESOURCE_NAME": "Classeur",
    "OAUTH2_GRANT_TYPES_SUPPORTED": ["authorization_code", "refresh_token"],
    "OAUTH2_RESPONSE_TYPES_SUPPORTED": ["code"],
    "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": ["none", "client_secret_post", "client_secret_basic"],
    "OAUTH2_VALIDATOR_CLASS": "api.oauth.validator.Validator",
    # What a token may do is on its agent, where the owner can change it at any time.
    "SCOPES": {"agent": "Act as the agent that the owner chose"},
    "DCR_ENABLED": True,
    "DCR_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.dcr.AllowAllDCRPermission"],
    # Clients prefer this to registering, so a server that can't reach the internet must not offer it.
    "CIMD_ENABLED": env.str("CLASSEUR_CLIENT_DOCUMENTS", default="") != "off",
    "CIMD_METADATA_FETCHER": "api.oauth.metadata.DocumentFetcher",
    "CIMD_REGISTRATION_PERMISSION_CLASSES": ["api.oauth.metadata.OnlyForConsent"],
    # Besides these, a client may take a domain name in reverse as its scheme.
    "ALLOWED_REDIRECT_URI_SCHEMES": ["https", "http", "cursor", "vscode", "vscode-insiders", "windsurf"],
    "ALLOW_LOCALHOST_LOOPBACK": True,
    "ACCESS_TOKEN_GENERATOR": "api.oauth.tokens.new_token",
    "REFRESH_TOKEN_GENERATOR": "api.oauth.tokens.new_token",
    "AUTHORIZATION_CODE_EXPIRE_SECONDS": 5 * 60,
    # Every call looks its token up, so a long life delays no revocation.
    "ACCESS_TOKEN_EXPIRE_SECONDS": 8 * 3600,
    "REFRESH_TOKEN_EXPIRE_SECONDS": 180 * 24 * 3600,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "COMPLIANT_BCP_RFC9700_AUTHZ_RESPONSE_ISS": True,
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,
}

# It warns of `http` redirects. Desktop clients need them, and registration allows them only to loopback.
SILENCED_SYSTEM_CHECKS = ["oauth2_provider.W008"]
