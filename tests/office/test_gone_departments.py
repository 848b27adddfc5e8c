"""Rights over a department that was renamed or removed."""

import pytest
from django.urls import reverse

from dossier.checks import Change
from dossier.services import apply_change, write_file
from office.accounts import change_account
from office.agents import change_agent, create_agent
from office.refusals import Refusal


@pytest.fixture
def baker(owner, staff):
    """An agent and a staff member of a department, which is then renamed."""
    page = "departments/bakery/page.md"
    write_file(actor=owner, path=page, body="# Bakery", base_version=0, note="New")
    agent, _token = create_agent(actor=owner, name="Baker", departments=["bakery"])
    change_account(actor=owner, user=staff.user, name=staff.name, departments=["bakery"])
    apply_change(
        actor=owner, change=Change(path=page, base_version=1, to="departments/oven/page.md"), note="Moved"
    )
    return agent


def save(browser, url, actor, **changes):
    """Sends the form as it was shown, and gives the departments that the actor then holds."""
    shown = {field.name: field.value() for field in browser.get(url).context["form"] if field.value()}
    assert browser.post(url, {**shown, **changes}).status_code == 302
    actor.refresh_from_db()
    return actor.departments


@pytest.mark.parametrize(
    ("changes", "held"),
    [
        ({}, ["bakery"]),
        ({"departments": []}, []),
        ({"departments": ["oven"]}, ["oven"]),
        ({"everywhere": "on"}, None),
    ],
)
def test_an_agent_gets_every_department_only_when_the_owner_says_so(owner_client, baker, changes, held):
    url = reverse("admin:agent", args=[baker.pk])
    assert save(owner_client, url, baker, **changes) == held
    assert save(owner_client, url, baker) == held
    assert ("All departments" in owner_client.get(reverse("admin:agents")).text) == (held is None)


def test_saving_staff_keeps_what_they_held(owner_client, baker, staff):
    assert save(owner_client, reverse("admin:staff_member", args=[staff.user.pk]), staff) == ["bakery"]


def test_the_lists_say_that_it_is_gone(owner_client, baker):
    for name in ("admin:agents", "admin:staff"):
        assert "bakery (renamed or removed)" in owner_client.get(reverse(name)).text


def test_nobody_is_newly_given_one_that_is_gone(owner, baker, agent):
    with pytest.raises(Refusal, match="no such department"):
        change_agent(actor=owner, agent=agent, name=agent.name, scopes=[], departments=["bakery"])


def test_the_form_says_what_a_limited_agent_can_still_write(owner_client, make_api):
    assert "Shared notes and skills stay writable" in owner_client.get(reverse("admin:agent_add")).text
    limited = make_api("Seller", departments=["sales"])
    for path in ("notes/a.md", "skills/a/SKILL.md"):
        limited.ok("write", path=path, body="Text", base_version=0, note="Shared")
