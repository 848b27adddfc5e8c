from django.apps import AppConfig


class SitesConfig(AppConfig):
    name = "sites"
    # Released tables and backups carry this label.
    label = "siteforms"
