import pytest
from playwright.sync_api import expect

from office.models import Company
from tests.desk.signin.steps import NEW_PASSWORD, code_for, link_in
from tests.support import OWNER_EMAIL, PASSWORD
from tests.support.browser import PHONE, assert_fits

pytestmark = pytest.mark.django_db(transaction=True)

TARGET = "/admin/staff/"


@pytest.fixture
def page(owner, open_page):
    Company.objects.update(language="fr")
    return open_page(width=PHONE)


def press(page, name):
    assert_fits(page)
    page.locator(".button").filter(has_text=name).first.click()


def type_password(page):
    page.context.clear_cookies()
    page.goto(TARGET)
    page.get_by_label("Adresse e-mail").fill(OWNER_EMAIL)
    page.get_by_label("Mot de passe").fill(PASSWORD)
    press(page, "Se connecter")


def start_adding(page, button):
    type_password(page)
    page.wait_for_url(f"**{TARGET}")
    page.goto("/accounts/security/")
    press(page, button)
    confirm_password(page)


def confirm_password(page):
    page.get_by_label("Mot de passe").fill(PASSWORD)
    press(page, "Confirmer")


def test_an_owner_sets_up_an_app_and_signs_in_with_its_code(page):
    start_adding(page, "Configurer une application")
    secret = page.locator("#authenticator_secret pre").inner_text()
    page.locator("#id_code").fill(code_for(secret))
    press(page, "Activer")
    recovery_codes = page.locator("#recovery_codes pre").inner_text().split()
    assert len(recovery_codes) == 10
    for code in (code_for(secret), recovery_codes[0]):
        type_password(page)
        page.get_by_label("Code").fill(code)
        press(page, "Se connecter")
        expect(page.locator("main h1")).to_have_text("Équipe")


def test_an_owner_adds_a_passkey_signs_in_with_it_and_removes_it(page):
    devtools = page.context.new_cdp_session(page)
    devtools.send("WebAuthn.enable")
    abilities = dict.fromkeys(["hasResidentKey", "hasUserVerification", "isUserVerified"], True)
    options = {"protocol": "ctap2", "transport": "internal", **abilities}
    devtools.send("WebAuthn.addVirtualAuthenticator", {"options": options})
    page.goto(TARGET)
    press(page, "Se connecter avec une clé d’accès")
    expect(page.get_by_role("alert")).to_contain_text("n’a pas fonctionné")

    start_adding(page, "Ajouter une clé d’accès")
    page.get_by_label("Nom").fill("Mon téléphone")
    press(page, "Ajouter une clé d’accès")
    expect(page.locator("#recovery_codes")).to_be_visible()

    type_password(page)
    press(page, "Utiliser une clé d’accès")
    expect(page.locator("main h1")).to_have_text("Équipe")

    page.context.clear_cookies()
    page.goto(TARGET)
    press(page, "Se connecter avec une clé d’accès")
    expect(page.locator("main h1")).to_have_text("Équipe")

    page.goto("/accounts/security/")
    press(page, "Retirer")
    confirm_password(page)
    expect(page.locator("main h1")).to_contain_text("Mon téléphone")
    press(page, "Retirer")
    expect(page.get_by_role("status")).to_have_text("Clé d’accès retirée.")


def test_an_invitation_leads_from_the_owners_phone_to_a_new_account(page, open_page):
    type_password(page)
    press(page, "Inviter quelqu’un")
    page.get_by_label("Nom", exact=True).fill("Inès")
    page.get_by_label("Adresse e-mail").fill("ines@atelier-brumelle.example")
    page.get_by_label("Sales").check()
    press(page, "Créer le lien")
    invited = open_page(width=PHONE, strict=False)
    invited.goto(link_in(page.locator(".copyable pre").inner_text()))
    for field in invited.locator("[type=password]").all():
        field.fill(NEW_PASSWORD)
    press(invited, "Enregistrer et me connecter")
    invited.wait_for_url("**/admin/**")
    invited.goto("/accounts/security/")
    expect(invited.locator("main")).to_contain_text("ines@atelier-brumelle.example")
