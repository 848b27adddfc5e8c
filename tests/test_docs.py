import re
from pathlib import Path

from django.core.management import get_commands

from api.reference import operations_table
from docs.generate import generated_pages
from office.refusals import STATUS_BY_CODE

PROJECT = Path(__file__).parents[1]
PACKAGES = ("api", "approvals", "classeur", "desk", "dossier", "office", "people", "records", "sites")


def doc(name):
    return (PROJECT / "docs" / name).read_text(encoding="utf-8")


def test_the_generated_pages_are_up_to_date():
    stale = [path.name for path, text in generated_pages().items() if doc(path.name) != text]
    assert stale == [], "Run `make docs`."


def test_the_api_page_has_every_operation_and_refusal():
    assert operations_table() in doc("api.md")
    assert [code for code in STATUS_BY_CODE if f"`{code}`" not in doc("api.md")] == []


def test_the_operating_page_has_every_command_and_setting():
    commands = {name for name, app in get_commands().items() if app.startswith(PACKAGES)}
    source = "".join(
        path.read_text(encoding="utf-8") for package in PACKAGES for path in (PROJECT / package).rglob("*.py")
    )
    settings = set(re.findall(r'"(CLASSEUR_[A-Z_]+|DATABASE_URL)"', source))
    assert [name for name in commands | settings if f"`{name}" not in doc("operating.md")] == []


def test_every_link_between_pages_leads_somewhere():
    for page in [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]:
        for link in re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)#"]+)', page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
