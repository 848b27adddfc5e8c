import pytest
from allauth.mfa.models import Authenticator
from django.db import connection
from django.test import Client

from office.models import Event
from tests.desk.signin.steps import NEW_PASSWORD, SECOND_STEP, code_for, is_signed_in, sign_in
from tests.support import OWNER_EMAIL, PASSWORD

TOO_MANY = "Too many failed login attempts"


def test_a_stranger_is_led_through_sign_in_to_the_page_asked_for(owner, client):
    door = client.get("/admin/staff/").url
    assert sign_in(client, OWNER_EMAIL.upper(), url=door).url == "/admin/staff/"
    assert is_signed_in(client)


def test_sign_in_never_leads_to_another_site(owner, client):
    assert sign_in(client, url="/admin/login/?next=https://elsewhere.example/").url == "/admin/"


def test_the_admins_own_form_signs_nobody_in(owner, client):
    client.post("/admin/login/", {"username": OWNER_EMAIL, "password": PASSWORD})
    assert not is_signed_in(client)


@pytest.mark.parametrize("page", ["signup", "email", "login/code", "password/set", "passkeys/signup"])
def test_unused_pages_do_not_exist(owner_client, page):
    assert owner_client.get(f"/accounts/{page}/").status_code == 404


def test_signing_out_leads_back_to_sign_in(owner_client):
    assert owner_client.post("/admin/logout/").url == "/admin/login/"
    assert not is_signed_in(owner_client)


def test_a_new_password_signs_other_browsers_out(owner_client, client):
    sign_in(client)
    passwords = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    assert client.post("/accounts/password/change/", passwords).url == "/accounts/security/"
    assert (is_signed_in(client), is_signed_in(owner_client)) == (True, False)


def test_five_wrong_passwords_close_the_account_whatever_the_address_or_host(owner, client):
    for attempt in range(5):
        sign_in(client, password="wrong", REMOTE_ADDR=f"192.0.2.{attempt}", HTTP_HOST=f"localhost:{attempt}1")
    assert TOO_MANY in sign_in(client).text
    assert not is_signed_in(client)


def test_attempts_are_counted_in_the_database(owner, client):
    for _ in range(5):
        sign_in(client, password="wrong")
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM signin_attempts")
    assert sign_in(client).status_code == 302


def test_behind_the_proxy_each_client_has_its_own_count(owner, client, settings):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    for n in range(10):
        sign_in(client, f"nobody{n}@example.com", HTTP_X_FORWARDED_FOR=f"198.51.100.{n}, 192.0.2.1")
    assert TOO_MANY in sign_in(client, HTTP_X_FORWARDED_FOR="192.0.2.1").text
    assert sign_in(client, HTTP_X_FORWARDED_FOR="192.0.2.2").status_code == 302


def test_the_second_factor_comes_before_the_page_asked_for(totp_secret, client):
    assert sign_in(client, url="/admin/login/?next=/admin/staff/").url == SECOND_STEP
    assert client.get("/admin/staff/").status_code == 302
    assert client.post(SECOND_STEP, {"code": code_for(totp_secret)}).url == "/admin/staff/"


def test_wrong_codes_are_throttled(totp_secret, client):
    sign_in(client)
    for _ in range(5):
        client.post(SECOND_STEP, {"code": "wrong"})
    assert TOO_MANY in client.post(SECOND_STEP, {"code": code_for(totp_secret)}).text


def codes(secret):
    return [code_for(secret), Authenticator.objects.get(type="recovery_codes").wrap().get_unused_codes()[0]]


def gets_in_with(code):
    client = Client()
    sign_in(client)
    client.post(SECOND_STEP, {"code": code})
    return is_signed_in(client)


def test_each_code_works_once(totp_secret):
    for code in codes(totp_secret):
        assert [gets_in_with(code), gets_in_with(code)] == [True, False]


def test_second_factors_outlive_the_secret_key(totp_secret, settings):
    earlier_codes = codes(totp_secret)
    settings.SECRET_KEY = "another installation"
    assert all(map(gets_in_with, earlier_codes))


def test_changes_to_ones_own_sign_in_are_in_the_activity_log(totp_secret, owner_client):
    owner_client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    owner_client.post("/accounts/security/app/deactivate/")
    passwords = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    owner_client.post("/accounts/password/change/", passwords)
    notes = Event.objects.filter(kind="account").order_by("id").values_list("note", flat=True)
    assert list(notes) == ["Second factor removed", "New password"]
