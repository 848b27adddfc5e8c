from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from approvals.file_changes import propose_file_change
from dossier.checks import Change
from dossier.starter import PROMPTS
from office.models import BlockedWrite
from office.tasks import claim_task, create_task, release_task
from people.visitors import match_or_create
from records.models import Module
from tests.desk.dashboard.support import write


def test_staff_are_sent_to_the_people_list(staff_client):
    assert staff_client.get("/admin/").url == reverse("admin:today")


def test_proposals_come_first_then_warnings_then_money_then_first_steps(add, agent, home):
    add({"amount": 1})
    BlockedWrite.objects.create(actor=agent, kinds=["password"])
    change = Change(path="rules/voice.md", body="Be brief.", base_version=0)
    proposal, _new = propose_file_change(actor=agent, change=change, note="Shorter")

    page = home().text

    parts = [proposal.get_absolute_url(), "The guard kept", "€1.00", "Getting started"]
    assert sorted(parts, key=page.index) == parts


def test_warnings_lead_to_where_they_are_dealt_with(add, agent, home):
    add({"amount": 1})
    Module.objects.update(count=4499)
    BlockedWrite.objects.create(actor=agent, kinds=["password"], at=timezone.now() - timedelta(days=8))
    match_or_create(actor=agent, name="Léa Varenne", email="lea@example.com")
    assert home().context["warnings"] == []

    Module.objects.update(count=4500)
    BlockedWrite.objects.create(actor=agent, kinds=["password"])
    match_or_create(actor=agent, name="Léa Morvan", email="lea@example.com")

    assert [warning.url for warning in home().context["warnings"]] == [
        reverse("admin:module_archive", args=["payments"]),
        reverse("admin:guard"),
        reverse("admin:people"),
    ]


def test_getting_started_stays_until_the_files_are_filled_in_and_an_ai_has_called(owner, api, home):
    write(owner, "brand.json", {"tagline": "", "logo": ""})
    write(owner, "direction.md", f"{PROMPTS[1]} : que vendez-vous ?]")
    assert len(home().context["steps_left"]) == 5

    write(owner, "brand.json", {"tagline": "Made by hand", "logo": ""})
    write(owner, "direction.md", "We sell bowls.")
    write(owner, "company.json", {"email": "hello@atelier-brumelle.example"})
    write(owner, "departments/sales/goals.md", "Sell ten a week.")
    assert [step.url for step in home().context["steps_left"]] == [reverse("admin:connect")]

    api.call("list_modules")
    assert "Getting started" not in home().text


def test_a_department_shows_its_goals_and_unfinished_tasks(owner, agent, home):
    write(owner, "departments/sales/goals.md", f"# Goals\n\n- **Ten** a week\n- {PROMPTS[0]}: which?]\n")
    write(owner, "departments/finance/goals.md", f"# Goals\n\n- {PROMPTS[0]}: which?]\n")
    tasks = [create_task(actor=agent, department="sales", title=f"Call {number}") for number in range(5)]
    release_task(actor=owner, id=tasks[4].id, done=True)
    claim_task(actor=agent, id=tasks[3].id)

    response = home()

    [sales] = response.context["with_plans"]
    assert (sales.goals, sales.task_count) == ("- **Ten** a week", 4)
    assert [task.title for task, _status in sales.tasks] == ["Call 3", "Call 2", "Call 1"]
    assert "In progress · Claude" in response.text
    assert len(response.context["quiet"]) == 4
