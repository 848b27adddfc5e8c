import json
import re

import pytest

from api.catalogue import OPERATIONS
from classeur.setup.services import set_up_company
from classeur.upgrade import upgrade
from dossier import starter
from dossier.checks import Change
from dossier.reading import find_file, live_files
from dossier.services import apply_change, write_file
from dossier.skills import format_problem
from office.actors import system_actor
from office.models import Department
from office.refusals import STATUS_BY_CODE
from tests.support import DEPARTMENTS, OWNER_EMAIL, PASSWORD

HELP = "skills/get-help/references/"


@pytest.fixture(params=["en", "fr"])
def founder(db, request):
    return set_up_company(
        name="Brumelle", language=request.param, region="FR", owner_email=OWNER_EMAIL, password=PASSWORD
    ).actor


def test_both_languages_have_the_same_files():
    english, french = (
        {path.relative_to(folder) for path in folder.rglob("*")}
        for folder in sorted(starter.STARTER_FILES.iterdir())
    )
    assert english == french


def test_a_new_company_starts_with_its_root_files_departments_and_skills(founder):
    assert list(Department.objects.values_list("id", flat=True)) == DEPARTMENTS
    assert "Brumelle" in find_file("AGENTS.md").body
    assert json.loads(find_file("company.json").body)["timezone"] == "Europe/Paris"
    assert not live_files().filter(body__regex="[{][{] (company|operations) ").exists()
    for skill in ("get-help", "interview-owner"):
        assert format_problem(f"skills/{skill}/SKILL.md", find_file(f"skills/{skill}/SKILL.md").body) is None


def test_the_help_pages_cover_every_refusal_and_their_examples_fit_the_operations(founder):
    refusals = find_file(f"{HELP}refusals.md").body
    assert [code for code in STATUS_BY_CODE if code not in refusals] == []
    pages = "\n".join(live_files().values_list("body", flat=True))
    examples = re.findall(r"`(\w+)`[^\n`]*\n+```json\n(.*?)```", pages, re.DOTALL)
    assert len(examples) > 20
    for name, arguments in examples:
        OPERATIONS[name].arguments().read(json.loads(arguments))


def test_an_upgrade_refreshes_only_the_help_pages_that_nobody_changed(founder):
    current = find_file(f"{HELP}reading.md").body
    write_file(
        actor=system_actor(), path=f"{HELP}reading.md", body="An older release", base_version=1, note="Test"
    )
    write_file(actor=founder, path=f"{HELP}writing.md", body="Our own way", base_version=1, note="Test")
    apply_change(
        actor=founder, change=Change(path=f"{HELP}sites.md", base_version=1, delete=True), note="Test"
    )
    upgrade()
    assert find_file(f"{HELP}reading.md").body == current
    assert find_file(f"{HELP}writing.md").body == "Our own way"
    assert find_file(f"{HELP}sites.md") is None
    assert find_file(f"{HELP}tasks.md").version == 1
