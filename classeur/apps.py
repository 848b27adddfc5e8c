from django.contrib.admin import apps


class DeskAdminConfig(apps.SimpleAdminConfig):
    """Discovers nothing: a library's own model admin would write past the services."""

    default = False
    default_site = "classeur.admin_site.DeskSite"
