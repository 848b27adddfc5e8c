"""The admin's look, and what its pages may load."""

from csp.constants import NONE, SELF, UNSAFE_EVAL, UNSAFE_INLINE

UNFOLD = {
    "SITE_TITLE": "Classeur",
    "SITE_HEADER": "Classeur",
    "SITE_SUBHEADER": "desk.navigation.company_name",
    "SITE_SYMBOL": "folder_open",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/office/icon.svg"}],
    "SHOW_LANGUAGES": True,
    "STYLES": ["/static/office/admin.css"],
    "SCRIPTS": ["/static/office/admin.js"],
    "SIDEBAR": {"navigation": "desk.navigation.sidebar"},
    "ACCOUNT": {"navigation": "desk.signin.navigation.account_links"},
    "COLORS": {
        "primary": {
            "50": "#eef2ff",
            "100": "#e0e7ff",
            "200": "#c7d2fe",
            "300": "#a5b4fc",
            "400": "#9aa5fb",
            "500": "#818cf8",
            "600": "#4f46e5",
            "700": "#4338ca",
            "800": "#3730a3",
            "900": "#312e81",
            "950": "#1e1b4b",
        }
    },
}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        # Unfold's Alpine.js evaluates attributes, so agents' markup is sanitised before any page shows it.
        "script-src": [SELF, UNSAFE_EVAL],
        "style-src": [SELF, UNSAFE_INLINE],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
