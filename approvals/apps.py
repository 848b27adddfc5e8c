from django.apps import AppConfig


class ApprovalsConfig(AppConfig):
    name = "approvals"

    def ready(self) -> None:
        from approvals import change_sets, file_changes, file_items, items, kinds, record_deletions

        kinds.register(file_changes.KIND, record_deletions.KIND, change_sets.KIND)
        items.register(file_items.FileItem)
