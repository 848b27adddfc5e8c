from django.apps import AppConfig


class SitesConfig(AppConfig):
    name = "sites"
    # Released tables and backups carry this label.
    label = "siteforms"

    def ready(self) -> None:
        from approvals import items
        from sites.draft_items import DraftItem

        items.register(DraftItem)
