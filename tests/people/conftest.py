import io

import pytest
from django.core.management import call_command

from people.services import create_person


@pytest.fixture
def eloise(owner):
    return create_person(
        actor=owner,
        name="Éloïse Le Goff",
        emails=["eloise@example.com"],
        phones=["06 39 98 12 34"],
        organisation="Cœur de Lin",
        tags=["Fidèle"],
        notes="Prefers mornings",
    )


@pytest.fixture
def run_import(owner, tmp_path):
    """Runs the command on a text or a file. Gives its exit code and its lines."""

    def run(source, *options):
        if isinstance(source, str):
            (tmp_path / "people.csv").write_text(source, encoding="utf-8")
            source = tmp_path / "people.csv"
        out, code = io.StringIO(), 0
        try:
            call_command("import_people", source, *options, stdout=out)
        except SystemExit as exit:
            code = exit.code
        return code, out.getvalue().splitlines()

    return run
