from functools import partial

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.test import Client

from desk.signin.links import choose_password, invite, issue_link
from desk.signin.models import PasswordLink
from office.accounts import create_account, set_active
from office.models import Event, User
from office.refusals import Refusal
from tests.desk.signin.steps import NEW_PASSWORD, choose, is_signed_in, link_in, sign_in
from tests.support import KEY, OWNER_EMAIL, at_once

EMAIL = "ines@atelier-brumelle.example"


def send_invitation(client, **fields):
    form = {"name": "Inès", "email": EMAIL, "role": "staff", "departments": ["support", "sales"], **fields}
    return client.post("/admin/staff/invite/", form)


def press(client, actor, button):
    return client.post(f"/admin/staff/{actor.user.pk}/{button}/", follow=True)


def second_owner(owner):
    return invite(actor=owner, email=EMAIL, name="Inès", is_owner=True, departments=[])


def test_an_invited_person_chooses_a_password_and_is_staff(owner_client, client):
    link = link_in(send_invitation(owner_client).text)
    assert link.partition("=")[2] not in str(list(PasswordLink.objects.values()))
    assert client.get(link).status_code == 200
    choose(client, link)
    actor = User.objects.get(email=EMAIL).actor
    assert (actor.kind, actor.scopes, actor.departments) == (
        "staff",
        ["records", "people"],
        ["sales", "support"],
    )
    assert is_signed_in(client)
    assert client.get("/admin/staff/").status_code == 403
    events = (
        Event.objects.filter(kind="account").order_by("id").values_list("actor__name", "action", "target")
    )
    assert list(events) == [("Maëlle", "created", "Inès"), ("Inès", "changed", "Inès")]


def test_staff_with_no_department_ticked_have_none(owner_client):
    send_invitation(owner_client, departments=[])
    assert not User.objects.get(email=EMAIL).actor.works_in("sales")


def test_an_invited_owner_has_everything(owner_client, client):
    choose(client, link_in(send_invitation(owner_client, role="owner").text))
    assert client.get("/admin/staff/").status_code == 200
    assert User.objects.get(email=EMAIL).actor.departments is None


@pytest.mark.parametrize(
    "fields",
    [{"email": OWNER_EMAIL.upper()}, {"email": "a" * 250 + "@example.com"}, {"name": KEY}, {"name": " "}],
)
def test_a_bad_invitation_comes_back_and_adds_nobody(owner_client, fields):
    assert send_invitation(owner_client, **fields).context["form"].errors
    assert User.objects.count() == 1


def test_a_name_stays_text(owner_client):
    pages = [send_invitation(owner_client, name="<b>Inès</b>"), owner_client.get("/admin/staff/")]
    assert all("&lt;b&gt;Inès" in page.text and "<b>Inès" not in page.text for page in pages)


def test_a_new_link_replaces_the_last_and_signs_out_once_used(owner_client, staff, staff_client):
    first, second = (link_in(press(owner_client, staff, "link").text) for _ in range(2))
    assert choose(Client(), first).status_code == 404
    assert is_signed_in(staff_client)
    assert choose(Client(), second).status_code == 302
    assert not is_signed_in(staff_client)


def test_the_owner_changes_departments(owner_client, staff):
    owner_client.post(f"/admin/staff/{staff.user.pk}/", {"name": "Noé", "departments": ["finance"]})
    staff.refresh_from_db()
    assert staff.departments == ["finance"]


def test_a_renamed_owner_keeps_every_department(owner_client, owner):
    owner_client.post(f"/admin/staff/{owner.user.pk}/", {"name": "Maëlle B.", "departments": ["finance"]})
    owner.refresh_from_db()
    assert (owner.name, owner.departments) == ("Maëlle B.", None)


def test_deactivation_closes_session_password_and_link_until_undone(owner, owner_client, staff, staff_client):
    link = link_in(issue_link(actor=owner, user=staff.user))
    press(owner_client, staff, "deactivate")
    assert not is_signed_in(staff_client)
    assert sign_in(Client(), staff.user.email).url == "/accounts/inactive/"
    assert choose(Client(), link).status_code == 404
    assert "Reactivate it first" in press(owner_client, staff, "link").text
    press(owner_client, staff, "reactivate")
    assert sign_in(Client(), staff.user.email).url == "/admin/"


def test_the_owner_removes_a_lost_second_factor(owner_client, staff, totp_secret):
    TOTP.activate(staff.user, generate_totp_secret())
    press(owner_client, staff, "second-factors/remove")
    assert set(Authenticator.objects.values_list("user__email", flat=True)) == {OWNER_EMAIL}


def test_the_last_owner_who_can_sign_in_stays(owner, owner_client):
    _user, link = second_owner(owner)
    assert "needs one owner" in press(owner_client, owner, "deactivate").text
    choose(Client(), link_in(link))
    press(owner_client, owner, "deactivate")
    assert not is_signed_in(owner_client)


@pytest.mark.django_db(transaction=True)
def test_two_owners_cannot_deactivate_each_other(owner):
    other = choose_password(token=second_owner(owner)[1].partition("=")[2], password=NEW_PASSWORD)
    pairs = [(owner, other), (other.actor, owner.user)]
    at_once([partial(set_active, actor=actor, user=user, active=False) for actor, user in pairs])
    assert User.objects.filter(is_active=True).count() == 1


@pytest.mark.django_db(transaction=True)
def test_of_several_who_open_a_link_at_once_one_gets_the_account(owner):
    token = second_owner(owner)[1].partition("=")[2]
    results = at_once([partial(choose_password, token=token, password=NEW_PASSWORD)] * 4)
    assert sum(isinstance(result, User) for result in results) == 1


def test_only_an_owner_manages_accounts(owner, staff, staff_client, agent):
    for button in ("link", "deactivate", "reactivate", "second-factors/remove"):
        assert press(staff_client, owner, button).status_code == 403
    for actor in (staff, agent):
        with pytest.raises(Refusal, match="Only the owner"):
            create_account(actor=actor, email=EMAIL, name="Inès")
