from django.apps import AppConfig


class ApprovalsConfig(AppConfig):
    name = "approvals"

    def ready(self) -> None:
        from approvals import file_changes, kinds, record_deletions

        kinds.register(file_changes.KIND, record_deletions.KIND)
