import re
import time

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value

from tests.support import OWNER_EMAIL, PASSWORD

NEW_PASSWORD = "another long phrase"
SECOND_STEP = "/accounts/security/authenticate/"


def sign_in(client, email=OWNER_EMAIL, password=PASSWORD, url="/admin/login/", **request):
    return client.post(url, {"login": email, "password": password}, **request)


def is_signed_in(client):
    return client.get("/accounts/security/").status_code == 200


def code_for(secret):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30))


def link_in(text):
    return re.search(r"http://[^/]+(/accounts/password/choose/\?token=\w+)", text)[1]


def choose(client, link, password=NEW_PASSWORD):
    return client.post(link, {"password": password, "again": password})
