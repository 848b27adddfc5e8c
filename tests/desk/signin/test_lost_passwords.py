import os
import subprocess
import sys
from io import StringIO

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from desk.signin.models import PasswordLink
from tests.desk.signin.steps import NEW_PASSWORD, SECOND_STEP, choose, is_signed_in, link_in, sign_in
from tests.support import OWNER_EMAIL

RESET = "/accounts/password/reset/"


def from_the_shell(*arguments):
    output = StringIO()
    call_command("reset_password", *arguments, stdout=output)
    return link_in(output.getvalue().splitlines()[-1])


def test_without_a_mail_server_the_page_says_what_to_do(owner, client):
    assert "classeur reset_password" in client.get(RESET).text


def test_a_mailed_link_lets_a_locked_out_owner_back_in(owner, client, mailbox, settings):
    for _ in range(5):
        sign_in(client, password="wrong")
    client.post(RESET, {"email": OWNER_EMAIL.title()}, HTTP_HOST="localhost:666")
    [mail] = mailbox.received
    assert mail["To"] == OWNER_EMAIL
    assert f"{settings.CLASSEUR_URL}/accounts/" in mail.get_content()
    choose(client, link_in(mail.get_content()))
    assert is_signed_in(client)
    assert sign_in(Client(), password=NEW_PASSWORD).status_code == 302


def test_the_answer_does_not_tell_who_has_an_account(owner, client, mailbox):
    unknown = client.post(RESET, {"email": "nobody@example.com"})
    mailbox.refusing = True
    undeliverable = client.post(RESET, {"email": OWNER_EMAIL})
    assert unknown.url == undeliverable.url
    assert mailbox.received == []


def test_a_mailbox_cannot_be_flooded(owner, client, mailbox):
    statuses = [client.post(RESET, {"email": OWNER_EMAIL}).status_code for _ in range(4)]
    assert (statuses, len(mailbox.received)) == ([302, 302, 302, 429], 3)


def test_a_link_is_no_way_round_the_second_factor(totp_secret, client):
    assert choose(client, from_the_shell(OWNER_EMAIL)).url == SECOND_STEP
    assert not is_signed_in(client)


def test_the_shell_removes_lost_second_factors(totp_secret, client):
    choose(client, from_the_shell(OWNER_EMAIL, "--remove-second-factors"))
    assert is_signed_in(client)
    assert not Authenticator.objects.exists()


def test_the_shell_names_the_accounts_when_the_address_is_wrong(owner):
    with pytest.raises(CommandError, match=OWNER_EMAIL):
        from_the_shell("nobody@example.com")


def test_a_refused_password_leaves_the_link_usable(owner, client):
    link = from_the_shell(OWNER_EMAIL)
    assert "too short" in choose(client, link, "short").text
    assert "differ" in client.post(link, {"password": NEW_PASSWORD, "again": "a typing mistake"}).text
    assert choose(client, link).status_code == 302


def test_a_link_works_once(owner, client):
    link = from_the_shell(OWNER_EMAIL)
    assert [choose(Client(), link).status_code for _ in range(2)] == [302, 404]


def test_a_link_expires(owner, client):
    link = from_the_shell(OWNER_EMAIL)
    PasswordLink.objects.update(expires_at=timezone.now())
    assert choose(client, link).status_code == 404


def test_a_password_changed_some_other_way_voids_the_link(owner, client):
    link = from_the_shell(OWNER_EMAIL)
    owner.user.set_password("remembered after all")
    owner.user.save()
    assert choose(client, link).status_code == 404


@pytest.mark.parametrize("query", ["", "?token=", "?token=%00%ff"])
def test_a_mangled_link_gets_a_clear_page(owner, client, query):
    assert "Ask the owner for a new one" in client.get(f"/accounts/password/choose/{query}").text


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp+tls://me%40example.com@mail.example.com", "587 True False me@example.com"),
        ("smtp+ssl://mail.example.com:2465", "2465 False True classeur@127.0.0.1"),
        ("mail.example.com", "CLASSEUR_MAIL_URL must start with"),
        ("smtp://mail.example.com:port", "CLASSEUR_MAIL_URL must start with"),
    ],
)
def test_one_variable_names_the_mail_server(url, expected):
    show = (
        "from classeur.settings import *; print(EMAIL_PORT, EMAIL_USE_TLS, EMAIL_USE_SSL, DEFAULT_FROM_EMAIL)"
    )
    environment = {**os.environ, "CLASSEUR_MAIL_URL": url}
    done = subprocess.run([sys.executable, "-c", show], env=environment, capture_output=True, text=True)
    assert (done.stdout + done.stderr).startswith(expected)
