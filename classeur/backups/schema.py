"""The database's tables as migrations made them, which may be older than this release's models."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from office.transactions import writing

Migration = tuple[str, str]
# On SQLite, the one table that migrations make without a model.
SEARCH_INDEX = "dossier_search"
# Servers that start together wait for the one that migrates.
SECONDS_FOR_ANOTHER_UPGRADE = 3600


@contextmanager
def changing_schema() -> Iterator[None]:
    """One transaction for any number of migrations, beside which nobody else migrates or writes."""
    # SQLite alters tables only with foreign keys off, which can't be switched inside a transaction.
    with connection.constraint_checks_disabled(), writing(wait=SECONDS_FOR_ANOTHER_UPGRADE):
        yield


def applied_migrations() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def unknown_among(migrations: Collection[Migration]) -> set[Migration]:
    on_disk = MigrationLoader(None).disk_migrations
    squashed = {old for migration in on_disk.values() for old in migration.replaces}
    return set(migrations) - set(on_disk) - squashed


def models_at(migrations: Collection[Migration]) -> dict[str, type[Model]]:
    """By label, each model that has a table once these migrations are applied."""
    loader = MigrationLoader(None)
    state = loader.project_state([node for node in loader.graph.nodes if node in migrations])
    return {
        model._meta.label_lower: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and model._meta.app_label not in state.real_apps
    }


def migrate_to(migrations: Collection[Migration]) -> None:
    """Applies those of these migrations that are missing, inside `changing_schema()`."""

    def settle(action: str, *_details: object) -> None:
        # PostgreSQL won't alter a table while checks of the previous migration's rows are pending.
        if action == "apply_start" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in everything if (step[0].app_label, step[0].name) in migrations]
    executor.migrate(None, plan)


def migrate_to_latest() -> None:
    migrate_to(MigrationLoader(None).graph.nodes)
    # Nothing is left to apply, but the command also lets each app create the rows that it expects.
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


@contextmanager
def search_index_set_aside() -> Iterator[None]:
    """Inside `changing_schema()`. PostgreSQL builds it several times faster at once than row by row."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_get_indexdef(to_regclass(%s))", [SEARCH_INDEX])
        [definition] = cursor.fetchone()
        # It neither drops nor builds an index while checks of the table's rows are pending.
        connection.check_constraints()
        cursor.execute(f"DROP INDEX {SEARCH_INDEX}")
        yield
        connection.check_constraints()
        cursor.execute(definition)


def drop_tables() -> None:
    """Classeur's own: the database may hold another program's tables too."""
    models: list[type[Model]] = [*models_at(applied_migrations()).values(), MigrationRecorder.Migration]
    own = {model._meta.db_table for model in models}
    if connection.vendor == "sqlite":
        own.add(SEARCH_INDEX)
    ending = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in own:
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{ending}")
